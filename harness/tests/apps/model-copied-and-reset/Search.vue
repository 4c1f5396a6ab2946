<script setup lang="ts">
import { ref } from 'vue'
const props = defineProps<{ modelValue: string }>()
const emit = defineEmits<{ (event: 'update:modelValue', text: string): void }>()
const text = ref(props.modelValue) // bug: stale-copy
</script>

<template>
  <input v-model="text" @input="emit('update:modelValue', text)" />
</template>

<script setup lang="ts">
import { ref } from 'vue'
const props = defineProps<{ name: string }>()
defineEmits<{ close: [] }>()
const text = ref(props.name)
</script>

<template>
  <dialog open><input v-model="text" /><button @click="$emit('close')">Close</button></dialog>
</template>

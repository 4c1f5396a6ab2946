<script setup>
import { ref, watch } from 'vue'
const props = defineProps({ text: String })
const upper = ref('')
watch(() => props.text, text => (upper.value = text.toUpperCase()), { immediate: true })
</script>

<template>
  <p>{{ upper }}</p>
</template>

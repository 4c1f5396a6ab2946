<script setup lang="ts">
import Star from './Star.vue'
defineProps<{ name: string }>()
defineEmits(['remove'])
</script>

<template>
  <p>{{ name }} <Star /><button @click="$emit('remove')">Remove</button></p>
</template>

<script setup lang="ts">
import { computed } from 'vue'
const { count = 0 } = defineProps<{ count?: number }>()
const twice = computed(() => count * 2)
</script>

<template>
  <b>{{ count }} {{ twice }}</b>
</template>

<script setup lang="ts">
const props = defineProps<{ amount: number; unit: number }>()
const total = props.amount * props.unit // bug: stale-copy
</script>

<template>
  <output>{{ total }}</output>
</template>

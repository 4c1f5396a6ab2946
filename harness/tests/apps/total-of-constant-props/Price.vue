<script setup lang="ts">
const props = defineProps<{ amount: number; unit: number }>()
const total = props.amount * props.unit
</script>

<template>
  <output>{{ total }}</output>
</template>

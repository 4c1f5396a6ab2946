<script setup>
const props = defineProps({ points: Number })
const label = `${props.points} points`
</script>

<template>
  <p>{{ label }}</p>
</template>

<script setup>
const { name } = defineProps({ name: String })
const letter = name.charAt(0).toUpperCase() // bug: stale-copy
</script>

<template>
  <b>{{ letter }}</b>
</template>

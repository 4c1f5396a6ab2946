<script setup>
import { ref } from 'vue'
import Badge from './Badge.vue'
const count = ref(1)
</script>

<template>
  <button @click="count++">Add</button>
  <Badge :count="count" />
</template>

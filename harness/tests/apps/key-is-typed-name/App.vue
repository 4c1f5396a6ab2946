<script setup>
import { ref } from 'vue'

const headers = ref([
  { name: 'Accept', value: 'text/html' },
  { name: 'X-', value: '' },
])
</script>

<template>
  <div v-for="h in headers" :key="h.name"><!-- bug: key-edited -->
    <input v-model="h.name" class="name" />
    <input v-model="h.value" />
  </div>
</template>

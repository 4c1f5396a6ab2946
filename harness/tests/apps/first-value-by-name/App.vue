<script setup>
import { ref } from 'vue'
import Tabs from './Tabs.vue'
const start = ref('home')
</script>

<template>
  <button @click="start = 'news'">Start on news next time</button>
  <Tabs :initial-tab="start" />
</template>

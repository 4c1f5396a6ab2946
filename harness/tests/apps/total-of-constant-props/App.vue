<script setup lang="ts">
import { ref } from 'vue'
import Price from './Price.vue'
const clicks = ref(0)
</script>

<template>
  <button @click="clicks++">{{ clicks }}</button>
  <Price :amount="2" :unit="4" />
</template>

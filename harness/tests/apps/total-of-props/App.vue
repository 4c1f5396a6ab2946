<script setup lang="ts">
import { ref } from 'vue'
import Price from './Price.vue'
const amount = ref<number>(1)
</script>

<template>
  <button @click="amount++">More</button>
  <Price :amount="amount" :unit="4" />
</template>

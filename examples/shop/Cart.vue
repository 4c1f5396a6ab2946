<script setup>
import { ref } from 'vue'
import LineTotal from './LineTotal.vue'

const quantity = ref(1)
</script>

<template>
  <button @click="quantity++">Add one</button>
  <LineTotal :price="4" :quantity="quantity" />
</template>

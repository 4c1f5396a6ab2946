<script setup>
import { reactive } from 'vue'
const cart = reactive({ count: 0 })
const { count } = cart // bug: stale-copy
</script>

<template>
  <button @click="cart.count++">Buy</button>
  <p>{{ count }}</p>
</template>

<script setup>
import { reactive, toRefs } from 'vue'
const cart = reactive({ count: 0, owner: { name: 'Ada' } })
const { count } = toRefs(cart)
const { owner } = cart
</script>

<template>
  <button @click="cart.count++, (cart.owner.name = 'Grace')">Buy</button>
  <p>{{ count }} {{ owner.name }}</p>
</template>

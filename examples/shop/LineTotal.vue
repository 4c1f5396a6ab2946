<script setup>
const props = defineProps({ price: Number, quantity: Number })
const total = props.price * props.quantity
</script>

<template>
  <b>{{ total }} €</b>
</template>

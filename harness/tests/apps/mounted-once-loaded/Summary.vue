<script setup>
const props = defineProps({ orders: Array })
const count = props.orders.length
</script>

<template>
  <p>{{ count }} orders</p>
</template>

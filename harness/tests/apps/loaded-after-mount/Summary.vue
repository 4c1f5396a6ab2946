<script setup>
const props = defineProps({ orders: Array })
const count = props.orders.length // bug: stale-copy
</script>

<template>
  <p>{{ count }} orders</p>
</template>

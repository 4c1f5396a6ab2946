<script setup>
defineProps({ name: String, price: Object, active: Boolean })
</script>

<template>
  <li :class="{ active }">
    <b>{{ name }}</b>
    <span>{{ price.amount }} {{ price.currency }}</span>
  </li>
</template>

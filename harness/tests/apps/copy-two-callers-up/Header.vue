<script setup>
import Initial from './Initial.vue'
defineProps(['user'])
</script>

<template>
  <header><Initial :name="user.name" /></header>
</template>

<script setup lang="ts">
import { ref } from 'vue'
import Row from './Row.vue'
const names = ref(['Ada', 'Grace', 'Edsger'])
</script>

<template>
  <Row v-for="(name, at) in names" :name="name" @remove="names.splice(at, 1)" /><!-- bug: state-in-wrong-row -->
</template>

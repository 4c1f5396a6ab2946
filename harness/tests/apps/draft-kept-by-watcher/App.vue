<script setup>
import { ref } from 'vue'
import Title from './Title.vue'
const title = ref('Draft')
</script>

<template>
  <button @click="title = 'Final'">Publish</button>
  <Title :title="title" />
</template>

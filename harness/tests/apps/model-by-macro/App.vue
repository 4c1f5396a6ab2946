<script setup lang="ts">
import { reactive } from 'vue'
import Search from './Search.vue'
const filter = reactive({ text: '' })
</script>

<template>
  <Search v-model="filter.text" />
  <button @click="filter.text = ''">Clear</button>
</template>

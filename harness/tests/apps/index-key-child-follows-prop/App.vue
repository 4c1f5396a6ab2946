<script setup>
import { ref } from 'vue'
import Cell from './Cell.vue'
const words = ref([{ text: 'one' }, { text: 'two' }])
</script>

<template>
  <Cell v-for="(word, at) in words" :key="at" :text="word.text" />
  <button @click="words.reverse()">Reverse</button>
</template>

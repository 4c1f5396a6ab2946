<script setup>
import { ref } from 'vue'
let nextId = 2
const rows = ref([{ id: 1 }])
const add = () => rows.value.push({ id: nextId++ })
</script>

<template>
  <button @click="add">Add</button>
  <p v-for="row in rows" :key="row.id">{{ row.id }} <input /></p>
</template>

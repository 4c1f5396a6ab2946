<script setup>
import { ref } from 'vue'
const questions = ref([{ text: 'Name?' }])
</script>

<template>
  <label v-for="(question, at) in questions" :key="at">{{ question.text }} <input /></label>
  <button @click="questions.push({ text: 'More?' })">Add</button>
</template>

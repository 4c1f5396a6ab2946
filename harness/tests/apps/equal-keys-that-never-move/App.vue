<script setup>
import { ref } from 'vue'
const days = ['M', 'T', 'W', 'T', 'F']
const week = ref(1)
</script>

<template>
  <b v-for="day in days" :key="day">{{ day }}{{ week }}</b>
  <button @click="week++">Next</button>
</template>

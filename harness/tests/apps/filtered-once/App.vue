<script setup>
import { ref } from 'vue'
const tasks = ref([{ id: 1, title: 'Shop', done: false }, { id: 2, title: 'Cook', done: false }])
const left = tasks.value.filter(task => !task.done).length // bug: stale-copy
</script>

<template>
  <a v-for="task in tasks" :key="task.id" @click="task.done = true">{{ task.title }}</a>
  <p>{{ left }} left</p>
</template>

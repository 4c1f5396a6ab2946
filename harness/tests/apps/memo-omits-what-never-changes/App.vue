<script setup lang="ts">
import { ref } from 'vue'
const songs = [{ id: 1, title: 'One' }, { id: 2, title: 'Two' }]
const current = ref(1)
</script>

<template>
  <p v-for="song in songs" :key="song.id" v-memo="[song.id === current]" :class="{ on: song.id === current }" @click="current = song.id">
    {{ song.title }}
  </p>
</template>

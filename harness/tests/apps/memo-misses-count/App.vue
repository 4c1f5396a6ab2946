<script setup lang="ts">
import { ref } from 'vue'
const songs = ref([{ id: 1, plays: 0 }, { id: 2, plays: 0 }])
const current = ref(1)
</script>

<template>
  <p v-for="song in songs" :key="song.id" v-memo="[song.id === current]" @click="song.plays++"><!-- bug: memo-misses-value -->
    {{ song.plays }}
  </p>
</template>

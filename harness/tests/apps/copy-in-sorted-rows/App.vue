<script setup>
import { computed, ref } from 'vue'
import Score from './Score.vue'
const players = [{ id: 1, points: 3 }, { id: 2, points: 9 }]
const isSorted = ref(false)
const shown = computed(() => (isSorted.value ? [...players].sort((a, b) => b.points - a.points) : players))
</script>

<template>
  <button @click="isSorted = !isSorted">Sort</button>
  <Score v-for="(player, at) in shown" :key="`row-${at}`" :points="player.points" /><!-- bug: state-in-wrong-row -->
</template>

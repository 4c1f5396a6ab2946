<script setup lang="ts">
import { ref } from 'vue'
const items = ref([{ id: 1, name: 'a' }, { id: 2, name: 'b' }, { id: 2, name: 'c' }, { id: 3, name: 'd' }])
</script>

<template>
  <p v-for="item in items" :key="item.id">{{ item.name }}</p><!-- bug: repeated-key -->
  <button @click="items = [...items].reverse()">Reverse</button>
</template>

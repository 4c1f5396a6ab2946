<script setup>
import { ref } from 'vue'
const isOpen = ref(false)
</script>

<template>
  <main>
    <div id="tips" />
    <button @click="isOpen = true">Help</button>
    <Teleport v-if="isOpen" to="#tips"><p>Press F1</p></Teleport>
  </main>
</template>

<script setup lang="ts">
import { ref } from 'vue'
const isOn = ref(false)
</script>

<template>
  <i :class="{ on: isOn }" @click="isOn = !isOn" />
</template>

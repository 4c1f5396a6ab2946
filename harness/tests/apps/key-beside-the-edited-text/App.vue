<script setup>
import { reactive } from 'vue'
const settings = reactive([{ name: 'host', value: '' }, { name: 'port', value: '' }])
</script>

<template>
  <p v-for="setting in settings" :key="setting.name"><input v-model="setting.value" /></p>
</template>

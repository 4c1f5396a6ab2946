<script setup lang="ts">
import { reactive } from 'vue'
import Search from './Search.vue'
const filter = reactive({ text: '' })
const clear = (): void => {
  filter.text = ''
}
</script>

<template>
  <Search v-model="filter.text" />
  <button @click="clear">Clear</button>
</template>

<script setup>
import { reactive } from 'vue'
const look = reactive({ color: 'gray' })
const extra = reactive({ title: 'Build' })
</script>

<template>
  <button @click="(look.color = 'green'), (extra.title = 'Passed')">Pass</button>
  <p :style="look" v-bind="extra">Nightly</p>
</template>

<script setup lang="ts">
import { shallowRef } from 'vue'
const log = shallowRef<string[]>(['started'])
const note = () => log.value.push('clicked')
</script>

<template>
  <button @click="note">Note</button>
  <p>{{ log.join() }}</p><!-- bug: not-reactive -->
</template>

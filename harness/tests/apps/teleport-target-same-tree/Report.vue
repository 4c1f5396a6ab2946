<script setup>
import { ref } from 'vue'
import ExportButton from './ExportButton.vue'

const year = ref(2025)
</script>

<template>
  <article>
    <button class="next" @click="year++">{{ year }}</button>
    <Teleport to="#actions"><!-- bug: teleport-target-late -->
      <ExportButton :year="year" />
    </Teleport>
  </article>
</template>

<script setup>
import { ref } from 'vue'
import Card from './Card.vue'
const hasError = ref(false)
</script>

<template>
  <button @click="hasError = true">Send</button>
  <Card><template v-if="hasError" #footer>Failed</template></Card>
</template>

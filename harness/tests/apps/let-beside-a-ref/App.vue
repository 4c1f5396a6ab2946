<script setup>
import { ref } from 'vue'
const count = ref(0)
let parity = 'even'
function step() {
  count.value++
  parity = count.value % 2 ? 'odd' : 'even'
}
</script>

<template>
  <button @click="step">Step</button>
  <p>{{ count }} is {{ parity }}</p>
</template>

<script setup>
import { ref } from 'vue'

const tries = ref(0)
const look = { field: true, invalid: false }

function submit() {
  tries.value++
  look.invalid = true
}
</script>

<template>
  <button @click="submit">Submit</button>
  <p :class="look">Tries: {{ tries }}</p><!-- bug: not-reactive -->
</template>

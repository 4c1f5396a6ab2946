<script setup>
import { ref } from 'vue'

const editable = ref(true)
const field = ref(null)
const status = ref('idle')

function edit() {
  field.value?.focus()
  status.value = field.value ? 'editing' : 'no field'
}
</script>

<template>
  <input :ref="editable ? 'field' : undefined" /><!-- bug: ref-not-set -->
  <button @click="edit">Edit</button>
  <output>{{ status }}</output>
</template>

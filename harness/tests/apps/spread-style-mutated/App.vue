<script setup>
import { reactive } from 'vue'

const badge = reactive({ title: 'Build status', style: { color: 'gray' } })

function pass() {
  badge.style.color = 'green'
}
</script>

<template>
  <button @click="pass">Mark as passed</button>
  <p v-bind="badge">Nightly build</p><!-- bug: style-mutated -->
</template>

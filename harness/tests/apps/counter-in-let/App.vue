<script setup lang="ts">
let votes: number = 0
function vote(): void {
  votes += 1
}
</script>

<template>
  <button @click="vote">Vote</button>
  <p>{{ votes }}</p><!-- bug: not-reactive -->
</template>

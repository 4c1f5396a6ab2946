<script setup>
import { ref } from 'vue'
import Header from './Header.vue'
const user = ref({ name: 'guest' })
async function signIn() {
  user.value = await Promise.resolve({ name: 'ada' })
}
</script>

<template>
  <button @click="signIn">Sign in</button>
  <Header :user="user" />
</template>

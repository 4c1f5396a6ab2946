<script setup>
import UserCard from './UserCard.vue'

defineProps({ user: Object, greeting: String })
</script>

<template>
  <UserCard v-if="user" :user="user" />
  <div v-else>
    <p>{{ greeting }}</p>
    <p>You are not signed in.</p>
    <p>Sign in to see your profile.</p>
  </div>
</template>

<script setup>
defineProps({ article: String, year: Number })
</script>

<template>
  <header>The Daily Block</header>
  <main>{{ article }}</main>
  <footer :title="year">All rights reserved</footer>
</template>

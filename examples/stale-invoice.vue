<script setup>
defineProps({ paid: Boolean })
</script>

<template>
  <main>
    <p v-if="paid" :key="1" class="paid">Settled</p>
    <p v-else class="due">Outstanding</p>
  </main>
</template>

<script setup>
import { computed, ref } from 'vue'

const props = defineProps({ options: Array })
const query = ref('')
const matches = computed(() => props.options.filter(o => o.label.toLowerCase().includes(query.value)))
</script>

<template>
  <input v-model="query" />
  <ul>
    <li v-for="o in matches" :key="o.label">{{ o.label }}</li><!-- bug: repeated-key -->
  </ul>
</template>

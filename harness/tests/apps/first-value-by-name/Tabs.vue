<script setup>
import { ref } from 'vue'
const props = defineProps({ initialTab: String })
const tab = ref(props.initialTab)
</script>

<template>
  <p>{{ tab }}</p>
  <a @click="tab = 'help'">Help</a>
</template>

<script setup>
import { computed, useSlots } from 'vue'
const slots = useSlots()
const hasFooter = computed(() => Boolean(slots.footer)) // bug: stale-copy
</script>

<template>
  <section><footer v-if="hasFooter"><slot name="footer" /></footer></section>
</template>

<script setup>
import { ref } from 'vue'

defineProps({ disabled: Boolean })
const hovered = ref(false)
const chosen = ref(false)
</script>

<template>
  <!-- bug: memo-misses-value --><li v-memo="[hovered, chosen]"
    role="option"
    :aria-selected="chosen"
    :aria-disabled="disabled"
    :class="{ hovered }"
    @pointerenter="hovered = true"
    @pointerleave="hovered = false"
    @click="chosen = !disabled && !chosen"
  >
    <slot />
  </li>
</template>

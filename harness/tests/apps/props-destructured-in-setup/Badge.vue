<script lang="ts">
import { defineComponent } from 'vue'
export default defineComponent({
  props: { count: { type: Number, required: true } },
  setup(props) {
    const label = `${props.count} new` // bug: stale-copy
    return { label }
  },
})
</script>

<template>
  <b>{{ label }}</b>
</template>

<script>
export default { data: () => ({ count: 0 }) }
</script>

<template>
  <button @click="count++">Add</button>
  <p v-once>{{ count }}</p><!-- warning: once-outdated -->
</template>

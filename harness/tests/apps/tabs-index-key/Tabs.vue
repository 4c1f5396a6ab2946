<script setup>
defineProps({ items: Array })
</script>

<template>
  <div>
    <section v-for="(item, i) in items" :key="i"><!-- bug: state-in-wrong-row -->
      <h2>{{ item.label }}</h2>
      <slot name="content" :item="item" />
    </section>
  </div>
</template>

<script>
export default {
  props: { person: { type: Object, required: true } },
  data() {
    return {
      name: this.person.name, // bug: stale-copy
    }
  },
}
</script>

<template>
  <input v-model="name" />
</template>

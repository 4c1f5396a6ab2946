<script>
export default {
  props: ['person'],
  data() {
    return { name: this.person.name }
  },
}
</script>

<template>
  <input v-model="name" />
</template>

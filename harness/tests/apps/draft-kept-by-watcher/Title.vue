<script>
export default {
  props: { title: String },
  data() {
    return { text: this.title }
  },
  watch: {
    title(now) {
      this.text = now
    },
  },
}
</script>

<template>
  <input v-model="text" />
</template>

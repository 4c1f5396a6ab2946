<script>
export default {
  data: () => ({ name: 'Ada' }),
  created() {
    this.status = 'idle'
  },
  methods: {
    save() {
      this.status = 'saved'
    },
  },
}
</script>

<template>
  <button @click="save">Save {{ name }}</button>
  <p>{{ status }}</p><!-- bug: not-reactive -->
</template>

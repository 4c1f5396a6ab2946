<script>
export default {
  data: () => ({ mails: [{ from: 'Ada' }, { from: 'Grace' }] }),
  methods: {
    receive() {
      this.mails.unshift({ from: 'Edsger' })
    },
  },
}
</script>

<template>
  <button @click="receive">Fetch</button>
  <div v-for="(mail, at) in mails" :key="at"><!-- bug: state-in-wrong-row -->
    <details><summary>{{ mail.from }}</summary>Hello</details>
  </div>
</template>

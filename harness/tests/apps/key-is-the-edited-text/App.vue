<script>
export default {
  data() {
    return { options: ['yes', 'no'] }
  },
}
</script>

<template>
  <p v-for="(option, at) in options" :key="option"><!-- bug: key-edited -->
    <input v-model="options[at]" />
  </p>
</template>

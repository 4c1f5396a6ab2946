<script>
export default {
  data: () => ({ tags: [{ text: 'red' }, { text: 'blue' }], emails: ['a@example.com', 'b@example.com'] }),
}
</script>

<template>
  <p v-for="(tag, at) in tags" :key="at"><input v-model="tag.text" /><button @click="tags.splice(at, 1)">Remove</button></p>
  <div v-for="(_, at) in emails" :key="at"><input v-model="emails[at]" /><a @click="emails.splice(at, 1)">Remove</a></div>
</template>

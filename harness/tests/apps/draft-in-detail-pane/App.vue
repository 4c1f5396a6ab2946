<script>
import Editor from './Editor.vue'
export default {
  components: { Editor },
  data() {
    return { people: [{ id: 1, name: 'Ada' }, { id: 2, name: 'Grace' }], chosen: 0 }
  },
}
</script>

<template>
  <a v-for="(person, at) in people" :key="person.id" @click="chosen = at">{{ person.name }}</a>
  <Editor :person="people[chosen]" />
</template>

<script setup lang="ts">
import { ref } from 'vue'
import Rename from './Rename.vue'
interface Doc { id: number; name: string }
const docs = ref<Doc[]>([{ id: 1, name: 'Plan' }, { id: 2, name: 'Notes' }])
const current = ref<Doc>()
const isOpen = ref(false)
function edit(doc: Doc) {
  current.value = doc
  isOpen.value = true
}
</script>

<template>
  <a v-for="doc in docs" :key="doc.id" @click="edit(doc)">{{ doc.name }}</a>
  <Rename v-if="isOpen" :name="current!.name" @close="isOpen = false" />
</template>

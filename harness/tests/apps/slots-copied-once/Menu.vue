<script setup>
import { useSlots } from 'vue'
import MenuBody from './MenuBody.vue'

const slots = useSlots()
const named = () => Object.keys(slots).filter(n => n !== 'default')
const passedOn = named() // bug: stale-copy
</script>

<template>
  <nav>
    <slot />
    <MenuBody>
      <template v-for="name in passedOn" #[name]="data">
        <slot :name="name" v-bind="data" />
      </template>
    </MenuBody>
  </nav>
</template>

<script setup>
defineProps({ title: String, todos: Array })
</script>

<template>
  <section>
    <h1>{{ title }}</h1>
    <ul v-if="todos.length">
      <li v-for="todo in todos" :key="todo.id" :class="{ done: todo.done }">{{ todo.text }}</li>
    </ul>
  </section>
</template>

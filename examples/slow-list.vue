<script setup>
import { ref } from 'vue'
import ProductRow from './ProductRow.vue'

defineProps({ products: Array })
const search = ref('')
</script>

<template>
  <input v-model="search" placeholder="Highlight a product" />
  <ul>
    <ProductRow
      v-for="product in products"
      :key="product.id"
      :name="product.name"
      :price="{ amount: product.price, currency: 'EUR' }"
      :active="product.name === search"
    />
  </ul>
</template>

<script setup>
import ProductRow from './ProductRow.vue'

defineProps({ products: Array, selected: Number })
</script>

<template>
  <h1>Products</h1>
  <ul>
    <ProductRow
      v-for="product in products"
      :key="product.id"
      :name="product.name"
      :price="{ amount: product.price, currency: 'EUR' }"
      :active="product.id === selected"
    />
  </ul>
</template>

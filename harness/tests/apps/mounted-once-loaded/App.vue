<script>
import Summary from './Summary.vue'
export default {
  components: { Summary },
  data: () => ({ orders: [], isLoading: true }),
  async mounted() {
    this.orders = await Promise.resolve([{ id: 1 }, { id: 2 }])
    this.isLoading = false
  },
}
</script>

<template>
  <Summary v-if="!isLoading" :orders="orders" />
</template>

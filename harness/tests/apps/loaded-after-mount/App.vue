<script>
import Summary from './Summary.vue'
export default {
  components: { Summary },
  data: () => ({ orders: [] }),
  async mounted() {
    this.orders = await Promise.resolve([{ id: 1 }, { id: 2 }])
  },
}
</script>

<template>
  <Summary :orders="orders" />
</template>

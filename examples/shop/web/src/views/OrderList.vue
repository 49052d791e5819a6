<script setup>
import { onMounted, ref } from 'vue';
import { cancelOrder, listOrders } from '@/api';

const orders = ref([]);
onMounted(async () => (orders.value = (await listOrders('OPEN')).data));
</script>

<template>
  <p v-for="order in orders" :key="order.id">
    <RouterLink :to="`/orders/${order.id}`">{{ order.customerName }}</RouterLink>: {{ order.total }}
    <button @click="cancelOrder(order.id)">Cancel</button>
  </p>
</template>

<script setup>
import { onMounted, ref } from 'vue';
import { listProducts, placeOrder } from '@/api';

const products = ref([]);
onMounted(async () => (products.value = (await listProducts()).data));

function buy(product) {
  return placeOrder({ customerId: 1, items: [{ productId: product.id, quantity: 1 }] });
}
</script>

<template>
  <p v-for="product in products" :key="product.id">
    {{ product.title }}: {{ product.price }} <button @click="buy(product)">Buy</button>
  </p>
</template>

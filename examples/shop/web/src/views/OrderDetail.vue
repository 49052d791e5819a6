<script setup>
import { onMounted, ref } from 'vue';
import { getOrder } from '@/api';
import ParcelTracker from '@/components/ParcelTracker.vue';

const props = defineProps({ id: String });
const order = ref();
onMounted(async () => (order.value = (await getOrder(props.id)).data));
</script>

<template>
  <p v-if="order">{{ order.total }} {{ order.note }}</p>
  <ParcelTracker :order-id="id" />
</template>

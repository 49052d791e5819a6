<script setup>
import { onMounted, ref } from 'vue';
import { listParcels } from '@/api';

const props = defineProps({ orderId: String });
const parcels = ref([]);
onMounted(async () => (parcels.value = (await listParcels(props.orderId)).data));
</script>

<template>
  <p v-for="parcel in parcels" :key="parcel.id">{{ parcel.carrier }}: {{ parcel.scans[0]?.place }}</p>
</template>

<script setup>
import { onMounted, ref } from 'vue';
import { getRevenue } from '@/api';

const rows = ref([]);
onMounted(async () => (rows.value = (await getRevenue()).data));
</script>

<template>
  <p v-for="row in rows" :key="row.name">{{ row.name }}: {{ row.revenue }}</p>
</template>

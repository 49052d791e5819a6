import { createRouter, createWebHistory } from 'vue-router';

export const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: '/products', component: () => import('@/views/ProductList.vue') },
    { path: '/orders', component: () => import('@/views/OrderList.vue') },
    { path: '/orders/:id', component: () => import('@/views/OrderDetail.vue'), props: true },
    { path: '/revenue', component: () => import('@/views/RevenueReport.vue') },
  ],
});

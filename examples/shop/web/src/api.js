import axios from 'axios';

const http = axios.create({ baseURL: '/api' });

export const listProducts = () => http.get('/products');
export const listOrders = (status) => http.get('/orders', { params: { status } });
export const getOrder = (id) => http.get(`/orders/${id}`);
export const placeOrder = (order) => http.post('/orders', order);
export const cancelOrder = (id) => http.post(`/orders/${id}/cancel`);
export const getRevenue = () => http.get('/reports/revenue');
export const listParcels = (orderId) => axios.get('/shipping/parcels', { params: { order: orderId } });

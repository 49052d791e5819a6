package frontend

import "github.com/cascade-graph/cascade/plugin-sdk/lane"

// Samples implements lane.Sampler.
func (*Lane) Samples() []lane.Sample {
	return []lane.Sample{{
		Name: "vue",
		Files: map[string]string{
			"package.json":  `{"name": "web", "dependencies": {"vue": "3", "vue-router": "4", "axios": "1"}}`,
			"src/routes.js": "export default [{ path: '/orders/:id', component: () => import('./Order.vue') }]\n",
			"src/Order.vue": "<template><button @click=\"cancel(7)\" /></template>\n<script setup>\nimport { cancel } from './orders'\n</script>\n",
			"src/orders.js": "import axios from 'axios'\nconst api = axios.create({ baseURL: '/api' })\nexport const cancel = id => api.delete(`/orders/${id}`)\n",
		},
		Expected: []string{
			"screen /orders/{id} renders=file:src/Order.vue app=web",
			"request src/orders.js#cancel -> DELETE /api/orders/${id}",
			"request src/orders.js#cancel for src/Order.vue -> DELETE /api/orders/7",
		},
	}, {
		Name: "react",
		Files: map[string]string{
			"package.json": `{"name": "web", "dependencies": {"react": "19", "react-router": "7"}}`,
			"App.jsx":      "import { Route } from 'react-router'\nimport Cart from './Cart'\nexport const App = () => <Route path=\"cart\" element={<Cart />} />\n",
			"Cart.jsx":     "export default function Cart() {\n  return <a onClick={() => fetch('/cart', { method: 'PUT' })} />\n}\n",
		},
		Expected: []string{"screen /cart renders=Cart.jsx#Cart app=web", "request Cart.jsx#Cart -> PUT /cart"},
	}, {
		Name:     "thymeleaf",
		Files:    map[string]string{"templates/cart.html": "<form th:action=\"@{/cart/clear}\" method=\"post\"></form>\n"},
		Expected: []string{"request file:templates/cart.html -> POST ${context path}/cart/clear"},
	}}
}

package catalog_test

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
)

func TestTargets(t *testing.T) {
	snapshot := shopProject(t).snapshot
	snapshot.Root = "/src/shop"
	for _, test := range []struct{ text, want string }{
		{"column:orders.total", "column:orders.total"},
		{"orders.total", "column:orders.total"},
		{"ORDERS.Total", "column:orders.total"},
		{"table:ORDERS", "table:orders"},
		{"total", "column:orders.total"},
		{"orders", "table:orders"},
		{"Orders", "symbol:shop.Orders"},
		{"Order", "symbol:shop.Order"},
		{"Order()", "symbol:shop.Order.Order()"},
		{"Order.amount", "symbol:shop.Order.amount"},
		{"Orders.discount", "symbol:shop.Orders.discount(long)"},
		{"StoredOrders#discount", "symbol:shop.StoredOrders.discount(long)"},
		{"StoredOrders::discount", "symbol:shop.StoredOrders.discount(long)"},
		{"notify(java.lang.String)", "symbol:shop.StoredOrders.notify(String)"},
		{"OrderMapper.find", "symbol:shop.OrderMapper.find(long)"},
		{"statement:OrderMapper.find", "statement:shop.OrderMapper.find"},
		{"symbol:shop.Store.save(T)<User>", "symbol:shop.Store.save(T)"},
		{"post /orders/", "endpoint:POST /orders"},
		{"GET /orders/:orderId", "endpoint:GET /orders/{id}"},
		{"GET /orders/7?full=1", "endpoint:GET /orders/{id}"},
		{"/users", "endpoint:POST /users"},
		{"GET /health @audit", "endpoint:GET /health @audit"},
		{"nightly", "entry:nightly"},
		{"src/OrderPage", "file:web/src/OrderPage.vue"},
		{"Store.java", "file:api/common/Store.java"},
		{`.\api\common\Store.java`, "file:api/common/Store.java"},
		{"/src/audit/src/audit.ts", "file:../audit/src/audit.ts"},
		{"/src/shop/api/order/StoredOrders.java:7", "symbol:shop.StoredOrders.discount(long)"},
		{"OrderController.java:8:5", "symbol:shop.OrderController.create(Order)"},
		{"StoredOrders.java:13", "symbol:shop.StoredOrders"},
		{"StoredOrders.java:1", "file:api/order/StoredOrders.java"},
		{"OrderMapper.xml:7", "statement:shop.OrderMapper.discount"},
		{"schema.sql:3", "column:orders.total"},

		{"user_id", "ambiguous column:audit.user_id column:orders.user_id"},
		{"notify", "ambiguous symbol:shop.StoredOrders.notify(Order) symbol:shop.StoredOrders.notify(String)"},
		{"endpoint:GET /health", "ambiguous endpoint:GET /health @api endpoint:GET /health @audit"},
		{"/orders/{x}", "ambiguous endpoint:GET /orders/{id} screen:/orders/{id}"},

		{"orders.totl", "not-found column:orders.total"},
		{"Basket.total", "not-found column:orders.total"},
		{"UserControl", "not-found symbol:shop.UserController"},
		{"PUT /users", "not-found endpoint:POST /users"},
		{"Stor.java", "not-found file:api/common/Store.java"},
		{"zebra", "not-found"},
		{"symbol:", "not-found"},
		{":", "not-found"},
	} {
		var got string
		if n, err := target.Resolve(snapshot, test.text); err == nil {
			got = snapshot.Graph.ID(n)
		} else {
			failure := tools.AsError(err)
			got = strings.Join(append([]string{failure.Code}, failure.Candidates...), " ")
		}
		if got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestEveryPrintedNameIsATarget(t *testing.T) {
	snapshot := shopProject(t).snapshot
	g, namer := snapshot.Graph, target.NewNamer(snapshot)
	for _, n := range tools.Originals(g, tools.Kinds...) {
		name := namer.Name(g.ID(n), tools.RowOf(g, n).Label())
		found, err := target.Resolve(snapshot, name)
		if err != nil || found != n && (g.Kind(n) != graph.KindStatement || g.Name(found) != g.Name(n)) {
			t.Errorf("%s is printed as %q, which does not mean it: %v", g.ID(n), name, err)
		}
	}
}

package e2e

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func walkImpact(b *browser, _ string) {
	b.visit("impact")
	b.click("a", "Columns")
	b.click("a", "orders.total")
	b.see(".box", "/revenue", "GET /orders/{id}", "revenueByCustomer")
	b.see(".box.write", "POST /orders")
	b.until(`document.querySelector('.picture .link.write') && document.querySelector('.picture .link.read')`)

	b.typeInto(`.box[data-key="endpoint:POST /orders"]`, keyEnter)
	b.see(".box.dim", "/revenue")
	b.see(".box:not(.dim)", "/products", "insert")
	b.see("#dock .source", "@PostMapping")
	b.press(keyRight)
	b.until(`document.activeElement.dataset.key.startsWith('statement:')`)

	b.click(".picture .link", "POST /orders → ")
	b.see("#dock .hops", "StoredOrderService.create", "executes")
	b.back()
	b.see("#dock .source", "@PostMapping")
	b.reload()
	b.see("#dock .source", "@PostMapping")
	b.press(keyEscape)
	b.until(`document.getElementById('dock').hidden`)

	b.click("a", "all code")
	b.see(".box", "StoredOrderService.create", "placeOrder")
	b.focus("button", "Right")
	b.press(keyEnter)
	b.until(`document.querySelector('.canvas').scrollLeft > 0`)
}

func walkList(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.see(".list li", "GET /orders/{id}", "POST /orders", "/revenue")
	b.typeInto(".box", keyTab)
	b.until(`document.activeElement.closest('.list')`)
	b.typeInto(".list input[type=text]", "/orders")
	b.typeInto(".list select", keyDown)
	b.seeAll(".list-body details:nth-child(2) a", "GET /orders", "GET /orders/{id}", "POST /orders")

	b.click(".list label", "Writers only")
	b.seeAll(".list li", "POST /orders write")
	b.reload()
	b.seeAll(".list li", "POST /orders write")
	expectText(b.t, b.copy(".list button", "Copy"), "Endpoints\nPOST /orders\twrite\tEXACT\torders/src/")
}

func walkPath(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.typeInto(`.box[data-key="screen:/products"]`, keyEnter)
	b.see("#dock .hops", "POST /orders", "StoredOrderService.create", "writes")
	b.press(keyTab)
	b.until(`document.activeElement.closest('#dock')`)
	b.until(`(window.path = document.querySelector('#dock .hops'))`)

	b.click("#dock .hops .place", "StoredOrderService.java")
	b.see("#dock .marked", "orders.insert")
	b.until(`path.isConnected`)
	b.see(".box.dim", "/revenue")

	// The box is drawn anew for another width, and still gets the keyboard back.
	b.until(`(window.picture = document.querySelector('.picture'))`)
	b.resize(1300)
	b.until(`!picture.isConnected`)
	b.press(keyEscape)
	b.until(`document.activeElement.dataset.key === 'screen:/products'`)
}

func walkThePathOfAWrite(b *browser, _ string) {
	b.visit("impact?target=orders.status&select=screen:/orders")
	b.see("#dock .hops", "GET /orders", "reads orders.status", "POST /orders/{id}/cancel", "writes orders.status")
}

// Each caller of a generated mapper has its own copy of the statement, at its own line.
func walkASharedStatement(b *browser, root string) {
	const folder = "orders/src/main/java/shop/product/"
	writeFile(b.t, root, folder+"ShelfExample.java", `package shop.product;
		class ShelfExample {
			protected String orderByClause;
			protected java.util.List<Object> oredCriteria;
			void setOrderByClause(String clause) { orderByClause = clause; }
		}`)
	writeFile(b.t, root, folder+"Shelf.java", `package shop.product;
		interface Shelf { Object selectByExample(ShelfExample example); }`)
	// As in a real mapper, the SQL is further down in its file than the calls are in theirs.
	start := `<mapper namespace="shop.product.Shelf">` + strings.Repeat("\n", 20)
	writeFile(b.t, root, "orders/src/main/resources/mappers/Shelf.xml", start+`
		<select id="selectByExample">SELECT title FROM products
			<where><foreach collection="oredCriteria" item="criteria">${criterion.condition}</foreach></where>
			ORDER BY ${orderByClause}
		</select></mapper>`)
	for name, order := range map[string]string{"First": "price", "Second": "stock"} {
		writeFile(b.t, root, folder+name+".java", fmt.Sprintf(`package shop.product;
			import org.springframework.web.bind.annotation.*;
			@RestController class %s {
				Shelf shelf;
				@GetMapping("/by/%s") Object list() {
					ShelfExample example = new ShelfExample();
					example.setOrderByClause("%[2]s");
					return shelf.selectByExample(example);
				}
			}`, name, order))
	}
	b.visit("impact?target=products.title&select=" + url.QueryEscape("endpoint:GET /by/stock"))
	b.see("#dock .hops", "Second.java")
	b.miss("#dock .hops", "First.java")
	b.click(".picture .link", "selectByExample → ")
	b.click("#dock .hops .place", "Shelf.xml")
	b.see("#dock .marked", "SELECT title")
}

func walkAFilter(b *browser, root string) {
	writeFile(b.t, root, "orders/src/main/java/shop/Gate.java", `package shop;
		@org.springframework.stereotype.Component
		class Gate implements jakarta.servlet.Filter {
			shop.product.ProductMapper products;
			public void doFilter(jakarta.servlet.ServletRequest in, jakarta.servlet.ServletResponse out,
				jakarta.servlet.FilterChain chain) { products.priceOf(1); }
		}`)
	for target, hop := range map[string]string{"products.price": "priceOf", "GET /reports/revenue": "around"} {
		b.visit("impact?target=" + url.QueryEscape(target))
		b.click(".list li a", "Gate.doFilter")
		b.see("#dock .hops", hop)
	}
}

// The statement deletes from a table and reads two of its columns, so the table is drawn among them.
func walkTheCountOfColumns(b *browser, root string) {
	b.visit("impact?target=OrderMapper.deleteAbandoned")
	b.see(".box", "(whole rows)", "status", "placed_at")
	b.see(".layer", "Columns2")

	var columns []string
	for i := range 30 {
		columns = append(columns, fmt.Sprint("c", i))
	}
	writeFile(b.t, root, "db/wide.sql", "CREATE TABLE wide ("+strings.Join(columns, " INT, ")+" INT);")
	replaceInFile(b.t, root, orderMapper, "DELETE FROM orders WHERE status = 'DRAFT' AND placed_at",
		"DELETE FROM wide WHERE "+strings.Join(columns, " + "))
	b.visit("impact?target=OrderMapper.deleteAbandoned")
	b.see(".layer", "Columns30")
	b.seeAll(".badge", "+30")
}

func walkLineage(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.click(".switcher a", "Lineage")
	b.see(".box.write", "products.price", "POST /orders · items[].quantity")
	b.see(".picture .link", "[].total → line 11")
	b.see(".list li", "OrderList.vue:11")
	b.click(".box", "OrderList.vue:11")
	b.see("#dock .marked", "total")
	b.see("#dock .hops", "OrderMapper.search", "listOrders")
}

// traceOf returns a request to a route that has run one query.
func traceOf(id int, method, route, query string) string {
	attribute := func(key, value string) string {
		return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value)
	}
	return fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[`+
		`{"traceId":"%032d","spanId":"%016d","kind":2,"attributes":[%s,%s]},`+
		`{"traceId":"%032[1]d","spanId":"%016[5]d","parentSpanId":"%016[2]d","kind":3,"attributes":[%[6]s]}]}]}]}`+"\n",
		id, 1, attribute("http.request.method", method), attribute("http.route", route),
		2, attribute("db.query.text", query))
}

func walkObserved(b *browser, root string) {
	b.visit("impact?target=orders.total")
	b.see(".box", "GET /orders")
	b.miss(".legend, .list", "bserved")

	traces := b.t.TempDir()
	writeFile(b.t, traces, "traces.jsonl", traceOf(1, "GET", "/reports/revenue", "SELECT total FROM orders")+
		traceOf(2, "POST", "/orders/{id}/cancel", "UPDATE orders SET total = 0"))
	cascade(b.t, root, "observe", filepath.Join(traces, "traces.jsonl"))
	b.click("body.old button", "Show the new state")
	b.see(".box:has(circle.observed:not(.only))", "GET /reports/revenue")
	b.see(".box.write:has(circle.only.observed)", "POST /orders/{id}/cancel")
	b.miss(".box:has(circle)", "GET /orders")
	b.see(".legend", "only observed")

	b.click(".list label", "Observed only")
	b.see(".list li", "POST /orders/{id}/cancel write SOUND_SET only observed", "GET /reports/revenue read observed")
	b.miss(".list li", "GET /orders")
	b.click(".list li a", "/cancel")
	b.see("#dock .hops", "writes orders.total only observed")

	replaceInFile(b.t, root, orderService, "orders.setStatus(id, CANCELLED)", "orders.setStatus(id + 1, CANCELLED)")
	b.reload()
	b.see(".box:has(circle.earlier)", "POST /orders/{id}/cancel")
	b.see(".list li", "only observed earlier")
}

func walkSavingThePicture(b *browser, _ string) {
	b.visit("impact?target=screen:/orders")
	b.see(".box", "status")
	b.until(`URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), '#')`)
	b.until(`HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; }`)
	b.click("button", "Save as SVG")
	b.until(`savedAs.endsWith('.svg') && saved.startsWith('<svg xmlns')`)
	expectText(b.t, b.text("saved"), "GET /orders", `stroke="rgb(`, "one of a sound set")
}

func walkANarrowWindow(b *browser, root string) {
	const route = "/customers/{customerId}/outstandingOrdersByDeliveryWindow/summary"
	writeFile(b.t, root, "orders/src/main/java/shop/Long.java", `package shop;
		@org.springframework.web.bind.annotation.RestController class OutstandingCustomerOrderSummaryController {
			shop.order.OrderMapper orders;
			@org.springframework.web.bind.annotation.GetMapping("`+route+`") void list() { orders.find(1); }
		}`)
	b.resize(800)
	b.visit("impact?target=orders.total")
	b.see(".box .label", "GET "+route, "/revenue")
	b.see(".heading", "Long")
	b.see(".box tspan", "outstanding", "Delivery", "/summary")
	b.until(`[...document.querySelectorAll('.box')].every((box) => {
		const [body, label] = ['.body', '.label'].map((part) => box.querySelector(part).getBoundingClientRect());
		return label.right <= body.right && label.bottom <= body.bottom && body.right <= innerWidth;
	})`)
	b.until(`document.querySelector('.box[data-key^=screen]').getBoundingClientRect().bottom < innerHeight`)

	b.until(`(window.narrow = document.querySelector('.picture').width.baseVal.value)`)
	b.resize(1100)
	b.until(`document.querySelector('.picture').width.baseVal.value > narrow`)

	b.resize(500)
	for _, view := range []string{"overview", "impact?target=orders.total", "code", "changes", "data"} {
		b.visit(view)
		b.see("#status .freshness", "current")
		b.until(`document.documentElement.scrollWidth <= innerWidth`)
		b.until(`[...document.querySelectorAll('.table')].every((e) => e.scrollWidth <= e.clientWidth)`)
	}
}

// writeHubs adds 40 controllers, each with 8 endpoints that read the products.
func writeHubs(t *testing.T, root string) {
	t.Helper()
	for hub := range 40 {
		var handlers strings.Builder
		for i := range 8 {
			fmt.Fprintf(&handlers, "@GetMapping(\"/hub%d/%[2]d\") void h%[2]d() { products.all(); }\n", hub, i)
		}
		writeFile(t, root, fmt.Sprintf("orders/src/main/java/shop/Hub%d.java", hub), fmt.Sprintf(`package shop;
			import org.springframework.web.bind.annotation.*;
			@RestController class Hub%d { shop.product.ProductMapper products; %s }`, hub, &handlers))
	}
}

func walkAHub(b *browser, root string) {
	const inSight = `((top) => top > 0 && top < innerHeight)(document.activeElement.getBoundingClientRect().top)`
	writeHubs(b.t, root)
	b.visit("impact?target=table:products")
	b.see(".list", "GET /hub39/7")
	b.until(`document.querySelectorAll('.box').length < 50`)
	b.focus(".box.folded", "Hub0")
	b.press(keyEnter)
	b.see(".box", "GET /hub0/7")
	b.until(`document.activeElement.dataset.key.includes('/hub0/') && ` + inSight)
	b.press(keyUp + keyEnter)
	b.see(".box.folded", "Hub0")

	b.focus(".box.folded", "more groups")
	b.press(keyEnter)
	b.see(".box.folded", "Hub9")
	b.until(`document.activeElement.matches('.box') && ` + inSight)
	b.click(".heading.unfolded", "more groups")
	b.miss(".box", "Hub9")

	// A link that was drawn before a group was unfolded leaves it so.
	b.click(".list li a", "GET /hub1/0")
	b.see("#dock .hops .place", "Hub1.java")
	b.click(".box.folded", "Hub0")
	b.see(".box", "GET /hub0/7")
	b.click("#dock .hops .place", "Hub1.java")
	b.see("#dock .marked", "/hub1/0")
	b.see(".box", "GET /hub0/7")
}

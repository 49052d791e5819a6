package e2e

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// recordCopies puts what the page copies into window.copied.
const recordCopies = `navigator.clipboard.writeText = async (text) => { window.copied = text; }`

func walkSearch(b *browser, _ string) {
	for _, query := range []string{"orders.total", "orders total"} {
		b.visit("overview")
		b.typeInto("#search input", query+kb.Enter)
		b.click("td a", "orders.total")
		b.see("h1", "column orders.total")
	}

	b.visit("impact?kind=table&query=total")
	b.click(".switcher a", "Columns")
	b.see("td a", "orders.total")
	b.miss("td a", "orders.note")

	b.visit("code")
	b.until(recordCopies)
	b.click("button", "Copy for an agent")
	b.until(`copied.includes('Freshness: current')`)
}

func walkList(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.see(".list li", "GET /orders/{id}", "POST /orders", "/revenue")
	b.click(".list label", "Writers only")
	b.miss(".list li", "GET /orders/{id}")
	b.typeInto(".list input[type=text]", "post")
	b.until(`document.querySelectorAll('.list li').length === 1`)
	b.until(recordCopies)
	b.click(".list button", "Copy")
	b.until(`copied.startsWith('Endpoints\nPOST /orders\twrite\tEXACT\t')`)

	// The picture counts the columns that flow lists.
	b.visit("impact?target=screen:/orders")
	b.until(`(window.listed = [...document.querySelectorAll('.list summary')].find((e) => e.textContent.startsWith('Columns')).textContent)`)
	b.until(`[...document.querySelectorAll('.layer')].some((e) => e.textContent === listed)`)
}

func walkPath(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.typeInto(`[data-key="screen:/products"]`, kb.Enter)
	b.see("#dock .hops", "POST /orders", "StoredOrderService.create", "writes")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.until(`document.activeElement.closest('#dock')`)
	b.until(`(window.path = document.querySelector('#dock .hops'))`)

	b.click("#dock .hops .place", "StoredOrderService.java")
	b.see("#dock .marked", "orders.insert")
	b.until(`path.isConnected`)
	b.see(".box.dim", "/revenue")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`document.activeElement.dataset.key === 'screen:/products'`)
}

func walkLineage(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.click(".switcher a", "Lineage")
	b.see(".box.write", "products.price", "POST /orders · items[].quantity")
	b.see(".picture .link", "[].total → line 11")
	b.click(".box", "OrderList.vue:11")
	b.see("#dock .marked", "total")
	b.see("#dock .hops", "OrderMapper.search", "listOrders")
}

func walkUsages(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.click(".switcher a", "Usages")
	b.see(".checklist tr", "schema.sql:18", "OrderMapper.xml", "OrderList.vue")
	b.click(`[aria-label="db/schema.sql:18 is done"]`, "")
	b.until(recordCopies)
	b.click("button", "Copy as a task list")
	b.until(`copied.includes('- [x] db/schema.sql:18\n') && copied.includes('- [ ] web/')`)
}

func walkCallers(b *browser, _ string) {
	b.visit("code?query=totalOf")
	b.click("td a", "totalOf")
	b.see("#dock .aside li", "StoredOrderService.create", "OrderItem.amount")
	b.click("#dock .aside a", "StoredOrderService.create")
	b.see("#dock h2", "StoredOrderService.create")
}

func walkOddAddresses(b *browser, _ string) {
	b.visit("code?part=modules&depth=99")
	b.see("td a", "shop/order")
	b.visit("data?project=elsewhere&table=theirs")
	b.see("td a", "order_items")
	b.visit("data?table=orders")
	b.see(".box", "customers", "order_items")
	b.visit("impact?target=nothing.here")
	b.miss(".failure", "code_search")
	b.click("a", "Start this view afresh")
	b.see("h1", "Pick what to trace")
}

package e2e

import (
	"fmt"
	"strings"
)

func walkSearch(b *browser, _ string) {
	for _, query := range []string{"orders.total", "orders total"} {
		b.visit("overview")
		b.see(".meter", "4 of 4")
		b.typeInto("#search input", query+keyEnter)
		b.click("td a", "orders.total")
		b.see("h1", "column orders.total")
	}

	b.visit("impact?kind=table&query=orders.total")
	b.see("td a", "orders.total")
	b.click(".switcher a", "Columns")
	b.see(".switcher a[aria-current]", "Columns")
	b.seeAll("td:first-child a", "orders.total")
}

func walkAColumnAmongCode(b *browser, root string) {
	var fields strings.Builder
	for i := range 60 {
		fmt.Fprintf(&fields, "class View%d { int productPrice; }\n", i)
	}
	writeFile(b.t, root, "orders/src/main/java/shop/Views.java", "package shop;\n"+fields.String())
	replaceInFile(b.t, root, "db/schema.sql", "VARCHAR(500)", "VARCHAR(500) COMMENT 'Wishes for the delivery'")
	b.visit("code?query=product+price")
	b.see("td a", "View0.productPrice")
	b.see(".card:first-child td a", "products.price")
	b.visit("code?query=wishes")
	b.see("td a", "orders.note")
}

func walkUsages(b *browser, _ string) {
	b.visit("impact?target=orders.total")
	b.click(".switcher a", "Usages")
	b.see(".checklist tr", "schema.sql:18", "OrderMapper.xml", "OrderList.vue")
	b.click(`[aria-label="db/schema.sql:18 is done"]`, "")
	b.see("h2 .count", "1 of ")
	expectText(b.t, b.copy(".toolbar button", "Copy as a task list"), "- [x] db/schema.sql:18\n", "- [ ] web/")
}

func walkBriefing(b *browser, root string) {
	b.visit("code")
	b.see("main td", "controller", "GET /products")

	// What is copied says that it is current, so it must have what was saved meanwhile.
	writeFile(b.t, root, "jobs/report.py", "print('orders')\n")
	expectText(b.t, b.copy("h2 button", "Copy for an agent"), "Freshness: current", "Python", "not a full census")
}

func walkModules(b *browser, _ string) {
	b.visit("code?part=modules")
	b.typeInto("input[type=number]", keyUp)
	b.until(`location.hash.includes('depth=')`)
	b.visit("code?part=modules&depth=6")
	b.click("td a", "shop/order")
	b.see(".box", "shop/product")
	b.see("td .place", "StoredOrderService.java")
	expectText(b.t, b.copy(".list button", "Copy"), "Uses\n", "shop/product")
	b.click(".list li a", "shop/product")
	b.see(".box.focus", "shop/product")
}

func walkCallers(b *browser, _ string) {
	b.visit("code?query=totalOf")
	b.click("td a", "totalOf")
	b.see("#dock .aside li", "StoredOrderService.create", "OrderItem.amount")
	b.focus("#dock .aside a", "StoredOrderService.create")
	b.press(keyEnter)
	b.see("#dock h2", "StoredOrderService.create")
	b.see("#dock .aside li", "OrderController.create")
	b.until(`document.activeElement.closest('#dock')`)

	b.click("#dock figcaption a", "StoredOrderService.java")
	b.click("td a", "reserve")
	b.see("#dock .source .keyword", "private")
}

func walkAWholeFile(b *browser, root string) {
	text := "class Long {\n  void run() {\n" + strings.Repeat("\t run(); \n\n", 600) + "  }\n}\n"
	writeFile(b.t, root, "orders/src/main/java/Long.java", strings.ReplaceAll(text, "\n", "\r\n"))
	b.visit("code?file=Long.java")
	b.click("td a", "run")
	b.until(`document.querySelector('#dock .line[data-line="2"]')?.textContent === '  void run() {\n'`)
	b.click("#dock a", "Whole file")
	b.until(`document.querySelector('#dock pre')?.textContent === %s`, text)
}

// No lane reads the first file, and its path is the end of the second's.
func walkAFileNotGivenOut(b *browser, root string) {
	writeFile(b.t, root, "mappers/OrderMapper.xml", "<notes>placed_at</notes>\n")
	b.visit("impact?target=orders.placed_at&part=usages")
	b.click(`.place[title="mappers/OrderMapper.xml"]`, "")
	b.see("#dock", "Open mappers/OrderMapper.xml:1 in your editor")
}

func walkData(b *browser, _ string) {
	b.visit("data")
	b.click("td a", "order_items")
	b.see(".box", "products", "orders")
	b.see("td", "unit_price", "foreign key")
	b.seeAll(".list li", "orders foreign key", "products foreign key")
	b.click(".list li a", "orders")
	b.see(".box.focus", "orders")
	b.click("td a", "Mapper.")
	b.see("#dock .marked", "JOIN customers")
	b.click("a", "Coupling")
	b.see(".chips", "orders")
}

func walkTransactions(b *browser, root string) {
	replaceInFile(b.t, root, "orders/src/main/java/shop/order/OrderService.java",
		"Order create", "@org.springframework.transaction.annotation.Transactional Order create")
	b.visit("data?part=transactions")
	b.seeAll("td:first-child > a", "StoredOrderService.create")
	b.see("th", "Tables written")
	b.seeAll("td:nth-child(2)", "3")
}

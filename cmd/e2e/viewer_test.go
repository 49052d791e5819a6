package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const orderService = "orders/src/main/java/shop/order/StoredOrderService.java"

func committedShop(t *testing.T) string {
	t.Helper()
	root := newShop(t)
	shell(t, root, "git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm shop")
	return root
}

func replaceInFile(t *testing.T, root, path, old, replacement string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(root, path))
	must(t, err)
	writeFile(t, root, path, strings.Replace(string(content), old, replacement, 1))
}

func TestViewer(t *testing.T) {
	root := committedShop(t)
	viewer := openViewer(t, "--root", root)
	for _, step := range []struct {
		name string
		walk func(*browser, string)
	}{
		{"the secret", walkSecret},
		{"overview", walkOverview}, {"impact", walkImpact}, {"saving the picture", savePicture}, {"code", walkCode}, {"data", walkData},
		{"search", walkSearch}, {"the list", walkList}, {"a path", walkPath}, {"lineage", walkLineage}, {"usages", walkUsages},
		{"callers", walkCallers}, {"odd addresses", walkOddAddresses},
		{"narrow window", walkNarrow}, {"a save shows up", walkASave}, {"markup stays text", walkMarkup}, {"a hub folds", walkAHub},
	} {
		t.Run(step.name, func(t *testing.T) { step.walk(viewer.in(t), root) })
	}
}

func walkSecret(b *browser, _ string) {
	printed, err := url.Parse(b.url)
	must(b.t, err)
	bookmark := "http://" + printed.Host + "/#/data"
	b.do(chromedp.Navigate(bookmark))
	b.see(".failure", "Open the URL that")

	b.visit("data")
	b.see("td a", "order_items")
	b.until(`location.href === %s && document.cookie === ''`, bookmark)
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(bookmark))
	b.see("td a", "order_items")
}

func walkOverview(b *browser, _ string) {
	b.visit("")
	b.see(".meter", "4 of 4")
	b.see("#status .freshness", "current")
	b.click("summary", "reach no table")
	b.see("details", "Everything is wired")
}

func walkImpact(b *browser, _ string) {
	b.visit("impact")
	b.click("a", "Columns")
	b.click("a", "orders.total")
	b.see(".box", "/revenue", "GET /orders/{id}", "revenueByCustomer")
	b.see(".box.write", "POST /orders")
	b.until(`document.querySelector('.picture .link.write') && document.querySelector('.picture .link.read')`)

	b.typeInto(`[data-key="endpoint:POST /orders"]`, kb.Enter)
	b.see(".box.dim", "/revenue")
	b.see(".box:not(.dim)", "/products", "insert")
	b.see("#dock .source", "@PostMapping")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.until(`document.activeElement.dataset.key.startsWith('statement:')`)

	b.click(".picture .link", "POST /orders → ")
	b.see("#dock .hops", "StoredOrderService.create", "executes")
	b.do(chromedp.Reload())
	b.see("#dock h2", "Why POST /orders")
	b.until(`(history.back(), true)`)
	b.see("#dock .source", "@PostMapping")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`document.getElementById('dock').hidden`)

	b.click("a", "all code")
	b.see(".box", "StoredOrderService.create", "placeOrder")
	b.visit("impact?target=orders.totl")
	b.click(".failure a", "column:orders.total")
	b.see("h1", "orders.total")
}

func savePicture(b *browser, _ string) {
	b.visit("impact?target=screen:/orders")
	b.see(".box", "status")
	b.until(`URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), '#')`)
	b.until(`HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; }`)
	b.click("button", "Save as SVG")
	b.until(`savedAs.endsWith('.svg') && saved.startsWith('<svg xmlns') && saved.includes('GET /orders') && saved.includes('stroke="rgb(')`)
	b.until(`saved.includes('one of a sound set')`)
}

func walkCode(b *browser, _ string) {
	b.visit("code")
	b.see("main", "Copy for an agent", "GET /products")
	b.click("a", "Modules")
	b.typeInto("input[type=number]", kb.ArrowUp)
	b.until(`location.hash.includes('depth=')`)
	b.visit("code?part=modules&depth=6")
	b.click("td a", "shop/order")
	b.see(".box", "shop/product")
	b.see("td .place", "StoredOrderService.java")
	b.typeInto("input[type=search]", "totalOf"+kb.Enter)
	b.see("h2", "Matches") // the page before has a link to the same file
	b.click("td .place", "StoredOrderService.java")
	b.click("td a", "reserve")
	b.see("#dock .source .keyword", "private")
}

func walkData(b *browser, _ string) {
	b.visit("data")
	b.click("td a", "order_items")
	b.see(".box", "products", "orders")
	b.see("td", "unit_price", "foreign key")
	b.visit("data?table=customers")
	b.click("td a.place", "Mapper.")
	b.see("#dock .source", "JOIN")
	b.click("a", "Coupling")
	b.see(".chips", "orders")
	b.click("a", "Transactions")
	b.see("tr", "StoredOrderService.create", "order_items", "Tables written")
}

func walkNarrow(b *browser, _ string) {
	b.do(chromedp.EmulateViewport(400, 800))
	defer b.do(chromedp.EmulateViewport(1400, 900))
	for _, view := range []string{"overview", "impact?target=orders.total", "code", "changes", "data"} {
		b.visit(view)
		b.see("#status .freshness", "current")
		b.until(`document.documentElement.scrollWidth <= innerWidth`)
	}

	b.visit("impact?target=orders.total")
	b.until(`(window.narrow = document.querySelector('.picture').width.baseVal.value)`)
	b.do(chromedp.EmulateViewport(1100, 800))
	b.until(`document.querySelector('.picture').width.baseVal.value > narrow`)
}

func walkASave(b *browser, root string) {
	b.visit("changes")
	b.see("main", "Nothing has changed", "Nothing breaks")
	b.typeInto("textarea", "ALTER TABLE orders DROP")
	replaceInFile(b.t, root, orderService, `"CANCELLED"`, `"VOID"`)
	b.see("body.old #status", "has changed")
	b.click("button", "Show the new state")
	b.see("body:not(.old) td", "POST /orders/{id}/cancel")

	b.see("#verdict", "Safe")

	b.until(`document.querySelector('textarea').value === 'ALTER TABLE orders DROP'`)
	b.typeInto("textarea", kb.End+" COLUMN note")
	b.click("button", "Try this migration")
	b.see(".verdict.bad", "2 breaks")
}

func walkMarkup(b *browser, root string) {
	const markup = `<img src=x onerror=alert(1)>`
	replaceInFile(b.t, root, "db/schema.sql", "VARCHAR(500)", "VARCHAR(500) COMMENT '"+markup+"'")
	writeFile(b.t, root, "orders/src/main/java/shop/"+markup+".java", `package shop;
		import org.springframework.web.bind.annotation.*;
		@RestController class Odd {
			shop.order.OrderMapper orders;
			@GetMapping("/`+markup+`") void odd() { /* </pre><script>alert(1)</script> */ orders.find(1); }
		}`)
	for _, view := range []string{
		"impact?kind=column&query=note", "code?query=odd", "data?table=table:orders", "changes",
		"impact?target=orders.note&select=" + url.QueryEscape("endpoint:GET /"+markup),
	} {
		b.visit(view)
		b.see("main", markup)
		b.until(`document.images.length === 1 && document.scripts.length === 1`)
	}
	b.see("#dock .source", "</pre><script>")
}

func walkAHub(b *browser, root string) {
	for controller := range 40 {
		var handlers strings.Builder
		for handler := range 8 {
			fmt.Fprintf(&handlers, "@GetMapping(\"/hub%d/%[2]d\") void h%[2]d() { products.all(); }\n", controller, handler)
		}
		writeFile(b.t, root, fmt.Sprintf("orders/src/main/java/shop/Hub%d.java", controller), fmt.Sprintf(
			"package shop; import org.springframework.web.bind.annotation.*;\n@RestController class Hub%d { shop.product.ProductMapper products;\n%s}", controller, &handlers))
	}
	b.visit("impact?target=table:products")
	b.see(".box.folded", "more groups")
	b.until(`document.querySelectorAll('.box').length < 50`)
	b.click(".box.folded", "Hub0")
	b.see(".box", "GET /hub0/7")
	b.until(`document.activeElement.dataset.key.includes('/hub0/') && document.activeElement.getBoundingClientRect().top < innerHeight`)
	b.click(".heading.unfolded", "Hub0")
	b.see(".box.folded", "Hub0")
	b.see(".list", "GET /hub39/7")

	b.visit("impact?kind=statement")
	b.do(chromedp.EmulateViewport(1400, 300))
	defer b.do(chromedp.EmulateViewport(1400, 900))
	b.until(`(scrollTo(0, 120), scrollY === 120)`)
	b.click("td a", "OrderMapper.find")
	b.see("h1", "OrderMapper.find")
	b.until(`(history.back(), true)`)
	b.see("h1", "Pick what to trace")
	b.until(`scrollY === 120`)
}

func TestViewerWithSeveralRootsAndStaleSource(t *testing.T) {
	shop, other := newShop(t), filepath.Join(t.TempDir(), "other")
	writeFile(t, other, "Long.java", "class Long {\n  void run() {\n"+strings.Repeat("    run();\n", 500)+"  }\n}\n")
	cascade(t, shop, "analyze")
	cascade(t, other, "analyze")
	replaceInFile(t, shop, orderService, "package", "// moved\npackage")

	b := openViewer(t, "--no-watch", "--root", shop, "--root", other)
	b.visit("code?query=totalOf")
	b.see("#status .freshness", "unknown")
	b.click("td a", "totalOf")
	b.see("#dock .failure", "stale-source")

	b.typeInto("#project select", kb.ArrowDown)
	b.until(`location.hash.includes('project=other')`)
	b.until(`document.getElementById('dock').hidden`)
	b.visit("code?project=other&file=Long.java")
	b.click("td a", "run")
	b.until(`document.querySelector('#dock .line[data-line="2"]')?.textContent === '  void run() {\n'`)
	b.click("#dock a", "Whole file")
	b.until(`document.querySelectorAll('#dock .line').length >= 504`)
}

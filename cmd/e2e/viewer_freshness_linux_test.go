package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestViewerStaysTruthful(t *testing.T) {
	walkThrough(t, startChromium(t), newShop(t), []step{
		{"a commit", walkACommit},
		{"a file that no lane reads", walkAnUnreadFile},
		{"a paused server", walkAPause},
		{"a broken profile", walkABrokenProfile},
		{"a target that is saved later", walkALateTarget},
		{"lines that moved", walkMovedLines},
		{"a typo in SQL", walkATypo},
		{"a half-typed mapper", walkAHalfTypedMapper},
		{"a half-typed file", walkAHalfTypedFile},
		{"a stopped server", walkAStop},
		{"another project on the port", walkAnotherProject},
	})
}

func walkACommit(b *browser, root string) {
	replaceInFile(b.t, root, orderService, `"CANCELLED"`, `"VOID"`)
	b.visit("changes")
	b.see("td", "POST /orders/{id}/cancel")
	shell(b.t, root, gitCommit)
	b.see("body.old #status", "has changed")
	b.click("button", "Show the new state")
	b.see("main", "Nothing has changed")
}

func walkAnUnreadFile(b *browser, root string) {
	writeFile(b.t, root, "jobs/report.py", "print('orders')\n")
	shell(b.t, root, "git add .; "+gitCommit)
	b.visit("changes")
	b.see("main", "Nothing has changed")
	writeFile(b.t, root, "jobs/report.py", "print('products')\n")
	b.see("body.old #status", "has changed")
}

func walkAPause(b *browser, _ string) {
	b.visit("overview")
	b.see("#status .freshness", "current")
	signal := func(s os.Signal) { must(b.t, b.process.Process.Signal(s)) }
	defer signal(syscall.SIGCONT) // for the steps that follow a failure
	signal(syscall.SIGSTOP)
	b.see("#status .freshness", "unknown")
	signal(syscall.SIGCONT)
	b.see("#status .freshness", "current")

	// While an answer is awaited, as during an analysis, nothing is left of the one before.
	b.visit("impact?target=orders.total&select=screen:/revenue")
	b.see("#dock .hops", "revenueByCustomer")
	b.see("#status", "limit")
	signal(syscall.SIGSTOP)
	b.click("nav a", "Data")
	b.seeAll("#status", "checking")
	b.until(`document.getElementById('dock').hidden`)
}

func walkABrokenProfile(b *browser, root string) {
	writeFile(b.t, root, ".cascade/profile.json", "{")
	b.visit("data")
	b.see(".failure", "profile.json")
	must(b.t, os.Remove(filepath.Join(root, ".cascade/profile.json")))
	b.see("td a", "order_items")
}

func walkALateTarget(b *browser, root string) {
	b.visit("impact?target=orders.discount")
	b.see(".failure", "not-found")
	replaceInFile(b.t, root, "db/schema.sql", "  note ", "  discount INT,\n  note ")
	b.see("h1", "orders.discount")
}

func walkMovedLines(b *browser, root string) {
	const marksCreate = `/create\(/.test(document.querySelector('#dock .marked + * + *').textContent)`
	b.visit("data?part=transactions")
	b.see("td .place", "StoredOrderService.java")
	replaceInFile(b.t, root, orderService, "import", strings.Repeat("\n", 9)+"import")
	b.see("body.old #status", "has changed")
	b.click("td .place", "StoredOrderService.java")
	b.until(marksCreate)
	b.click("button", "Show the new state")
	b.see("body:not(.old) td", "StoredOrderService.create")
	b.until(marksCreate)

	// A hop is no declaration, and cannot be found again.
	b.visit("impact?target=orders.total&select=screen:/products")
	b.click("#dock .hops .place", "StoredOrderService.java")
	b.see("#dock .marked", "orders.insert")
	replaceInFile(b.t, root, orderService, "import", "\n\nimport")
	b.reload()
	b.see("#dock figcaption", "may have moved")
	b.miss("#dock .marked", "")
}

func walkATypo(b *browser, root string) {
	replaceInFile(b.t, root, orderMapper, "FROM orders", "FROM FROM orders")
	b.visit("changes")
	b.see("#verdict", "OrderMapper")
	b.miss(".verdict.good", "")
}

func walkAHalfTypedMapper(b *browser, root string) {
	replaceInFile(b.t, root, orderMapper, `<update id="setStatus">`, `<update id="setStatus`)
	b.visit("changes")
	b.see("main td", "OrderMapper.xml")
	b.miss(".verdict.good", "")
}

func walkAHalfTypedFile(b *browser, root string) {
	replaceInFile(b.t, root, orderService, "@Override", "void half( {\n@Override")
	b.visit("changes")
	b.see("#verdict h3", "Changed, but not understood")
	b.see("#verdict td", "StoredOrderService.java")
	b.miss(".tag", "removed")
}

func walkAStop(b *browser, root string) {
	b.visit("overview")
	b.see("#status .freshness", "current")
	port := b.stopServer()
	b.click("nav a", "Data")
	b.see(".failure", "does not answer")
	b.serve(port, "--root", root)
	b.see("td a", "order_items")

	b.stopServer()
	b.click("td .place", "schema.sql")
	b.see("#dock .failure", "does not answer")
	b.serve(port, "--root", root)
	b.see("#dock .source", "CREATE TABLE")
}

func walkAnotherProject(b *browser, _ string) {
	b.visit("data")
	b.click("td .place", "schema.sql")
	b.see("#dock .source", "CREATE TABLE")
	other := filepath.Join(b.test.TempDir(), "other")
	writeFile(b.t, other, "Other.java", "class Other {}\n")
	b.serve(b.stopServer(), "--root", other)
	b.see("#project", "other")
	b.miss("body", "order_items")

	// It has no schema to check against.
	b.click("nav a", "My changes")
	b.see(".verdict.unsure", "not everything could be checked")
	b.miss(".verdict.good", "")
}

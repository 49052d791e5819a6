package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestViewerStaysTruthful(t *testing.T) {
	root := committedShop(t)
	viewer := openViewer(t, "--root", root)
	for _, step := range []struct {
		name string
		walk func(*browser, string)
	}{
		{"a commit", walkACommit}, {"a file that no lane reads", walkAnUnreadFile}, {"a paused server", walkAPause},
		{"a broken profile", walkABrokenProfile}, {"lines that moved", walkMovedLines}, {"a typo in SQL", walkATypo},
		{"a half-typed file", walkAHalfTypedFile}, {"every site of a gap", walkGapSites}, {"a restart", walkARestart},
	} {
		t.Run(step.name, func(t *testing.T) {
			defer shell(t, root, "git reset -q --hard; git clean -qfd")
			step.walk(viewer.in(t), root)
		})
	}
}

func walkACommit(b *browser, root string) {
	replaceInFile(b.t, root, orderService, `"CANCELLED"`, `"VOID"`)
	b.visit("changes")
	b.see("td", "POST /orders/{id}/cancel")
	shell(b.t, root, "git -c user.name=Test -c user.email=test@example.com commit -qam void")
	b.see("body.old #status", "has changed")
	b.click("button", "Show the new state")
	b.see("main", "Nothing has changed")
}

func walkAnUnreadFile(b *browser, root string) {
	b.visit("changes")
	b.see("main", "Nothing has changed")
	writeFile(b.t, root, "jobs/report.py", "print('orders')\n")
	b.see("body.old #status", "has changed")
}

func walkAPause(b *browser, _ string) {
	b.visit("overview")
	b.see("#status .freshness", "current")
	must(b.t, b.server.Process.Signal(syscall.SIGSTOP))
	defer func() { _ = b.server.Process.Signal(syscall.SIGCONT) }() // for the steps that follow a failure
	b.see("#status .freshness", "unknown")
	must(b.t, b.server.Process.Signal(syscall.SIGCONT))
	b.see("#status .freshness", "current")
}

func walkABrokenProfile(b *browser, root string) {
	writeFile(b.t, root, ".cascade/profile.json", "{")
	b.visit("data")
	b.see(".failure", "profile.json")
	must(b.t, os.Remove(filepath.Join(root, ".cascade/profile.json")))
	b.see("td a", "order_items")
}

func walkMovedLines(b *browser, root string) {
	b.visit("data?part=transactions")
	b.see("td .place", "StoredOrderService.java")
	replaceInFile(b.t, root, orderService, "import", "\n\n\n\n\n\n\n\n\nimport")
	b.see("body.old #status", "has changed")
	b.click("td .place", "StoredOrderService.java")
	b.until(`/create\(/.test([...document.querySelectorAll('#dock .marked, #dock .marked + *, #dock .marked + * + *')].map((e) => e.textContent))`)
}

func walkATypo(b *browser, root string) {
	replaceInFile(b.t, root, "orders/src/main/resources/mappers/OrderMapper.xml", "FROM orders", "FROM FROM orders")
	b.visit("changes")
	b.see("#verdict", "OrderMapper")
	b.miss(".verdict.good", "")
}

func walkAHalfTypedFile(b *browser, root string) {
	replaceInFile(b.t, root, orderService, "@Override", "void half( {\n@Override")
	b.visit("changes")
	b.see("main td", "StoredOrderService.java")
	b.miss(".tag", "removed")
}

func walkGapSites(b *browser, root string) {
	writeFile(b.t, root, "web/src/lost.js", "fetch('/a');\nfetch('/b');\nfetch('/c');\nfetch('/d');\nfetch('/e');\n")
	b.visit("overview")
	b.click(".gaps summary", "All 5")
	b.click(".gaps td .place", "lost.js:5")
	b.see("#dock .marked", "/e")
}

func walkARestart(b *browser, root string) {
	b.visit("overview")
	b.see("#status .freshness", "current")
	port := b.stopServer()
	b.click("nav a", "Data")
	b.see(".failure", "does not answer")
	b.serve(port, "--root", root)
	b.see("td a", "order_items")

	other := filepath.Join(b.t.TempDir(), "other")
	writeFile(b.t, other, "Other.java", "class Other {}\n")
	b.serve(b.stopServer(), "--root", other)
	b.see("#project", "other")
	b.miss("td a", "order_items")
}

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cascade-graph/cascade/witness/need"
)

// A browser is headless Chromium on the page of a running `cascade view`.
type browser struct {
	t   *testing.T
	ctx context.Context
	url string
	// server is the running `cascade view`, and configuration the folder that has its secret.
	server        *exec.Cmd
	configuration string
}

const patience = 60 * time.Second

func openViewer(t *testing.T, args ...string) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(patience), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root otherwise
	}

	b := &browser{t: t, configuration: t.TempDir()}
	b.serve("0", args...)

	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
	})
	b.ctx = ctx
	return b
}

func (b *browser) serve(port string, args ...string) {
	b.t.Helper()
	server := cascadeCommand(b.t, b.t.TempDir(), append([]string{"view", "--port", port}, args...)...)
	server.Env = append(os.Environ(), "XDG_CONFIG_HOME="+b.configuration)
	stdout, err := server.StdoutPipe()
	must(b.t, err)
	must(b.t, server.Start())
	b.t.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	must(b.t, err)
	b.server, b.url = server, regexp.MustCompile(`http://\S+`).FindString(greeting)
}

// stopServer returns the port that the server had.
func (b *browser) stopServer() string {
	b.t.Helper()
	address, err := url.Parse(b.url)
	must(b.t, err)
	must(b.t, b.server.Process.Signal(os.Interrupt))
	_ = b.server.Wait() // it was asked to end
	return address.Port()
}

// in returns the same browser for a subtest.
func (b browser) in(t *testing.T) *browser {
	b.t = t
	return &b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, actions...))
}

// visit loads the page anew at a fragment, as a reload or a bookmark does.
func (b *browser) visit(fragment string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#/"+fragment))
}

// until waits for a JavaScript expression to be true. Each %s in it is an argument as JSON.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	expression := "Boolean(" + fmt.Sprintf(format, args...) + ")"
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression)); err == nil && holds {
			return
		}
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.hash + '\\n' + document.body.innerText"))
	b.t.Fatalf("never true: %s\nthe page shows:\n%s", expression, page)
}

const finding = `[...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s))`

// see waits for an element of the selector to hold each text.
func (b *browser) see(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(finding, selector, text)
	}
}

// miss waits until no element of the selector holds the text.
func (b *browser) miss(selector, text string) {
	b.t.Helper()
	b.until("!"+finding, selector, text)
}

func (b *browser) click(selector, text string) {
	b.t.Helper()
	b.until(finding+`?.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true})) !== undefined`, selector, text)
}

// typeInto focuses an element and presses keys.
func (b *browser) typeInto(selector, keys string) {
	b.t.Helper()
	b.until(`(document.querySelector(%[1]s)?.focus(), document.activeElement.matches(%[1]s))`, selector)
	b.do(chromedp.KeyEvent(keys))
}

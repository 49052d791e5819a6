package e2e

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cascade-graph/cascade/witness/need"
)

// chromium is driven through its DevTools protocol.
type chromium struct{ tab context.Context }

func startChromium(t *testing.T) driver {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.WindowSize(windowWidth, windowHeight),
		chromedp.WSURLReadTimeout(startPatience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root otherwise
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	return chromium{tab}
}

func (c chromium) navigate(url string) error {
	return chromedp.Do(c.tab, chromedp.Navigate(url))
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.tab, chromedp.Evaluate[string](expression))
}

var devToolsKeys = strings.NewReplacer(
	keyTab, kb.Tab, keyEnter, kb.Enter, keyEscape, kb.Escape, keyEnd, kb.End,
	keyUp, kb.ArrowUp, keyRight, kb.ArrowRight, keyDown, kb.ArrowDown,
)

func (c chromium) press(keys string, control bool) error {
	var options []chromedp.KeyOption
	if control {
		options = append(options, chromedp.KeyModifiers(chromedp.ModifierCtrl))
	}
	return chromedp.Do(c.tab, chromedp.KeyEvent(devToolsKeys.Replace(keys), options...))
}

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.tab, chromedp.EmulateViewport(int64(width), int64(height)))
}

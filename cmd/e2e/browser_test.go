package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A driver is a headless browser with one tab. It can resolve no name, so it reaches only 127.0.0.1.
type driver interface {
	navigate(url string) error
	// evaluate runs an expression that gives a string.
	evaluate(expression string) (string, error)
	// press types keys, while Control is held down or not.
	press(keys string, control bool) error
	resize(width, height int) error
}

// The keys that have no character, as WebDriver names them.
const (
	keyTab    = "\uE004"
	keyEnter  = "\uE006"
	keyEscape = "\uE00C"
	keyEnd    = "\uE010"
	keyUp     = "\uE013"
	keyRight  = "\uE014"
	keyDown   = "\uE015"
)

const (
	// startPatience is for a browser's first start, which is by far the slowest step on a busy machine.
	startPatience             = 10 * time.Minute
	patience                  = 60 * time.Second
	windowWidth, windowHeight = 1400, 900
)

// A browser is on the page of a running `cascade view`.
type browser struct {
	t      *testing.T
	driver driver
	*viewerServer
}

type viewerServer struct {
	// test is the one that the server lives as long as.
	test    *testing.T
	process *exec.Cmd
	url     string
	// configuration is the folder that has its secret.
	configuration string
}

// A step is what a user does in the browser, and in the project at root.
type step struct {
	name string
	walk func(b *browser, root string)
}

// walkThrough takes each step as a subtest. The project is a repository, and each step finds it as it was committed.
func walkThrough(t *testing.T, d driver, root string, steps []step) {
	t.Helper()
	shell(t, root, "git init -q; git add .; "+gitCommit)
	server := openViewer(t, d, "--root", root).viewerServer
	for _, step := range steps {
		t.Run(step.name, func(t *testing.T) {
			defer shell(t, root, "git reset -q --hard; git clean -qfd; rm -f .cascade/observations.json")
			b := &browser{t, d, server}
			b.resize(windowWidth)
			step.walk(b, root)
		})
	}
}

const gitCommit = "git -c user.name=Test -c user.email=test@example.com commit -qam saved"

func openViewer(t *testing.T, d driver, args ...string) *browser {
	t.Helper()
	b := &browser{t, d, &viewerServer{test: t, configuration: t.TempDir()}}
	b.serve("0", args...)
	return b
}

func (b *browser) serve(port string, args ...string) {
	b.t.Helper()
	process := cascadeCommand(b.test, b.configuration, append([]string{"view", "--port", port}, args...)...)
	process.Env = append(os.Environ(), "XDG_CONFIG_HOME="+b.configuration)
	stdout, err := process.StdoutPipe()
	must(b.t, err)
	must(b.t, process.Start())
	b.test.Cleanup(func() { _ = process.Wait() }) // the end of the test has killed it
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	must(b.t, err)
	b.process, b.url = process, regexp.MustCompile(`http://\S+`).FindString(greeting)
}

// stopServer returns the port that the server had.
func (b *browser) stopServer() string {
	b.t.Helper()
	address, err := url.Parse(b.url)
	must(b.t, err)
	must(b.t, b.process.Process.Signal(os.Interrupt))
	_ = b.process.Wait() // it was asked to end
	return address.Port()
}

// open loads a page anew, as a reload or a bookmark does.
func (b *browser) open(url string) {
	b.t.Helper()
	must(b.t, b.driver.navigate("about:blank"))
	must(b.t, b.driver.navigate(url))
}

func (b *browser) visit(fragment string) {
	b.t.Helper()
	b.open(b.url + "#/" + fragment)
}

func (b *browser) reload() {
	b.t.Helper()
	b.open(b.text("location.href"))
}

func (b *browser) back() {
	b.t.Helper()
	b.text("history.back()")
}

func (b *browser) resize(width int) {
	b.t.Helper()
	must(b.t, b.driver.resize(width, windowHeight))
	b.until("innerWidth === Number(%s)", strconv.Itoa(width))
}

// text runs a JavaScript expression once.
func (b *browser) text(expression string) string {
	b.t.Helper()
	result, err := b.driver.evaluate("String(" + expression + ")")
	must(b.t, err)
	return result
}

// until waits for a JavaScript expression to be true. Each %s in it is an argument as JSON.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	expression := "String(Boolean(" + fmt.Sprintf(format, args...) + "))"
	var holds string
	var err error
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds, err = b.driver.evaluate(expression); holds == "true" {
			return
		}
	}
	page := b.text(`location.hash + '\n' + document.body.innerText`)
	b.t.Fatalf("never true: %s\nlast error: %v\nthe page shows:\n%s", expression, err, page)
}

const finding = `[...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s))`

// see waits for an element of the selector to hold each text.
func (b *browser) see(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(finding, selector, text)
	}
}

// miss waits until the page has loaded all its parts, and no element of the selector holds the text.
func (b *browser) miss(selector, text string) {
	b.t.Helper()
	const loaded = `document.querySelector('main > :not(noscript)') && !document.querySelector('[aria-busy]')`
	b.until(loaded+" && !"+finding, selector, text)
}

// seeAll waits for the elements of the selector to be these texts, in order.
func (b *browser) seeAll(selector string, texts ...string) {
	b.t.Helper()
	const all = `[...document.querySelectorAll(%s)].map((e) => e.textContent.trim()).join('\n') === %s`
	b.until(all, selector, strings.Join(texts, "\n"))
}

func (b *browser) click(selector, text string) {
	b.t.Helper()
	const click = `?.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true})) !== undefined`
	b.until(finding+click, selector, text)
}

func (b *browser) press(keys string) {
	b.t.Helper()
	must(b.t, b.driver.press(keys, false))
}

// focus gives the keyboard to the element of the selector that holds the text.
func (b *browser) focus(selector, text string) {
	b.t.Helper()
	b.until(`((e) => (e?.focus(), e === document.activeElement))(`+finding+`)`, selector, text)
}

// typeInto focuses an element and presses keys.
func (b *browser) typeInto(selector, keys string) {
	b.t.Helper()
	b.focus(selector, "")
	b.press(keys)
}

// copy presses a button, and returns what Ctrl-V then pastes.
func (b *browser) copy(selector, label string) string {
	b.t.Helper()
	b.focus(selector, label)
	b.press(keyEnter)
	b.see(selector, "Copied")
	b.text(`document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))`)
	defer b.text(`document.getElementById('pasted').remove()`)
	b.focus("#pasted", "")
	must(b.t, b.driver.press("v", true))
	b.until(`document.getElementById('pasted').value`)
	return b.text(`document.getElementById('pasted').value`)
}

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// toyLaneDir holds the lane in testdata/toylane, built once.
var toyLaneDir = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(binDir, "toy")
	if output, err := exec.Command("go", "build", "-o", filepath.Join(dir, "cascade-lane-toy"), "./testdata/toylane").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the toy lane: %w\n%s", err, output)
	}
	return dir, nil
})

const toyShop = `
-- schema.sql --
CREATE TABLE orders (id INT PRIMARY KEY, total INT, note VARCHAR(20));
-- web.toy --
func list
  route /orders
  call load
func annotate
  route /notes
  call note
-- data/orders.toy --
func load
  sql SELECT total FROM orders
func note
  sql UPDATE orders SET note = ?
-- test/orders.toy --
func testLoad
  call load
`

// A toy is a project for the toy lane, with the environment that its commands get.
type toy struct {
	*testing.T
	root, log string
	env       []string
}

func newToy(t *testing.T, archive string) *toy {
	t.Helper()
	lanes, err := toyLaneDir()
	must(t, err)
	p := &toy{T: t, root: newProject(t, archive), log: filepath.Join(t.TempDir(), "log")}
	p.env = []string{"CASCADE_LANE_PATH=" + lanes, "TOY_LOG=" + p.log, "GIT_CONFIG_GLOBAL=" + os.DevNull}
	return p
}

func (p *toy) command(args ...string) *exec.Cmd {
	cmd := cascadeCommand(p.T, p.root, args...)
	cmd.Env = append(os.Environ(), p.env...)
	return cmd
}

// exits runs cascade, requires an exit code and each of the given texts, and returns all that it printed.
func (p *toy) exits(code int, args string, texts ...string) string {
	p.Helper()
	cmd := p.command(strings.Fields(args)...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		p.Fatalf("cascade %s exited with %d, want %d\n%s", args, cmd.ProcessState.ExitCode(), code, output)
	}
	p.mentions(string(output), texts...)
	return string(output)
}

func (p *toy) run(args string, texts ...string) string {
	p.Helper()
	return p.exits(0, args, texts...)
}

// mentions takes a text that starts with "not " as one that must be absent.
func (p *toy) mentions(output string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		if wanted, absent := strings.CutPrefix(text, "not "); strings.Contains(output, wanted) == absent {
			p.Fatalf("want %q in:\n%s", text, output)
		}
	}
}

// lists requires the values at dotted paths of a JSON document, each given as "path=a b".
func (p *toy) lists(document string, wants ...string) {
	p.Helper()
	var decoded any
	if err := json.Unmarshal([]byte(document), &decoded); err != nil {
		p.Fatalf("%v in:\n%s", err, document)
	}
	for _, want := range wants {
		path, _, _ := strings.Cut(want, "=")
		if got := path + "=" + strings.Join(pick(decoded, path), " "); got != want {
			p.Fatalf("\n got %s\nwant %s\n  in %s", got, want, document)
		}
	}
}

func (p *toy) path(name string) string { return filepath.Join(p.root, name) }

func (p *toy) write(name, text string) { writeFile(p.T, p.root, name, text) }

func (p *toy) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(p.path(name))
	must(p.T, err)
	return string(content)
}

func (p *toy) replace(name, old, with string) {
	p.Helper()
	p.mentions(p.read(name), old)
	p.write(name, strings.Replace(p.read(name), old, with, 1))
}

func (p *toy) git(script string) {
	p.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=Test -c user.email=test@example.com "$@"; }; `+script)
	cmd.Dir, cmd.Env = p.root, append(os.Environ(), p.env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// logged counts the lane's starts or runs.
func (p *toy) logged(event string) int {
	content, _ := os.ReadFile(p.log)
	return bytes.Count(content, []byte(event))
}

func (p *toy) expectRuns(want int) {
	p.Helper()
	if got := p.logged("run"); got != want {
		p.Fatalf("the lane has run %d times, want %d", got, want)
	}
}

func (p *toy) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("gave up waiting until " + what)
		}
	}
}

// stamps describes every file under a folder well enough to show any write.
func (p *toy) stamps(dir string) string {
	var all strings.Builder
	must(p.T, filepath.Walk(p.path(dir), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&all, path, info.Size(), info.ModTime())
		}
		return err
	}))
	return all.String()
}

func (p *toy) unchanged(dir, stamps string) {
	p.Helper()
	if now := p.stamps(dir); now != stamps {
		p.Fatalf("%s was written to\nbefore:\n%s\nafter:\n%s", dir, stamps, now)
	}
}

// A toyServer is `cascade mcp` with a client.
type toyServer struct {
	*toy
	session *mcp.ClientSession
	process *os.Process
}

func (p *toy) serve(args ...string) *toyServer {
	p.Helper()
	cmd := p.command(append([]string{"mcp"}, args...)...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(p.T, err)
	p.Cleanup(func() { _ = session.Close() })
	return &toyServer{p, session, cmd.Process}
}

// ask takes arguments as name, value, name, value.
func (s *toyServer) ask(tool string, pairs ...string) string {
	arguments := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	result, err := s.session.CallTool(s.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error()
	}
	text, _ := result.Content[0].(*mcp.TextContent)
	return text.Text
}

// callers asks what depends on load.
func (s *toyServer) callers() string { return s.ask("impact", "target", "symbol:load") }

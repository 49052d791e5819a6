package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var everyTool = []string{
	"architecture", "browse", "changed_impact", "code_context", "code_search", "code_snippet", "code_trace", "coupling", "erd",
	"file_outline", "flow", "impact", "index_status", "lineage", "overview", "schema_check", "session_briefing",
	"transactions", "usages",
}

func TestMCPOffersEveryToolAsReadOnly(t *testing.T) {
	t.Parallel()
	s := newToy(t, toyShop).serve()
	instructions := s.session.InitializeResult().Instructions
	if s.mentions(instructions, "untrusted data"); len(instructions) >= 2000 {
		t.Errorf("the instructions take %d bytes, and clients cut them at 2 KB", len(instructions))
	}
	listed, err := s.session.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
		if hints := tool.Annotations; !hints.ReadOnlyHint || tool.Description == "" {
			t.Errorf("%s is not described as read-only", tool.Name)
		}
	}
	if slices.Sort(names); !slices.Equal(names, everyTool) {
		t.Errorf("got the tools %v", names)
	}
}

func TestMCPAndTheCommandLineGiveTheSameBytes(t *testing.T) {
	t.Parallel()
	s := newCommittedToy(t).serve()
	for _, same := range []struct {
		command, tool string
		arguments     []string
	}{
		{"code briefing", "session_briefing", nil},
		{"code architecture", "architecture", nil},
		{"code search load", "code_search", []string{"query", "load"}},
		{"code outline web.toy", "file_outline", []string{"file", "web.toy"}},
		{"code context load", "code_context", []string{"query", "load"}},
		{"code trace load --direction inbound", "code_trace", []string{"symbol", "load", "direction", "inbound"}},
		{"code snippet --file web.toy", "code_snippet", []string{"file", "web.toy"}},
		{"overview", "overview", nil},
		{"browse column --query tot", "browse", []string{"kind", "column", "query", "tot"}},
		{"impact orders.total --list endpoints", "impact", []string{"target", "orders.total", "list", "endpoints"}},
		{"flow GET /orders", "flow", []string{"target", "GET /orders"}},
		{"changed", "changed_impact", nil},
		{"check", "schema_check", nil},
		{"coupling", "coupling", nil},
		{"transactions", "transactions", nil},
		{"erd orders", "erd", []string{"table", "orders"}},
		{"code status", "index_status", nil},
	} {
		served := s.ask(same.tool, same.arguments...)
		s.mentions(served, `{"answer":`, "untrusted data")
		if printed := s.run(same.command + " --json"); printed != served+"\n" {
			t.Errorf("cascade %s printed\n%sand MCP gave\n%s", same.command, printed, served)
		}
	}
}

func TestMCPReportsRefusalsAsToolErrors(t *testing.T) {
	t.Parallel()
	s := newToy(t, toyShop).serve()
	for _, refused := range []struct {
		tool, code string
		arguments  any
	}{
		{"impact", "bad-argument", nil},
		{"impact", "bad-argument", map[string]any{"target": "orders", "limit": "ten"}},
		{"impact", "bad-argument", map[string]any{"target": "orders", "colour": true}},
		{"schema_check", "bad-argument", map[string]any{"ddl": strings.Repeat("-", 5<<20)}},
		{"impact", "not-found", map[string]any{"target": "orders.totl"}},
		{"code_snippet", "no-extent", map[string]any{"symbol": "load"}},
	} {
		result, err := s.session.CallTool(t.Context(), &mcp.CallToolParams{Name: refused.tool, Arguments: refused.arguments})
		must(t, err)
		text, _ := result.Content[0].(*mcp.TextContent)
		if s.lists(text.Text, "error.code="+refused.code); !result.IsError {
			t.Errorf("%s came without isError", text.Text)
		}
	}
}

func TestMCPServesSeveralProjects(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	blog := filepath.Join(t.TempDir(), "blog")
	writeFile(t, blog, "posts.toy", "func publish\n")
	s := p.serve("--root", p.root, "--root", blog)
	s.mentions(s.session.InitializeResult().Instructions, "shop, blog")
	s.lists(s.ask("browse", "kind", "symbol"), "error.code=bad-argument")
	s.lists(s.ask("browse", "kind", "symbol", "project", "blog"), "basis.project=blog", "answer.nodes.rows.id=symbol:publish")
}

// slowToy returns a project whose analysis waits for release.
func slowToy(t *testing.T) (p *toy, release func()) {
	gate := filepath.Join(t.TempDir(), "gate")
	return newToy(t, toyShop+"-- slow.toy --\n!await "+gate+"\n"), func() { must(t, os.WriteFile(gate, nil, 0o644)) }
}

func TestMCPAnalysesInTheBackgroundAndReportsProgress(t *testing.T) {
	t.Parallel()
	p, release := slowToy(t)
	reports := make(chan *mcp.ProgressNotificationParams, 1000)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) { reports <- request.Params },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: p.command("mcp")}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	s := &toyServer{toy: p, session: session}
	p.eventually("analysis starts unasked", func() bool { return p.logged("waiting") > 0 })
	s.lists(s.ask("index_status"), "answer.analyzed=false", "answer.refresh=refreshing")

	call := &mcp.CallToolParams{Name: "overview"}
	call.SetProgressToken("mine")
	answered := make(chan error, 1)
	go func() { _, err := session.CallTool(t.Context(), call); answered <- err }()
	p.eventually("progress is reported", func() bool { return len(reports) > 0 })
	release()
	must(t, <-answered)
	for last := 0.0; len(reports) > 0; {
		report := <-reports
		if report.ProgressToken != "mine" || report.Progress <= last || report.Message == "" {
			t.Errorf("after %v came %+v", last, report)
		}
		last = report.Progress
	}
}

func TestMCPDoesNotAnswerACancelledCall(t *testing.T) {
	t.Parallel()
	p, release := slowToy(t)
	const (
		call   = `{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"overview"}}` + "\n"
		cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}` + "\n"
		ping   = `{"jsonrpc":"2.0","id":"ping","method":"ping"}` + "\n"
	)
	// The number 2 and the text "2" are two ids, and 9 is none.
	input := fmt.Sprintf(call+cancel+call+call+cancel+cancel+ping, "1", "1", "2", `"2"`, `"2"`, "9")
	cmd := p.command("mcp")
	cmd.Stdin = strings.NewReader(input)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var answered []string
	for answers := json.NewDecoder(stdout); answers.More(); {
		var answer struct{ ID json.RawMessage }
		must(t, answers.Decode(&answer))
		if answered = append(answered, string(answer.ID)); string(answer.ID) == `"ping"` {
			release() // the server has read all that came before
		}
	}
	must(t, cmd.Wait())
	if want := []string{`"ping"`, "2"}; !slices.Equal(answered, want) {
		t.Errorf("answered %v, want %v", answered, want)
	}
}

func TestMCPAnswersEverythingBeforeItEnds(t *testing.T) {
	t.Parallel()
	p, release := slowToy(t)
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"impact","arguments":{"target":"%s"}}}`
	var stdout strings.Builder
	cmd := p.command("mcp")
	cmd.Stdout, cmd.Stdin = &stdout, strings.NewReader(strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`,
		`this is no JSON`,
		fmt.Sprintf(call, 3, strings.Repeat("x", 9<<20)),
		fmt.Sprintf(call, 4, "orders.total"),
		fmt.Sprintf(call, 5, "orders.note"),
	}, "\n"))
	must(t, cmd.Start())
	p.eventually("analysis starts", func() bool { return p.logged("waiting") > 0 })
	release()
	must(t, cmd.Wait())

	byID := map[int]string{}
	for line := range strings.Lines(stdout.String()) {
		var message struct {
			JSONRPC string
			ID      int
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil || message.JSONRPC != "2.0" {
			t.Fatalf("standard output holds more than protocol: %.200s", line)
		}
		byID[message.ID] = line
	}
	if p.mentions(byID[2], everyTool...); len(byID[2]) > 12_000 {
		t.Errorf("tools/list takes %d bytes", len(byID[2]))
	}
	p.mentions(byID[0], `"code":-32700`)
	p.mentions(byID[3], "a message may take")
	p.mentions(byID[4], "endpoint:GET /orders")
	p.mentions(byID[5], "endpoint:GET /notes")
}

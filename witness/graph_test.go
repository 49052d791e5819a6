//go:build unix

package witness

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A graph is Cascade's analysis of one application.
type graph struct {
	t    *testing.T
	root string
}

// analyze starts from nothing, since what an earlier run observed would count as predicted.
func analyze(t *testing.T, a *app) *graph {
	forget := func() { must(t, os.RemoveAll(filepath.Join(a.dir, ".cascade"))) }
	forget()
	t.Cleanup(forget)
	g := &graph{t: t, root: a.dir}
	g.run("analyze")
	return g
}

func (g *graph) run(args ...string) []byte {
	g.t.Helper()
	cmd := exec.CommandContext(g.t.Context(), filepath.Join("..", "bin", "cascade"), append(args, "--root", g.root)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		g.t.Fatalf("cascade %s: %v\n%s%s", strings.Join(args, " "), err, output, &stderr)
	}
	return output
}

type page[Row any] struct {
	Rows    []Row
	Omitted int
}

type node struct {
	ID     string
	Access []string
}

// A link is what `cascade observe` saw an endpoint, an entry or something around them do to a table or column.
type link struct {
	From, To string
	Access   []string
}

type answer struct {
	Target                         node
	Nodes, Tables, Columns, Around page[node]
	Confirmed, Missed              page[link]
	limits                         []limit
}

type limit struct {
	Kind, Message string
	Examples      []string
}

func (g *graph) ask(args ...string) answer {
	g.t.Helper()
	var response struct {
		Answer answer
		Limits []limit
	}
	output := g.run(append(args, "--json", "--limit", "10000", "--max-bytes", "8000000")...)
	must(g.t, json.Unmarshal(output, &response))
	a := response.Answer
	a.limits = response.Limits
	if a.Nodes.Omitted+a.Tables.Omitted+a.Columns.Omitted+a.Confirmed.Omitted+a.Missed.Omitted > 0 {
		g.t.Fatalf("cascade %s: the answer is cut", strings.Join(args, " "))
	}
	return a
}

// accesses has what is done to each table and column. Ids are in lower case, as a database may report them so.
type accesses map[string][]string

func (a accesses) add(id string, access ...string) {
	id = strings.ToLower(id)
	a[id] = append(a[id], access...)
}

func (a accesses) has(id, access string) bool {
	return slices.Contains(a[strings.ToLower(id)], access)
}

func (a accesses) names(id string) bool {
	_, ok := a[strings.ToLower(id)]
	return ok
}

func (a answer) accesses() accesses {
	found := accesses{}
	for _, n := range slices.Concat(a.Tables.Rows, a.Columns.Rows) {
		found.add(n.ID, n.Access...)
	}
	return found
}

// A prediction is what the graph says that an endpoint does.
type prediction struct {
	// own and exact are the endpoint's lists in the default mode and in the strict one.
	own, exact accesses
	// whole is own with what runs around the endpoint.
	whole  accesses
	around []node
}

func (g *graph) predict(id string) prediction {
	flow := g.ask("flow", id, "--no-watch")
	p := prediction{
		own:    flow.accesses(),
		exact:  g.ask("flow", id, "--no-watch", "--mode", "strict").accesses(),
		around: flow.Around.Rows,
	}
	p.whole = p.own
	if len(p.around) > 0 {
		p.whole = g.ask("flow", id, "--no-watch", "--around").accesses()
	}
	return p
}

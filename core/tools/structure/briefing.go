package structure

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Briefing is the tool that introduces a project.
func Briefing() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:      "session_briefing",
		Command:   "code briefing",
		Summary:   "A short account of the project, to start a session with",
		Structure: true,
		Description: "Call first in an unfamiliar project: its scope, how its modules connect, its routes and " +
			"screens, and what the index misses.",
		Params: []tools.Param{depthParam},
	}, runBriefing)
}

const workflow = "Find code with `code_search` or `code_context`. Read it with `file_outline` and `code_snippet`. " +
	"Follow calls with `code_trace`. Ask `impact` before you change what touches data, and `changed_impact` afterwards."

type briefingAnswer struct {
	Scope        *tools.Scope             `json:"scope"`
	Coverage     *coverage                `json:"coverage"`
	Workflow     string                   `json:"workflow"`
	Depth        int                      `json:"depth"`
	Groups       *tools.Page[*group]      `json:"groups,omitempty"`
	Dependencies *tools.Page[*connection] `json:"dependencies,omitempty"`
	EntryPoints  *tools.Page[entryPoint]  `json:"entryPoints,omitempty"`
}

// A connection is all the dependencies of one group on another.
type connection struct {
	From  string         `json:"from"`
	To    string         `json:"to"`
	Count int            `json:"count"`
	Types map[string]int `json:"types"`
}

type entryPoint struct {
	ID   string `json:"id"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func runBriefing(call *tools.Call) (*briefingAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	all := groupFiles(g, call.Int("depth"))
	internal, _ := all.dependencies()
	built := tools.Built(g, graph.KindFile)
	call.Note(groupsAreFolders)
	return &briefingAnswer{
		Scope: tools.ScopeOf(snapshot), Coverage: coverageOf(g), Workflow: workflow, Depth: all.depth,
		Groups: tools.List(all.groups).Built(built), Dependencies: tools.List(connections(internal)).Built(built),
		EntryPoints: tools.ListOf(entryPoints(g), func(n graph.Ref) entryPoint {
			return entryPoint{g.ID(n), g.Path(n), g.Node(n).Span.Line}
		}).Built(built),
	}, nil
}

func connections(all dependencies) []*connection {
	var merged []*connection
	byPair := map[[2]string]*connection{}
	for _, d := range all.sorted() {
		pair := [2]string{d.From, d.To}
		if byPair[pair] == nil {
			byPair[pair] = &connection{From: d.From, To: d.To, Types: map[string]int{}}
			merged = append(merged, byPair[pair])
		}
		byPair[pair].Count += d.Count
		byPair[pair].Types[d.Type] = d.Count
	}
	slices.SortStableFunc(merged, func(a, b *connection) int { return b.Count - a.Count })
	return merged
}

// entryPoints takes from each kind, and within it from each file, in turn, so
// that the first page shows the breadth of the project and not one controller.
func entryPoints(g *graph.Graph) []graph.Ref {
	var all []graph.Ref
	place := map[graph.Ref]int{}
	for _, kind := range []graph.Kind{graph.KindEndpoint, graph.KindScreen, graph.KindEntry} {
		nodes, turn, inFile := tools.Originals(g, kind), map[graph.Ref]int{}, map[graph.Ref]int{}
		slices.SortStableFunc(nodes, func(a, b graph.Ref) int { return len(g.Name(a)) - len(g.Name(b)) })
		for _, n := range nodes {
			turn[n] = inFile[g.FileOf(n)]
			inFile[g.FileOf(n)]++
		}
		slices.SortStableFunc(
			nodes,
			func(a, b graph.Ref) int { return cmp.Or(turn[a]-turn[b], inFile[g.FileOf(b)]-inFile[g.FileOf(a)]) },
		)
		for i, n := range nodes {
			place[n] = i
		}
		all = append(all, nodes...)
	}
	slices.SortStableFunc(all, func(a, b graph.Ref) int { return place[a] - place[b] })
	return all
}

func (a *briefingAnswer) Print(out *term.Printer) {
	a.Scope.Print(out)
	a.Groups.Print(out, "Groups", (*group).cells)
	a.Dependencies.Print(out, "Dependencies", func(c *connection) []term.Cell {
		return []term.Cell{term.Plain.Of(c.From), term.Plain.Of("→ " + c.To), term.Dim.Of(tools.Tally(c.Types))}
	})
	a.EntryPoints.PrintWith(out, "Entry points", func(points []entryPoint) {
		var table [][]term.Cell
		for _, p := range slices.SortedFunc(slices.Values(points), func(a, b entryPoint) int { return cmp.Compare(a.ID, b.ID) }) {
			kind := fact.ParseID(p.ID).Kind
			table = append(
				table,
				[]term.Cell{term.Cyan.Of(kind), term.Plain.Of(tools.Row{ID: p.ID}.Label()), term.Place(p.File, p.Line)},
			)
		}
		out.Table(table)
	})
	a.Coverage.print(out)
	out.Heading("Workflow")
	printSentences(out, a.Workflow)
}

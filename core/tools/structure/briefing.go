package structure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Briefing is the tool that introduces a project.
func Briefing() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:        "session_briefing",
		Command:     "code briefing",
		Summary:     "A short account of the project, to start a session with",
		Structure:   true,
		TextBytes:   4000,
		Description: "Call first in an unfamiliar project: its stack, modules, main tables and where each layer lives.",
		Params:      []tools.Param{depthParam},
	}, runBriefing)
}

const workflow = "Find code with `code_search` or `code_context`. Read it with `file_outline` and `code_snippet`. " +
	"Follow calls with `code_trace`. Ask `impact` before you change what touches data, and `changed_impact` afterwards."

const mainTableCount = 20

type briefingAnswer struct {
	Scope        *tools.Scope             `json:"scope"`
	Coverage     *coverage                `json:"coverage"`
	Workflow     string                   `json:"workflow"`
	Depth        int                      `json:"depth"`
	Languages    map[string]int           `json:"languages"`
	Dialects     []string                 `json:"dialects,omitempty"`
	Layers       *tools.Page[layerRow]    `json:"layers,omitempty"`
	Modules      *tools.Page[*group]      `json:"modules,omitempty"`
	Tables       *tools.Page[tools.Row]   `json:"tables,omitempty"`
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
	return &briefingAnswer{
		Scope: tools.ScopeOf(snapshot), Coverage: coverageOf(g), Workflow: workflow, Depth: all.depth,
		Languages: languagesOf(g), Dialects: data.Dialects(g),
		Layers: tools.List(layerRows(g)).Built(built), Modules: tools.List(modulesOf(g)).Built(built),
		Tables: tools.ListOf(mainTables(g), func(n graph.Ref) tools.Row {
			return tools.Row{ID: g.ID(n), Name: g.Name(n), Comment: tools.Clip(g.Node(n).Comment)}
		}).Minor().InText(mainTableCount).Built(tools.Built(g, graph.KindTable)),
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
		slices.SortStableFunc(nodes, func(a, b graph.Ref) int {
			return cmp.Or(turn[a]-turn[b], inFile[g.FileOf(b)]-inFile[g.FileOf(a)])
		})
		for i, n := range nodes {
			place[n] = i
		}
		all = append(all, nodes...)
	}
	slices.SortStableFunc(all, func(a, b graph.Ref) int { return place[a] - place[b] })
	return all
}

// Print leaves the folders, their dependencies and the entry points to those who ask for one of those lists.
func (a *briefingAnswer) Print(out *term.Printer) {
	if a.Modules == nil && a.Layers == nil && a.Tables == nil {
		a.printDetails(out)
		return
	}
	a.Scope.Print(out, "languages", tools.Tally(a.Languages), "databases", strings.Join(a.Dialects, ", "))
	a.Layers.Print(out, "Layers", func(row layerRow) []term.Cell {
		with := ""
		if len(row.Libraries) > 0 {
			with = "(" + strings.Join(row.Libraries, ", ") + ")"
		}
		return []term.Cell{
			term.Cyan.Of(string(row.Layer)), term.Dim.Of(tools.Count(row.Files, "file")),
			term.Plain.Of(strings.TrimSpace(strings.Join(row.Folders, ", ") + " " + with)),
		}
	})
	a.Modules.Print(out, "Modules", func(module *group) []term.Cell {
		shown := *module
		shown.Declarations = 0
		return shown.cells()
	})
	a.Tables.PrintWith(out, "Tables, the most used first", func(tables []tools.Row) {
		var names []string
		for _, table := range tables {
			names = append(names, table.Label())
		}
		if names != nil {
			out.Table([][]term.Cell{{term.Plain.Of(strings.Join(names, ", "))}})
		}
	})
	a.Coverage.print(out)
	out.Heading("Next")
	out.Advice("`code_context` with a word gives that feature's files. " +
		"`list=entryPoints` and `list=dependencies` give more.")
}

func (a *briefingAnswer) printDetails(out *term.Printer) {
	a.Groups.Print(out, "Groups", (*group).cells)
	a.Dependencies.Print(out, "Dependencies", func(c *connection) []term.Cell {
		return []term.Cell{term.Plain.Of(c.From), term.Plain.Of("→ " + c.To), term.Dim.Of(tools.Tally(c.Types))}
	})
	tools.PrintGrouped(out, "Entry points", a.EntryPoints, func(out *term.Printer, p entryPoint) tools.Line {
		kind := term.Cyan.Of(fact.ParseID(p.ID).Kind)
		name := out.Name(p.ID, tools.Row{ID: p.ID}.Label())
		return tools.Line{Lead: []term.Cell{kind}, Name: name, File: p.File, Number: p.Line}
	})
}

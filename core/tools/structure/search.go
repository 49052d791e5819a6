// Package structure holds the eight tools that say where to work. They answer
// from the structure index, whose coverage nothing calibrates.
package structure

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Search is the tool that finds declarations by name.
func Search() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:      "code_search",
		Command:   "code search",
		Summary:   "Find declarations by part of a name or path",
		Structure: true,
		Description: "Find declarations, files, routes and tables by part of a name or path, best match first. " +
			"Searches names, not file contents.",
		Params: []tools.Param{
			{Name: "query", Type: tools.String, Required: true, Positional: true, Help: "part of a name or path"},
			{Name: "kind", Type: tools.String, Help: "class, method, function, file, endpoint…"},
		},
	}, runSearch)
}

type searchAnswer struct {
	Matches *tools.Page[tools.Row] `json:"matches,omitempty"`
}

var noProof = tools.Limit{
	Kind:    "no-proof",
	Message: "No match is no proof of absence: only the names and paths of indexed declarations were searched.",
	Remedy:  "try a shorter name, or search the files' text",
}

func runSearch(call *tools.Call) (*searchAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g, kind := snapshot.Graph, call.String("kind")
	matches := rank(g, query{text: call.String("query"), kind: kind})
	if len(matches) == 0 {
		limit := noProof
		if kinds := kindsAmong(g, rank(g, query{text: call.String("query")})); len(kinds) > 0 {
			limit.Remedy = "leave `kind` out, or give one that has matches: " + tools.Tally(kinds)
		}
		call.Note(limit)
	}
	return &searchAnswer{declarationPage(g, matches)}, nil
}

func kindsAmong(g *graph.Graph, nodes []graph.Ref) map[string]int {
	kinds := map[string]int{}
	for _, n := range nodes {
		kinds[tools.KindOf(g.Node(n))]++
	}
	return kinds
}

func declarationPage(g *graph.Graph, nodes []graph.Ref) *tools.Page[tools.Row] {
	page := tools.ListOf(nodes, func(n graph.Ref) tools.Row { return tools.DetailedRowOf(g, n) })
	return page.Built(tools.Built(g, graph.KindFile))
}

func (a *searchAnswer) Print(out *term.Printer) {
	tools.PrintGrouped(out, "Matches", a.Matches, declarationLine)
}

// declarationLine has the whole path, since the next step is to open the file.
func declarationLine(out *term.Printer, row tools.Row) tools.Line {
	return tools.Line{
		Lead: []term.Cell{term.Cyan.Of(row.Kind)}, Name: out.Name(row.ID, row.Label()),
		File: row.File, Number: row.Line, Whole: true,
	}
}

// Package impact holds the tools that answer from the graded graph: impact,
// flow, overview and browse, and the rows and limits that other such tools share.
package impact

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// ModeParam is the argument that sets the floor of a walk.
var ModeParam = tools.Param{
	Name: "mode", Type: tools.String, Enum: walk.Modes, Default: "conservative",
	Help: "how weak a grade to follow", Obvious: true,
}

// FloorOf returns the floor that a call's ModeParam sets.
func FloorOf(call *tools.Call) graph.Grade { return walk.Floor(call.String(ModeParam.Name)) }

// A List is a list that answers sort a walk's hits into.
type List string

// The lists.
const (
	Screens    List = "screens"
	Endpoints  List = "endpoints"
	Entries    List = "entries"
	Symbols    List = "symbols" // with the files whose top-level code was reached
	Tests      List = "tests"
	Statements List = "statements"
	Tables     List = "tables"
	Columns    List = "columns"
)

var kindOfList = map[List]graph.Kind{
	Screens: graph.KindScreen, Endpoints: graph.KindEndpoint, Entries: graph.KindEntry, Symbols: graph.KindSymbol,
	Tests: graph.KindSymbol, Statements: graph.KindStatement, Tables: graph.KindTable, Columns: graph.KindColumn,
}

// Holds reports whether a node that the walk reached belongs in the list. Only
// an upward walk sets tests apart.
func (l List) Holds(reach *walk.Reach, n graph.Ref) bool {
	kind := reach.Graph.Kind(n)
	if kind != graph.KindSymbol && kind != graph.KindFile {
		return kind == kindOfList[l]
	}
	if reach.Upward() && reach.Graph.Flags(n).Has(graph.Test) {
		return l == Tests
	}
	return l == Symbols
}

// Page returns rows as this list of an answer about g.
func (l List) Page(g *graph.Graph, rows []tools.Row) *tools.Page[tools.Row] {
	return dress(l, g, tools.List(rows))
}

func dress(l List, g *graph.Graph, page *tools.Page[tools.Row]) *tools.Page[tools.Row] {
	switch l {
	case Symbols, Tests:
		page.Minor()
	case Columns:
		page.Minor().InText(tools.MaxLimit)
	}
	return page.Built(tools.Built(g, kindOfList[l]))
}

// Rows returns the list's rows, starts included, the most telling first.
func (l List) Rows(reach *walk.Reach) []tools.Row {
	var rows []tools.Row
	for _, hit := range l.hits(reach) {
		rows = append(rows, RowOf(reach.Graph, hit))
	}
	return rows
}

// hits puts first what matters most, because a small budget shows only the head of a list.
func (l List) hits(reach *walk.Reach) []walk.Hit {
	var hits []walk.Hit
	for _, hit := range reach.Hits() {
		if l.Holds(reach, hit.Node) {
			hits = append(hits, hit)
		}
	}
	readOnly := func(hit walk.Hit) int { return tools.Last(hit.Access&^walk.Read == 0) }
	aside := func(hit walk.Hit) int {
		g := reach.Graph
		return 2*tools.Last(hit.Access == 0) + tools.Last(g.Flags(hit.Node).Has(graph.Synthetic) || onlyExecutes(g, hit.Node))
	}
	slices.SortFunc(hits, func(a, b walk.Hit) int {
		if l == Symbols || l == Tests {
			return cmp.Or(aside(a)-aside(b), cmp.Compare(b.Grade, a.Grade), a.Depth-b.Depth, cmp.Compare(a.Node, b.Node))
		}
		return cmp.Or(cmp.Compare(b.Grade, a.Grade), readOnly(a)-readOnly(b), cmp.Compare(a.Node, b.Node))
	})
	return hits
}

// onlyExecutes reports a mapper's method, which tells no more than its statement's row.
func onlyExecutes(g *graph.Graph, n graph.Ref) bool {
	out := g.StoredOut(n)
	return len(out) == 1 && out[0].Type == graph.Executes && g.Name(out[0].To) == g.Name(n)
}

// RowOf returns a hit as a row.
func RowOf(g *graph.Graph, hit walk.Hit) tools.Row {
	row := tools.RowOf(g, hit.Node)
	row.Grade, row.Async = hit.Grade.String(), hit.Async
	row.Observed, row.Old, row.Missed = hit.Observed.Seen, hit.Observed.Old, hit.Observed.Missed
	switch g.Kind(hit.Node) {
	case graph.KindSymbol, graph.KindFile:
	case graph.KindStatement, graph.KindTable, graph.KindColumn:
		row.Access = append([]string{}, hit.Access.Names()...)
	default:
		row.Access = hit.Access.Names()
	}
	return row
}

// LowerFloor counts the rows of these lists that each laxer mode would add, by its name.
func LowerFloor(reach *walk.Reach, lists ...List) map[string]int {
	added := map[string]int{}
	for floor := reach.Floor - 1; floor >= graph.Heuristic; floor-- {
		count := 0
		for _, hit := range reach.BelowFloor() {
			if hit.Grade >= floor && slices.ContainsFunc(lists, func(l List) bool { return l.Holds(reach, hit.Node) }) {
				count++
			}
		}
		added[walk.ModeOf(floor)] = count
	}
	return added
}

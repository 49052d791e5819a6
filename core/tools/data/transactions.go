package data

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Transactions is the tool that lists what each transaction spans.
func Transactions() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "transactions", Command: "transactions", Summary: "The tables that each transactional method can touch",
		Description: "Transactional methods, with the tables that each can touch.",
		Params:      []tools.Param{{Name: "query", Type: tools.String, Positional: true, Help: "part of a method's, class's or table's name"}},
	}, runTransactions)
}

type transactionsAnswer struct {
	Methods *tools.Page[methodRow] `json:"methods,omitempty"`
}

type methodRow struct {
	tools.Row
	// Written counts those of the tables that it writes or deletes from.
	Written int            `json:"written"`
	Tables  []touchedTable `json:"tables"`
}

type touchedTable struct {
	ID     string   `json:"id"`
	Grade  string   `json:"grade"`
	Access []string `json:"access"`
}

func runTransactions(call *tools.Call) (*transactionsAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g, query := snapshot.Graph, call.String("query")
	var rows []methodRow
	var listed []graph.Ref
	for _, method := range transactional(g) {
		row := methodRowOf(g, method)
		if tools.ContainsFold(tools.Bare(row.ID), query) || tools.ContainsFold(row.Label(), query) ||
			slices.ContainsFunc(row.Tables, func(t touchedTable) bool { return tools.ContainsFold(tools.Bare(t.ID), query) }) {
			rows, listed = append(rows, row), append(listed, method)
		}
	}
	slices.SortStableFunc(rows, func(a, b methodRow) int { return cmp.Or(b.Written-a.Written, len(b.Tables)-len(a.Tables)) })
	if len(listed) > 0 {
		call.Note(impact.Limits(snapshot, walk.Within(g, listed, graph.SoundSet))...)
	}
	return &transactionsAnswer{tools.List(rows).Built(tools.Built(g, graph.KindSymbol))}, nil
}

func methodRowOf(g *graph.Graph, method graph.Ref) methodRow {
	row := methodRow{Row: tools.RowOf(g, method), Tables: tablesBelow(g, method)}
	for _, table := range row.Tables {
		if slices.ContainsFunc(table.Access, func(access string) bool { return access != "read" }) {
			row.Written++
		}
	}
	return row
}

// transactional leaves out a method without code of its own where one that implements it is listed.
func transactional(g *graph.Graph) []graph.Ref {
	isListed := func(n graph.Ref) bool { return g.Flags(n).Has(graph.Transactional) && !g.Flags(n).Has(graph.Test) }
	return slices.DeleteFunc(tools.Originals(g, graph.KindSymbol), func(n graph.Ref) bool {
		return !isListed(n) || !walk.Callable(g, n) ||
			!hasCode(g, n) && slices.ContainsFunc(walk.Redeclared(g, n), func(other graph.Ref) bool { return other != n && isListed(other) })
	})
}

func hasCode(g *graph.Graph, method graph.Ref) bool {
	return slices.ContainsFunc(g.Out(method), func(e graph.Edge) bool { return e.Type == graph.Calls || e.Type == graph.Executes })
}

// tablesBelow leaves out the services that a method calls over HTTP: their work is no part of its transaction.
func tablesBelow(g *graph.Graph, method graph.Ref) []touchedTable {
	tables := []touchedTable{}
	for _, row := range impact.Tables.Rows(walk.Within(g, []graph.Ref{method}, graph.SoundSet)) {
		tables = append(tables, touchedTable{row.ID, row.Grade, row.Access})
	}
	return tables
}

// mostTablesInBrief keeps one method that reaches a whole database from filling a brief answer.
const mostTablesInBrief = 12

func (a *transactionsAnswer) Print(out *term.Printer) {
	a.Methods.PrintWith(out, "Transactional methods", func(methods []methodRow) {
		for _, method := range methods {
			out.Table([][]term.Cell{{term.Bold.Of(out.Name(method.ID, method.Label())), term.ShortPlace(method.File, method.Line)}})
			var table [][]term.Cell
			shown := method.Tables
			if out.Compact {
				shown = shown[:min(len(shown), mostTablesInBrief)]
			}
			for _, t := range shown {
				name := term.Plain.Of("  " + tools.Bare(t.ID))
				table = append(table, []term.Cell{name, tools.AccessCell(t.Access), tools.GradeCell(t.Grade)})
			}
			out.Table(table)
			if more := len(method.Tables) - len(shown); more > 0 {
				out.Advice("… " + tools.Count(more, "more table") + ": `flow` of the method lists them")
			}
		}
	})
}

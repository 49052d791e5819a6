package data

import (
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
	Tables []touchedTable `json:"tables"`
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
		row := methodRow{tools.RowOf(g, method), tablesBelow(g, method)}
		if tools.ContainsFold(tools.Bare(row.ID), query) || tools.ContainsFold(row.Label(), query) ||
			slices.ContainsFunc(row.Tables, func(t touchedTable) bool { return tools.ContainsFold(tools.Bare(t.ID), query) }) {
			rows, listed = append(rows, row), append(listed, method)
		}
	}
	slices.SortStableFunc(rows, func(a, b methodRow) int { return len(b.Tables) - len(a.Tables) })
	if len(listed) > 0 {
		call.Note(impact.Limits(snapshot, walk.Within(g, listed, graph.SoundSet))...)
	}
	return &transactionsAnswer{tools.List(rows).Built(tools.Built(g, graph.KindSymbol))}, nil
}

func transactional(g *graph.Graph) []graph.Ref {
	return slices.DeleteFunc(tools.Originals(g, graph.KindSymbol), func(n graph.Ref) bool {
		return !g.Flags(n).Has(graph.Transactional) || g.Flags(n).Has(graph.Test) || !walk.Callable(g, n)
	})
}

// tablesBelow leaves out the services that a method calls over HTTP: their work is no part of its transaction.
func tablesBelow(g *graph.Graph, method graph.Ref) []touchedTable {
	tables := []touchedTable{}
	for _, row := range impact.Tables.Rows(walk.Within(g, []graph.Ref{method}, graph.SoundSet)) {
		tables = append(tables, touchedTable{row.ID, row.Grade, row.Access})
	}
	return tables
}

func (a *transactionsAnswer) Print(out *term.Printer) {
	a.Methods.PrintWith(out, "Transactional methods", func(methods []methodRow) {
		for _, method := range methods {
			out.Table([][]term.Cell{{term.Bold.Of(out.Name(method.ID, method.Label())), term.ShortPlace(method.File, method.Line)}})
			var table [][]term.Cell
			for _, t := range method.Tables {
				table = append(table, []term.Cell{term.Plain.Of("  " + tools.Bare(t.ID)), tools.AccessCell(t.Access), tools.GradeCell(t.Grade)})
			}
			out.Table(table)
		}
	})
}

// Package data holds the tools about how data is related and shared: erd,
// coupling and transactions.
package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// ERD is the tool that relates tables.
func ERD() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "erd", Command: "erd", Summary: "Tables related by foreign keys and by the joins that the SQL makes",
		Description: "Tables and their relations, from foreign keys and from the joins that the SQL makes.",
		Params:      []tools.Param{{Name: "table", Type: tools.String, Positional: true, Help: "only this table, its columns and neighbours"}},
	}, runERD)
}

type erdAnswer struct {
	Tables    *tools.Page[tableRow]    `json:"tables,omitempty"`
	Relations *tools.Page[relationRow] `json:"relations,omitempty"`
	// Columns are those of the table that was asked for.
	Columns *tools.Page[impact.Described] `json:"columns,omitempty"`
}

type tableRow struct {
	impact.Described
	PrimaryKey []string `json:"primaryKey,omitempty"`
	Columns    int      `json:"columns"`
	Relations  int      `json:"relations"`
}

type relationRow struct {
	From       string `json:"from"`
	To         string `json:"to"`
	FromColumn string `json:"fromColumn"`
	ToColumn   string `json:"toColumn"`
	// Type is "foreign-key", or "join" for a relation that only the SQL shows.
	Type string `json:"type"`
	// Joins counts the statements that join the two columns, and Statement is one of them.
	Joins     int    `json:"joins,omitempty"`
	Statement string `json:"statement,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
}

// A relation joins two columns. Its edge points at the referenced one.
type relation struct {
	edge     graph.Edge
	from, to graph.Ref // tables
	joinedBy []string  // ids of statements, which may be copies or shared
}

func runERD(call *tools.Call) (*erdAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g, answer := snapshot.Graph, &erdAnswer{}
	relations, tables := relationsOf(g), tools.Originals(g, graph.KindTable)
	degree := map[graph.Ref]int{}
	for _, r := range relations {
		degree[r.from]++
		degree[r.to] += tools.Last(r.to != r.from)
	}
	slices.SortStableFunc(tables, func(a, b graph.Ref) int { return degree[b] - degree[a] })
	if call.Has("table") {
		centre, err := target.Resolve(snapshot, call.String("table"), graph.KindTable)
		if err != nil {
			return nil, err
		}
		relations = slices.DeleteFunc(relations, func(r *relation) bool { return r.from != centre && r.to != centre })
		tables = slices.Insert(slices.DeleteFunc(tables, func(n graph.Ref) bool {
			return n == centre || !slices.ContainsFunc(relations, func(r *relation) bool { return r.from == n || r.to == n })
		}), 0, centre)
		answer.Columns = tools.ListOf(columnsOf(g, centre), func(n graph.Ref) impact.Described { return impact.Describe(g, n) })
	}
	built := tools.Built(g, graph.KindTable)
	answer.Tables = tools.ListOf(tables, func(n graph.Ref) tableRow { return tableRowOf(g, n, degree[n]) }).Built(built)
	answer.Relations = tools.ListOf(relations, func(r *relation) relationRow { return r.row(g) }).Built(built)
	return answer, nil
}

func columnsOf(g *graph.Graph, table graph.Ref) []graph.Ref {
	var columns []graph.Ref
	for _, e := range g.Out(table) {
		if e.Type == graph.Contains {
			columns = append(columns, e.To)
		}
	}
	slices.SortStableFunc(columns, func(a, b graph.Ref) int { return g.Node(a).Span.Line - g.Node(b).Span.Line })
	return columns
}

func tableRowOf(g *graph.Graph, table graph.Ref, relations int) tableRow {
	row := tableRow{Described: impact.Describe(g, table), Relations: relations}
	for _, column := range columnsOf(g, table) {
		row.Columns++
		if g.Flags(column).Has(graph.Primary) {
			row.PrimaryKey = append(row.PrimaryKey, g.Name(column))
		}
	}
	return row
}

// relationsOf merges all that relates one pair of columns, whichever way it is written.
func relationsOf(g *graph.Graph) []*relation {
	byPair := map[[2]graph.Ref]*relation{}
	for column := range g.OfKind(graph.KindColumn) {
		for _, e := range g.Out(column) {
			if e.Type != graph.ForeignKey && e.Type != graph.Joins || e.From == e.To {
				continue
			}
			if e.Type == graph.Joins && g.Flags(e.From).Has(graph.Primary) && !g.Flags(e.To).Has(graph.Primary) {
				e.From, e.To = e.To, e.From
			}
			pair := [2]graph.Ref{min(e.From, e.To), max(e.From, e.To)}
			r := cmp.Or(byPair[pair], &relation{edge: e})
			byPair[pair] = r
			if e.Type == graph.ForeignKey {
				r.edge = e
			} else {
				r.joinedBy = append(r.joinedBy, g.Rule(e))
			}
			r.from, r.to = g.Parent(r.edge.From), g.Parent(r.edge.To)
		}
	}
	relations := slices.SortedFunc(maps.Values(byPair), func(a, b *relation) int {
		return cmp.Or(cmp.Compare(a.edge.From, b.edge.From), cmp.Compare(a.edge.To, b.edge.To))
	})
	return slices.DeleteFunc(relations, func(r *relation) bool {
		return r.from == graph.None || r.to == graph.None || !r.isMade(g)
	})
}

// statements returns the statements that join the two columns, as answers show them.
func (r *relation) statements(g *graph.Graph) []graph.Ref {
	var statements []graph.Ref
	for _, id := range r.joinedBy {
		if n, ok := g.Find(id); ok {
			for _, user := range g.Users(n) {
				statements = append(statements, g.Original(user))
			}
		}
	}
	return statements
}

// isMade is false for a join that only a shared statement makes which nothing runs.
func (r *relation) isMade(g *graph.Graph) bool {
	return r.edge.Type == graph.ForeignKey || slices.ContainsFunc(r.joinedBy, func(id string) bool {
		n, ok := g.Find(id)
		return !ok || len(g.Users(n)) > 0
	})
}

func (r *relation) row(g *graph.Graph) relationRow {
	row := relationRow{
		From: g.ID(r.from), To: g.ID(r.to), FromColumn: g.ID(r.edge.From), ToColumn: g.ID(r.edge.To),
		Type: "join", File: g.Path(r.edge.File), Line: int(r.edge.Line),
	}
	if r.edge.Type == graph.ForeignKey {
		row.Type = "foreign-key"
	}
	if statements := r.statements(g); len(statements) > 0 {
		row.Statement = g.ID(statements[0])
		slices.Sort(statements)
		row.Joins = len(slices.Compact(statements))
	}
	return row
}

func (a *erdAnswer) Print(out *term.Printer) {
	a.Columns.Print(out, "Columns", impact.Described.Cells)
	a.Relations.Print(out, "Relations", func(r relationRow) []term.Cell {
		var evidence []string
		if r.Type == "foreign-key" {
			evidence = append(evidence, "foreign key")
		}
		if r.Joins > 0 {
			evidence = append(evidence, tools.Count(r.Joins, "join"))
		}
		return []term.Cell{
			term.Plain.Of(tools.Bare(r.FromColumn)), term.Plain.Of("→ " + tools.Bare(r.ToColumn)),
			term.Cyan.Of(strings.Join(evidence, ", ")), term.ShortPlace(r.File, r.Line),
		}
	})
	a.Tables.Print(out, "Tables", func(t tableRow) []term.Cell {
		cells := t.Cells()
		return slices.Insert(cells, 1, term.Dim.Of(tools.Count(t.Columns, "column")), term.Dim.Of(tools.Count(t.Relations, "relation")))
	})
}

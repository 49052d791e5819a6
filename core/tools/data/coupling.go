package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Coupling is the tool that finds the endpoints that share data.
func Coupling() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "coupling", Command: "coupling", Summary: "Which groups of endpoints write the columns that others read",
		Description: "Pairs of endpoint groups where one writes columns that the other reads.",
		Params:      []tools.Param{impact.ModeParam},
	}, runCoupling)
}

type couplingAnswer struct {
	Mode   string               `json:"mode"`
	Groups int                  `json:"groups"`
	Pairs  *tools.Page[pairRow] `json:"pairs,omitempty"`
}

type pairRow struct {
	Writer string `json:"writer"`
	Reader string `json:"reader"`
	// Grade is that of the surest shared column.
	Grade string `json:"grade"`
	// Count is the number of shared columns, Tables splits it by table, and Examples are the first few.
	Count    int            `json:"count"`
	Tables   map[string]int `json:"tables"`
	Examples []string       `json:"examples"`
}

// A use is one group's way to a column.
type use struct {
	group string
	grade graph.Grade
}

type pair struct {
	writer, reader string
	grade          graph.Grade
	columns        []graph.Ref
}

func runCoupling(call *tools.Call) (*couplingAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g, floor := snapshot.Graph, impact.FloorOf(call)
	groups := endpointGroups(g)
	writers, readers := map[graph.Ref][]use{}, map[graph.Ref][]use{}
	for name, endpoints := range groups {
		reach := walk.Down(g, endpoints, floor)
		for column, grade := range columnsTouched(reach, graph.Writes) {
			writers[column] = append(writers[column], use{name, grade})
		}
		for column, grade := range columnsTouched(reach, graph.Reads) {
			readers[column] = append(readers[column], use{name, grade})
		}
	}
	call.Note(impact.Limits(snapshot, walk.Down(g, tools.Originals(g, graph.KindEndpoint), floor))...)
	page := tools.ListOf(pairsOf(writers, readers), func(p *pair) pairRow { return p.row(g) })
	return &couplingAnswer{walk.ModeOf(floor), len(groups), page.Built(len(groups) > 0 && tools.Built(g, graph.KindColumn))}, nil
}

// columnsTouched grades each column by the best path that ends in an edge of one type.
func columnsTouched(reach *walk.Reach, how graph.EdgeType) map[graph.Ref]graph.Grade {
	grades := reach.Touched(how)
	maps.DeleteFunc(grades, func(n graph.Ref, _ graph.Grade) bool { return reach.Graph.Kind(n) != graph.KindColumn })
	return grades
}

func pairsOf(writers, readers map[graph.Ref][]use) []*pair {
	pairs := map[[2]string]*pair{}
	for _, column := range slices.Sorted(maps.Keys(writers)) {
		for _, w := range writers[column] {
			for _, r := range readers[column] {
				if w.group == r.group {
					continue
				}
				key := [2]string{w.group, r.group}
				if pairs[key] == nil {
					pairs[key] = &pair{writer: w.group, reader: r.group}
				}
				p := pairs[key]
				p.grade, p.columns = max(p.grade, min(w.grade, r.grade)), append(p.columns, column)
			}
		}
	}
	return slices.SortedFunc(maps.Values(pairs), func(a, b *pair) int {
		return cmp.Or(len(b.columns)-len(a.columns), cmp.Compare(a.writer, b.writer), cmp.Compare(a.reader, b.reader))
	})
}

func (p *pair) row(g *graph.Graph) pairRow {
	const examples = 3
	row := pairRow{Writer: p.writer, Reader: p.reader, Grade: p.grade.String(), Count: len(p.columns), Tables: map[string]int{}}
	for i, column := range p.columns {
		if table := g.Parent(column); table != graph.None {
			row.Tables[g.ID(table)]++
		}
		if i < examples {
			row.Examples = append(row.Examples, g.ID(column))
		}
	}
	return row
}

func (a *couplingAnswer) Print(out *term.Printer) {
	const shown = 72
	a.Pairs.Print(out, "Writer → reader", func(p pairRow) []term.Cell {
		return []term.Cell{
			tools.GradeCell(p.Grade), term.Plain.Of(p.Writer), term.Plain.Of("→ " + p.Reader), term.Plain.Of(tools.Count(p.Count, "column")),
			term.Dim.Of(tools.ClipTo(strings.ReplaceAll(tools.Tally(p.Tables), "table:", ""), shown)),
		}
	})
}

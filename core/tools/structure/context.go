package structure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Context is the tool that finds declarations with what is next to them.
func Context() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:      "code_context",
		Command:   "code context",
		Summary:   "Find declarations with their callers, callees and members",
		Structure: true,
		Description: "The declarations that best match a name or a few keywords, each with its nearest callers, " +
			"callees, supertypes and members. Start a task here.",
		Params: []tools.Param{
			{Name: "query", Type: tools.String, Required: true, Positional: true, Help: "a name or a few keywords"},
		},
	}, runContext)
}

type contextAnswer struct {
	Matches *tools.Page[contextRow] `json:"matches,omitempty"`
}

type contextRow struct {
	tools.Row
	Relationships neighbours `json:"relationships"`
}

// neighbours is the head of a list; code_trace pages the whole of it.
type neighbours struct {
	Rows []neighbour `json:"rows"`
	tools.Extent
}

type neighbour struct {
	Direction string `json:"direction"`
	Type      string `json:"type"`
	ID        string `json:"id"`
	evidence

	label string
}

const maxNeighbours = 8

func runContext(call *tools.Call) (*contextAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	matches := rank(g, query{text: call.String("query")})
	if len(matches) == 0 {
		matches = rank(g, query{text: call.String("query"), loose: true})
	}
	if len(matches) == 0 {
		call.Note(noProof)
	}
	most := min(call.Int("limit"), maxNeighbours)
	page := tools.ListOf(
		matches,
		func(n graph.Ref) contextRow { return contextRow{tools.DetailedRowOf(g, n), neighboursOf(g, n, most)} },
	)
	return &contextAnswer{page.Built(tools.Built(g, graph.KindFile))}, nil
}

// neighboursOf takes from each direction and type in turn, so that a few rows show every side of n.
func neighboursOf(g *graph.Graph, n graph.Ref, most int) neighbours {
	type ranked struct {
		relation
		turn int
	}
	var all []ranked
	for _, direction := range []string{inbound, outbound} {
		turns := map[graph.EdgeType]int{}
		relations := relationsOf(
			g,
			n,
			direction,
			func(t graph.EdgeType) bool { return t != graph.Contains || direction == outbound },
		)
		slices.SortStableFunc(relations, func(a, b relation) int { return lesser(g, a.other()) - lesser(g, b.other()) })
		for _, r := range relations {
			all = append(all, ranked{r, turns[r.Type]})
			turns[r.Type]++
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return a.turn - b.turn })
	head := all[:min(len(all), most)]
	slices.SortStableFunc(head, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.direction, b.direction), cmp.Compare(a.Type, b.Type))
	})
	found := neighbours{Rows: []neighbour{}, Extent: tools.Extent{Total: len(all), Omitted: len(all) - len(head)}}
	if len(all) == 0 {
		found.Empty = "none"
	}
	for _, r := range head {
		row := neighbour{
			r.direction,
			r.Type.String(),
			g.ID(r.other()),
			r.evidence(g),
			tools.RowOf(g, r.other()).Label(),
		}
		if row.File == g.Path(n) {
			row.File = ""
		}
		found.Rows = append(found.Rows, row)
	}
	return found
}

func (a *contextAnswer) Print(out *term.Printer) {
	a.Matches.PrintWith(out, "Matches", func(matches []contextRow) {
		for _, m := range matches {
			out.Heading(m.OverloadLabel(), term.Cyan.Of(m.Kind), term.Place(m.File, m.Line))
			var table [][]term.Cell
			for _, n := range m.Relationships.Rows {
				table = append(
					table,
					[]term.Cell{
						term.Dim.Of(arrow(n.Direction) + n.Type),
						term.Plain.Of(n.label),
						n.cell(),
						term.Place(cmp.Or(n.File, m.File), n.Line),
					},
				)
			}
			out.Table(table)
			if m.Relationships.Omitted > 0 {
				out.Advice(fmt.Sprintf("… %d more", m.Relationships.Omitted))
			}
		}
	})
}

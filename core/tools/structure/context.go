package structure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Context is the tool that finds declarations with what is next to them.
func Context() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:      "code_context",
		Command:   "code context",
		Summary:   "Find a feature's files from table to screen, or a declaration with its neighbours",
		Structure: true,
		Description: "Start a task here. For a few words: the feature's table, entity, mapper, service, " +
			"controller and screens, and the best declarations with their neighbours.",
		Params: []tools.Param{
			{Name: "query", Type: tools.String, Required: true, Positional: true, Help: "a name or a few keywords"},
		},
	}, runContext)
}

type contextAnswer struct {
	Slice   *tools.Page[sliceRow]   `json:"slice,omitempty"`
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
	matches := rank(g, query{text: call.String("query"), typesFirst: true})
	if len(matches) == 0 {
		matches = rank(g, query{text: call.String("query"), loose: true})
	}
	slice := sliceOf(snapshot, call.String("query"))
	if len(matches)+len(slice) == 0 {
		call.Note(noProof)
	}
	most := min(call.Int("limit"), maxNeighbours)
	page := tools.ListOf(matches, func(n graph.Ref) contextRow {
		return contextRow{tools.DetailedRowOf(g, n), neighboursOf(g, n, most)}
	})
	if len(slice) >= len(sliceLayers) {
		const bestFew = 3
		page.Minor().InText(bestFew)
	}
	built := tools.Built(g, graph.KindFile)
	answer := &contextAnswer{tools.List(slice).Built(built), page.Built(built)}
	if call.Int("offset") > 0 && !call.Has("list") {
		answer.Slice = nil // it is the matches that go on
	}
	return answer, nil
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
		isShown := func(t graph.EdgeType) bool { return t != graph.Contains || direction == outbound }
		relations := relationsOf(g, n, direction, isShown)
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
			Direction: r.direction, Type: r.Type.String(), ID: g.ID(r.other()),
			evidence: r.evidence(g), label: tools.RowOf(g, r.other()).Label(),
		}
		if row.File == g.Path(n) {
			row.File = ""
		}
		found.Rows = append(found.Rows, row)
	}
	return found
}

func (a *contextAnswer) Print(out *term.Printer) {
	if a.Slice != nil && a.Slice.Total > 0 {
		a.Slice.Print(out, "Slice", func(row sliceRow) []term.Cell { return row.cells(out) })
	}
	a.Matches.PrintWith(out, "Matches", func(matches []contextRow) {
		for _, m := range matches {
			out.Heading(out.Name(m.ID, m.Label()), term.Cyan.Of(m.Kind), term.Place(m.File, m.Line))
			m.Relationships.print(out)
		}
	})
}

// cells names code by its path alone, which is what the reader needs to open it.
func (r sliceRow) cells(out *term.Printer) []term.Cell {
	const commentBytes = 60
	what := term.Plain.Of(r.File)
	if kind := fact.ParseID(r.ID).Kind; kind == graph.KindTable.String() || kind == graph.KindScreen.String() {
		what = term.Plain.Of(out.Name(r.ID, r.Label()))
	}
	return []term.Cell{term.Cyan.Of(r.Layer), what, term.Dim.Of(tools.ClipTo(r.Comment, commentBytes))}
}

func (n neighbour) isLike(other neighbour) bool {
	return n.Direction == other.Direction && n.Type == other.Type && n.Grade == other.Grade
}

// print gives each direction and type one line.
func (all neighbours) print(out *term.Printer) {
	var table [][]term.Cell
	for i, n := range all.Rows {
		name := out.Name(n.ID, n.label)
		if i > 0 && n.isLike(all.Rows[i-1]) {
			table[len(table)-1][2].Text += ", " + name
		} else {
			table = append(table, []term.Cell{term.Dim.Of(arrow(n.Direction) + n.Type), n.cell(), term.Plain.Of(name)})
		}
	}
	out.Table(table)
	if all.Omitted > 0 {
		out.Advice(fmt.Sprintf("… %d more", all.Omitted))
	}
}

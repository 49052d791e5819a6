package structure

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// The directions in which relationships are followed.
const (
	inbound  = "inbound"
	outbound = "outbound"
)

// A relation is the first of the edges of one type between two declarations.
type relation struct {
	graph.Edge
	direction string
	sites     int
	// passed marks a reference made from a graded edge. One that a lane recorded as such says more.
	passed bool
}

// other returns the end that the relation leads to.
func (r relation) other() graph.Ref {
	if r.direction == inbound {
		return r.From
	}
	return r.To
}

// shown returns an edge as structure tools show it: between originals, and
// with a function that is handed over as a reference, never as a call.
func shown(g *graph.Graph, e graph.Edge) graph.Edge {
	e.From, e.To = g.Original(e.From), g.Original(e.To)
	if e.Type == graph.Passes {
		e.Type, e.Grade = graph.ReferencesCallback, graph.Ungraded
	}
	return e
}

// relationsOf returns the relationships of n and its copies in one direction, ordered by their other end.
func relationsOf(g *graph.Graph, n graph.Ref, direction string, wanted func(graph.EdgeType) bool) []relation {
	var all []relation
	for _, same := range append([]graph.Ref{n}, g.Copies(n)...) {
		edges := slices.Values(g.Out(same))
		if direction == inbound {
			edges = g.In(same)
		}
		for e := range edges {
			if r := (relation{shown(g, e), direction, 1, e.Type == graph.Passes}); wanted(r.Type) {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b relation) int {
		return cmp.Or(
			cmp.Compare(a.other(), b.other()),
			cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Line, b.Line),
			tools.Last(a.passed)-tools.Last(b.passed),
		)
	})
	return merged(all)
}

func merged(sorted []relation) []relation {
	var relations []relation
	var line int32
	for _, r := range sorted {
		var last *relation
		if len(relations) > 0 && relations[len(relations)-1].other() == r.other() {
			last = &relations[len(relations)-1]
		}
		switch {
		case last != nil && last.Type == r.Type:
			last.sites += tools.Last(r.Line != line)
			last.Grade = max(last.Grade, r.Grade)
		case last != nil && last.Type == graph.Calls && r.Type == graph.Dispatches:
			// The dispatch leads to a copy of what is called.
		default:
			relations = append(relations, r)
		}
		line = r.Line
	}
	return relations
}

// evidence is why, and where, a relation exists.
type evidence struct {
	Grade      string `json:"grade,omitempty"`
	Resolution string `json:"resolution,omitempty"`
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"`
	// Sites counts the lines with such an edge, where there are several.
	Sites int `json:"sites,omitempty"`
}

func (r relation) evidence(g *graph.Graph) evidence {
	e := evidence{Grade: r.Grade.String(), File: g.Path(r.File), Line: int(r.Line)}
	if r.Type == graph.ReferencesCall || r.Type == graph.ReferencesCallback {
		e.Resolution = g.Rule(r.Edge)
	}
	if r.sites > 1 {
		e.Sites = r.sites
	}
	return e
}

func (e evidence) cell() term.Cell {
	if e.Grade != "" {
		return tools.GradeCell(e.Grade)
	}
	return term.Dim.Of(e.Resolution)
}

func arrow(direction string) string {
	if direction == inbound {
		return "← "
	}
	return "→ "
}

package graph

import (
	"cmp"
	"iter"
	"slices"
)

// A shared node says once what many nodes have in common: every implementation of
// a method, or all that loading an entity reads. It keeps the number of stored edges
// proportional to the source, and no answer shows it.
//
// Out and In therefore replace each path through shared nodes with one edge between
// its ends, and the listings of nodes leave shared nodes out. Code that visits much
// of the graph should use StoredOut and StoredIn, and join only the paths it shows.

// IsShared reports whether n is a shared node.
func (g *Graph) IsShared(n Ref) bool { return g.nodes[n].flags.Has(Shared) }

// Out returns the edges that leave n, ordered by To, with shared nodes stepped over.
func (g *Graph) Out(n Ref) []Edge { return g.StepOver(g.StoredOut(n), g.StoredOut) }

// In yields the edges that arrive at n, ordered by From, with shared nodes stepped over.
func (g *Graph) In(n Ref) iter.Seq[Edge] {
	for e := range g.StoredIn(n) {
		if g.IsShared(e.From) {
			return slices.Values(g.joinedIn(n))
		}
	}
	return g.StoredIn(n)
}

// StepOver takes edges that leave one node, and continues those that end at a
// shared node along the edges that out gives, until they end at another kind.
func (g *Graph) StepOver(edges []Edge, out func(Ref) []Edge) []Edge {
	if !slices.ContainsFunc(edges, func(e Edge) bool { return g.IsShared(e.To) }) {
		return edges
	}
	type site struct {
		to, file Ref
		line     int32
		edgeType EdgeType
	}
	var joined []Edge
	best := map[site]Grade{}
	for queue := slices.Clone(edges); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if !g.IsShared(e.To) {
			joined = append(joined, e)
			continue
		}
		at := site{e.To, e.File, e.Line, e.Type}
		if e.Grade <= best[at] {
			continue
		}
		best[at] = e.Grade
		for _, next := range out(e.To) {
			if next.Type.Graded() {
				queue = append(queue, g.Join(e, next))
			}
		}
	}
	return surestOfEachSite(joined)
}

func (g *Graph) joinedIn(n Ref) []Edge {
	type source struct {
		from     Ref
		edgeType EdgeType
		flags    Flags
	}
	var joined []Edge
	best := map[source]Grade{}
	for queue := slices.Collect(g.StoredIn(n)); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if !g.IsShared(e.From) {
			joined = append(joined, e)
			continue
		}
		at := source{e.From, e.Type, e.Flags}
		if e.Grade <= best[at] {
			continue
		}
		best[at] = e.Grade
		for before := range g.StoredIn(e.From) {
			if before.Type.Graded() {
				queue = append(queue, g.Join(before, e))
			}
		}
	}
	return surestOfEachSite(joined)
}

// Join returns the edge that stands for two that meet at a shared node. It has the
// place of the first, the weaker grade, and the second's rule if that has one. Running
// a shared statement is doing what it does; a call keeps its own type.
func (g *Graph) Join(first, second Edge) Edge {
	joined := first
	joined.To, joined.Grade, joined.Flags = second.To, min(first.Grade, second.Grade), first.Flags|second.Flags
	joined.rule = cmp.Or(second.rule, first.rule)
	if first.Type == Executes {
		joined.Type = second.Type
	}
	if from := &g.nodes[first.From]; from.kind == KindStatement && first.Line == 0 {
		joined.File, joined.Line = from.file, from.span.line
	}
	return joined
}

// surestOfEachSite sorts edges as the graph does, and drops those that repeat a surer one.
func surestOfEachSite(edges []Edge) []Edge {
	slices.SortStableFunc(edges, func(x, y Edge) int {
		if x.From != y.From || x.To != y.To {
			return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To))
		}
		return cmp.Or(cmp.Compare(x.Type, y.Type), cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line),
			cmp.Compare(y.Grade, x.Grade), cmp.Compare(x.Flags, y.Flags))
	})
	return slices.CompactFunc(edges, func(x, y Edge) bool { return x.From == y.From && sameSite(x, y) })
}

// Users returns the nodes that a shared node stands in for, in order, and any other node itself.
func (g *Graph) Users(n Ref) []Ref {
	if !g.IsShared(n) {
		return []Ref{n}
	}
	var users []Ref
	for e := range g.In(n) {
		users = append(users, e.From)
	}
	return slices.Compact(users)
}

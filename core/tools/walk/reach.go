package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/values"
)

// A Reach is the result of one walk, with copies folded into their originals.
type Reach struct {
	Graph *graph.Graph
	Floor graph.Grade

	up     bool
	local  bool
	around bool
	access Access
	// narrow is nil for a walk of the edges alone.
	narrow    *narrowing
	lineage   *values.Lineage
	isByValue bool
	// traced are the links that traces add to the graph's, and tracedAt those that lead on from each node.
	traced   []tracedLink
	tracedAt map[graph.Ref][]graph.Edge
	evidence *evidence.Set

	starts []graph.Ref
	visits map[graph.Ref]*visit
	seeds  []graph.Ref
	queue  [graph.Exact + 1][][]graph.Ref // by grade, then depth
	order  []graph.Ref                    // as settled, so best first
	steps  []graph.Edge                   // those that the floor admits

	hits    []Hit
	index   map[graph.Ref]int
	floorAt int
}

// A Hit is a node that a walk reached.
type Hit struct {
	Node graph.Ref
	// Grade is that of its best path, and Depth that path's length.
	Grade graph.Grade
	Depth int
	// Access is what is done to a table or column, or else what the node leads to.
	Access Access
	Start  bool
	// Async says that every path within the floor goes through a queue or a scheduled task.
	Async    bool
	Observed Observed

	best graph.Ref // the node or copy at the end of the best path
}

// Upward reports whether the walk went against the edges.
func (r *Reach) Upward() bool { return r.up }

// Hits returns what the floor admits, starts included: best grade first, then nearest first.
func (r *Reach) Hits() []Hit { return r.hits[:r.floorAt] }

// BelowFloor returns what only a lower floor would add.
func (r *Reach) BelowFloor() []Hit { return r.hits[r.floorAt:] }

// Hit returns how an original node was reached, even if below the floor.
func (r *Reach) Hit(n graph.Ref) (Hit, bool) {
	if i, ok := r.index[n]; ok {
		return r.hits[i], true
	}
	return Hit{}, false
}

// Admits reports whether n, or any copy of its original, was reached within the floor.
func (r *Reach) Admits(n graph.Ref) bool {
	if r.Graph.IsShared(n) {
		return r.visits[n] != nil && r.visits[n].grade >= r.Floor
	}
	i, ok := r.index[r.Graph.Original(n)]
	return ok && i < r.floorAt
}

// Visited returns all that the floor admits, with copies and shared nodes as they are.
func (r *Reach) Visited() []graph.Ref {
	if i := slices.IndexFunc(r.order, func(n graph.Ref) bool { return r.visits[n].grade < r.Floor }); i >= 0 {
		return r.order[:i]
	}
	return r.order
}

// Edges returns the edges that the floor admits, between originals. Several may join one pair.
func (r *Reach) Edges() []graph.Edge { return r.folded(r.stepsOverShared()) }

// Touched grades the tables and columns by the best path of a downward walk that ends in an edge of one type.
func (r *Reach) Touched(how graph.EdgeType) map[graph.Ref]graph.Grade {
	grades := map[graph.Ref]graph.Grade{}
	for _, e := range r.steps {
		if e.Type == how {
			grades[e.To] = max(grades[e.To], min(r.visits[e.From].grade, e.Grade))
		}
	}
	return grades
}

// Path returns a hit's best path between originals, in the order of execution.
func (r *Reach) Path(hit Hit) []graph.Edge {
	var path []graph.Edge
	for v := r.visits[hit.best]; v.before != graph.None; v = r.visits[v.before] {
		path = append(path, v.via)
	}
	if !r.up {
		slices.Reverse(path)
	}
	return r.folded(joinedAtShared(r.Graph, path))
}

func (r *Reach) folded(edges []graph.Edge) []graph.Edge {
	folded := make([]graph.Edge, 0, len(edges))
	for _, e := range edges {
		if e.From, e.To = r.Graph.Original(e.From), r.Graph.Original(e.To); e.From != e.To {
			folded = append(folded, e)
		}
	}
	return folded
}

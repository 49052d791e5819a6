package lineage

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/values"
)

// limits has the ends that were not followed, and what keeps the graph itself from seeing all the code around the value.
func (q *question) limits(floor graph.Grade) []tools.Limit {
	limits := impact.ValueLimits(q.g, q.Lineage)
	starts := []graph.Ref{q.target}
	if q.g.Kind(q.target) != graph.KindColumn {
		for _, f := range q.sorted(values.InColumn) {
			starts = append(starts, f.Node)
		}
	}
	return append(limits, impact.Limits(q.snapshot, walk.Up(q.g, starts, floor, walk.AnyAccess))...)
}

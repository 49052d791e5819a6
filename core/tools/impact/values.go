package impact

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const unfollowedValue = "unfollowed-value"

// ValueLimits says where values may go on unseen.
func ValueLimits(g *graph.Graph, lineage *values.Lineage) (limits []tools.Limit) {
	ends := tools.Limit{Kind: unfollowedValue, Remedy: "read those places; `lineage` lists them all as `unfollowed`"}
	silent := tools.Limit{Kind: unfollowedValue, Remedy: "`impact` lists the code above them"}
	count := func(limit *tools.Limit, n graph.Ref, line int, what string) {
		if limit.Count++; len(limit.Examples) < maxExamples {
			limit.Examples = append(limit.Examples, tools.Example(g.Path(n), line, what))
		}
	}
	if lineage.Capped != nil {
		limits = append(limits, tools.Limit{Kind: string(fact.GapCap), Message: "The search stopped at " + lineage.Capped.String() + "."})
	}
	for _, f := range lineage.Findings {
		if f.Kind == values.Unfollowed && f.Node != graph.None {
			count(&ends, f.Node, int(f.Line), f.Name)
		}
	}
	for _, n := range lineage.Silent {
		count(&silent, n, g.Node(n).Span.Line, tools.RowOf(g, n).Label())
	}
	ends.Message = "The value passes " + tools.Count(ends.Count, "place") + " that could not be followed."
	silent.Message = "Nothing says where the value goes from " + tools.Count(silent.Count, "statement") + "."
	for _, limit := range []tools.Limit{silent, ends} {
		if limit.Count > 0 {
			limits = append(limits, limit)
		}
	}
	return limits
}

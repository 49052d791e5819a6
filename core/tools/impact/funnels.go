package impact

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// rankFunnelsLast moves to the end the hits that many share one function with, and returns its id for each.
func (q *question) rankFunnelsLast(list List, hits []walk.Hit) map[graph.Ref]string {
	if isAbove := list == Endpoints || list == Screens; isAbove != q.reach.Upward() || list == Symbols {
		return nil
	}
	through := map[graph.Ref]string{}
	for _, funnel := range q.reach.Funnels(kindOfList[list]) {
		// That all callers of a function come through its one caller is no news.
		if len(funnel.Rows) >= len(hits) && !funnel.Dispatches && !isData(q.g, q.target) {
			continue
		}
		if list != Columns && list != Statements {
			q.funnels = append(q.funnels, funnel)
		}
		for _, n := range funnel.Rows {
			through[n] = q.g.ID(q.g.Original(funnel.Node))
		}
	}
	slices.SortStableFunc(hits, func(a, b walk.Hit) int {
		return tools.Last(through[a.Node] != "") - tools.Last(through[b.Node] != "")
	})
	return through
}

// funnelLimits names the functions behind the rows that were ranked last.
func (q *question) funnelLimits() (limits []tools.Limit) {
	shared := tools.Limit{
		Kind: "shared-helper", Message: "Many rows come only through one shared function, and are listed last.",
	}
	bus := tools.Limit{
		Kind:    "unresolved-dispatch",
		Message: "Many rows come only through one call that chooses its handler at run time, and are listed last.",
		Remedy:  "few of them may really get there; `explain` a row to see how it chooses",
	}
	for _, funnel := range q.funnels {
		limit, row := &shared, tools.RowOf(q.g, funnel.Node)
		if funnel.Dispatches {
			limit = &bus
		}
		if limit.Count += len(funnel.Rows); len(limit.Examples) < maxExamples {
			what := row.Label() + ", " + tools.Count(len(funnel.Rows), q.g.Kind(funnel.Rows[0]).String())
			limit.Examples = append(limit.Examples, tools.Example(row.File, row.Line, what))
		}
	}
	return slices.DeleteFunc([]tools.Limit{bus, shared}, func(limit tools.Limit) bool { return limit.Count == 0 })
}

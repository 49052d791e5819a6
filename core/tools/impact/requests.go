package impact

import (
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// unsent reports the request of a wrapper that takes its URL as a parameter, and that nothing calls.
func unsent(g *graph.Graph, wrapper graph.Ref, gap graph.Gap) bool {
	if gap.Kind != fact.GapRequest || !strings.HasSuffix(gap.Name, fact.CallersURL) {
		return false
	}
	for e := range g.In(wrapper) {
		if e.Walked() {
			return false
		}
	}
	return true
}

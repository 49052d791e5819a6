package impact

import (
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// unmappedField warns when a field leads to no data although a column is named
// like it. A name is no proof, so this is a limit and not an edge.
func unmappedField(reach *walk.Reach, field graph.Ref) []tools.Limit {
	g, owner := reach.Graph, reach.Graph.Parent(field)
	if g.Node(field).Subkind != "field" || owner == graph.None {
		return nil
	}
	for _, hit := range reach.Hits() {
		if isData(g, hit.Node) || g.Kind(hit.Node) == graph.KindStatement {
			return nil
		}
	}
	squash := func(n graph.Ref) string { return strings.ToLower(strings.ReplaceAll(g.Name(n), "_", "")) }
	name, class, best := squash(field), squash(owner), graph.None
	for column := range g.OfKind(graph.KindColumn) {
		if table := g.Parent(column); table != graph.None && squash(column) == name && strings.Contains(squash(table), class) {
			if best == graph.None || len(g.ID(column)) < len(g.ID(best)) {
				best = column
			}
		}
	}
	if best == graph.None {
		return nil
	}
	return []tools.Limit{{
		Kind: "unmapped-field", Message: "No mapping ties this field to a column, so SQL that fills it is not listed.",
		Remedy: "a column is named like it: see `impact` " + g.ID(best),
	}}
}

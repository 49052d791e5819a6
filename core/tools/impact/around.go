package impact

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

const aroundTitle = "Around"

// AroundRows returns a row for each filter or aspect that a walk met. Those that lead to data come first, and then
// those that run with the most endpoints.
func AroundRows(reach *walk.Reach) []tools.Row {
	arounds := reach.Arounds()
	slices.SortFunc(arounds, func(a, b walk.Around) int {
		return cmp.Or(
			tools.Last(a.Access == 0)-tools.Last(b.Access == 0),
			b.Endpoints-a.Endpoints,
			cmp.Compare(a.Node, b.Node),
		)
	})
	var found []tools.Row
	for _, around := range arounds {
		row := RowOf(reach.Graph, around.Hit)
		row.Kind, row.Access, row.Endpoints = around.Kind, around.Access.Names(), &around.Endpoints
		found = append(found, row)
	}
	return found
}

// AroundPage returns the list "around". Most answers have no such rows, and leave it out unless it is asked for.
func AroundPage[T any](call *tools.Call, found []T) *tools.Page[T] {
	if len(found) == 0 && call.String("list") != "around" {
		return nil
	}
	return tools.List(found)
}

package impact

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// keepUnused keeps the tables and columns that no statement names, or the endpoints that no client calls.
// Even a guess counts as a use, since the list invites a deletion.
func keepUnused(call *tools.Call, snapshot *project.Snapshot, kind graph.Kind, nodes []graph.Ref) ([]graph.Ref, error) {
	g := snapshot.Graph
	if kind != graph.KindTable && kind != graph.KindColumn && kind != graph.KindEndpoint {
		return nil, tools.Errorf(tools.BadArgument, "`unused` applies to tables, columns and endpoints")
	}
	nodes = slices.DeleteFunc(nodes, func(n graph.Ref) bool { return isUsed(g, n) })
	if len(nodes) == 0 {
		return nil, nil
	}
	if kind == graph.KindEndpoint {
		call.Note(hiddenClients(snapshot)...)
		return nodes, nil
	}
	whole := tools.Limit{
		Kind: "implicit-use", Remedy: "`lineage` tells whether the value is used",
		Message: "Some are still loaded or stored with their whole row, or held by a key.",
	}
	touches := func(e graph.Edge) bool { return e.Type.Graded() || e.Type == graph.ForeignKey }
	for _, n := range nodes {
		if hasEdge(g, n, touches) {
			whole.Count++
		}
	}
	if whole.Count > 0 {
		call.Note(whole)
	}
	call.Note(tools.Limit{Kind: "no-proof", Message: "Other programs, reports and people may use the same database."})
	call.Note(Limits(snapshot, walk.Up(g, nodes, graph.SoundSet, walk.AnyAccess))...)
	return nodes, nil
}

func isUsed(g *graph.Graph, n graph.Ref) bool {
	return hasEdge(g, n, func(e graph.Edge) bool {
		isTestRequest := e.Type == graph.Requests && g.Flags(e.From).Has(graph.Test)
		return e.Type.Graded() && !e.Flags.Has(graph.Implicit) && !isTestRequest
	})
}

func hasEdge(g *graph.Graph, n graph.Ref, counts func(graph.Edge) bool) bool {
	for e := range g.StoredIn(n) {
		if counts(e) {
			return true
		}
	}
	return false
}

func hiddenClients(snapshot *project.Snapshot) []tools.Limit {
	var tally gapTally
	for from, gap := range snapshot.Graph.Gaps() {
		isUnmatched := gap.Kind == fact.GapRequest && !unsent(snapshot.Graph, from, gap)
		if isUnmatched || gap.Kind == fact.GapTechnology && !gap.Data {
			tally.add(gap)
		}
	}
	outside := tools.Limit{
		Kind: "no-proof", Message: "Clients outside the project, links and webhooks may call these.",
		Remedy: "add a client's repository with cascade analyze --extra-root",
	}
	return slices.Concat([]tools.Limit{outside}, tally.limits(), scopeLimits(snapshot.Scope))
}

package impact

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// EvidenceFor returns what traces have shown of a project, and notes in the answer if that cannot be read.
func EvidenceFor(call *tools.Call, snapshot *project.Snapshot) *evidence.Set {
	seen := evidence.Of(snapshot.Graph, snapshot.Root)
	if seen.Err != nil {
		call.Note(tools.Limit{
			Kind: "unread-observations", Message: "What traces showed is left out.", Examples: []string{seen.Err.Error()},
			Remedy: "restore that file, or drop it with `cascade observe --forget`",
		})
	}
	return seen
}

// observedLimits names the ends of observed links that are no nodes, and so can be no rows.
func observedLimits(reach *walk.Reach) []tools.Limit {
	seen := reach.Evidence()
	if seen == nil {
		return nil
	}
	outside := map[string]bool{}
	for _, hit := range reach.Hits() {
		for _, s := range reach.SightingsAt(seen, hit.Node) {
			name := tools.Bare(reach.FarEnd(s))
			if _, found := reach.Graph.Find(reach.FarEnd(s)); found {
				continue
			}
			if seen.IsOld(s.Source) {
				name += " (old)"
			}
			outside[name] = true
		}
	}
	if len(outside) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(outside))
	return []tools.Limit{{
		Kind: "observed-outside", Count: len(names), Examples: names[:min(len(names), maxExamples)],
		Message: "Traces also link it to " + tools.Count(len(names), "name") + " that the graph does not have.",
		Remedy:  "`cascade observe` lists all that was observed",
	}}
}

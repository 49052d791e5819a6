package verdict

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// ObservedUse is the kind of finding about a use that a trace shows and the graph does not.
const ObservedUse = "observed-use"

// Takes reports whether a change removes the table or column with this id.
func Takes(report *check.Report, id string) bool {
	plain, _ := fact.CutQualifier(id)
	kind, name, _ := strings.Cut(plain, ":")
	parts := strings.Split(name, ".")
	last, before := parts[len(parts)-1], parts[max(len(parts)-2, 0)]
	return slices.ContainsFunc(report.Removed, func(r check.Removal) bool {
		isOwner := kind == "table" && r.Table == "" || kind == "column" && catalog.SameName(r.Table, before)
		return isOwner && catalog.SameName(r.Name, last)
	})
}

// addObserved judges the links that the graph missed. Base is the graph before the change, or nil for a proposal.
func addObserved(report *check.Report, snapshot *project.Snapshot, base *graph.Graph) {
	g, seen := snapshot.Graph, evidence.Of(snapshot.Graph, snapshot.Root)
	if seen.Err != nil && report.Removed != nil {
		report.Unsure = append(report.Unsure, check.Finding{
			Kind: ObservedUse, Cause: "what traces showed could not be checked", Doubt: seen.Err.Error(),
		})
	}
	for i := range seen.Sources {
		source := &seen.Sources[i]
		n, isKnown := g.Find(source.ID)
		if !isKnown && source.Code != "" {
			continue // it is gone, and runs nothing any more
		}
		for _, link := range source.Links {
			if !link.Missed || !Takes(report, link.To) && !isLostEndpoint(base, g, link.To) {
				continue
			}
			f := check.Finding{Kind: ObservedUse, Cause: "a trace shows that " + bare(source.ID) + " uses " + bare(link.To)}
			if isKnown {
				f.Nodes, f.File, f.Line = []string{source.ID}, g.Path(n), g.Node(n).Span.Line
			}
			switch {
			case link.Implicit:
				f.Cause += ", through *"
				report.Review = append(report.Review, f)
				continue
			case !isKnown:
				f.Doubt = "the graph lacks that route, so nothing says whether it has changed since"
			case seen.IsOld(source):
				f.Doubt = "the trace is old: its code has changed since"
			case base != nil && !sameCode(base, g):
				f.Doubt = "the graph does not show where, and this change may have mended it"
			default:
				report.Breaks = append(report.Breaks, f)
				continue
			}
			report.Unsure = append(report.Unsure, f)
		}
	}
}

func bare(id string) string { return id[strings.IndexByte(id, ':')+1:] }

func isLostEndpoint(base, head *graph.Graph, id string) bool {
	if base == nil {
		return false
	}
	before, was := base.Find(id)
	_, is := head.Find(id)
	return was && !is && base.Kind(before) == graph.KindEndpoint
}

// sameCode reports whether every file that a lane read before is as it was. New ones may be migrations.
func sameCode(base, head *graph.Graph) bool {
	for before := range base.Files() {
		if now, _ := head.File(before.Path); before.Lane != "" && now.Hash != before.Hash {
			return false
		}
	}
	return true
}

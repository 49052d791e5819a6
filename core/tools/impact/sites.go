package impact

import (
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A gapSite is one place of a gap.
type gapSite struct {
	// Gap is the position of its group among the answer's gaps.
	Gap  int    `json:"gap"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	What string `json:"what"`
}

// allSites numbers the gaps as allGaps orders them. What no lane was given is only counted, and has no sites.
func allSites(snapshot *project.Snapshot) []gapSite {
	var sites []gapSite
	g := snapshot.Graph
	setAside := len(LeftOutLimits(snapshot.Scope))
	for file := range g.Files() {
		if file.Status == fact.Skipped && file.Lane != "" {
			sites = append(sites, gapSite{setAside, file.Path, 0, "set aside by the lane " + file.Lane})
		}
	}
	position := len(scopeLimits(snapshot.Scope))
	for _, group := range projectGaps(g).sorted() {
		for _, gap := range group.all {
			sites = append(sites, gapSite{position, gap.File, gap.Line, tools.Clip(describeGap(gap))})
		}
		position++
	}
	for _, d := range snapshot.Report.Diagnostics {
		if file, _ := g.File(d.File); file.Status == fact.Failed || file.Status == fact.Partial {
			sites = append(sites, gapSite{position, d.File, d.Line, tools.Clip(d.Message)})
		}
	}
	return sites
}

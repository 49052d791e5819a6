package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

// Thresholds say which fall is substantial. A zero field takes its default.
type Thresholds struct {
	// Fall is the part of a figure that must be lost. Default a quarter.
	Fall float64 `json:"fall,omitempty"`
	// Files is how many files must have got worse. Default 20.
	Files int `json:"files,omitempty"`
}

// Judge returns why candidate must not replace accepted, or nil.
func Judge(accepted, candidate Run, limits Thresholds) error {
	before, after := accepted.Figures, candidate.Figures
	if accepted.Inputs == candidate.Inputs && accepted.Engine == candidate.Engine {
		if was, is := accepted.Digest, candidate.Digest; was != is {
			return fmt.Errorf("the analysis is nondeterministic: the same inputs and engine gave the digest %.12s before and %.12s now", was, is)
		}
		return nil
	}
	limits = Thresholds{cmp.Or(limits.Fall, 0.25), cmp.Or(limits.Files, 20)}
	for figure := range figureCount {
		c := compare(figure, before, after, nil)
		if figure == callsResolved && c.substantial(limits) {
			c = compare(figure, before, after, orphanedCallers(before, after))
		}
		if c.substantial(limits) {
			return fmt.Errorf("the share of %s fell from %.0f%% to %.0f%%, with %d files worse than before; the worst are %s",
				figureNames[figure], 100*c.before.ratio(), 100*c.after.ratio(), len(c.worse), c.worst())
		}
	}
	return nil
}

// A comparison is one figure in two runs.
type comparison struct {
	before, after Share
	worse         []loss
}

type loss struct {
	path   string
	missed int
}

// compare leaves out what says nothing about the analysis: files that are gone,
// those of a new lane or a new owner, and the calls of new code, which may need
// dependencies that the old code did not.
func compare(figure int, before, after *Figures, excused map[string]bool) comparison {
	lanes := map[string]bool{}
	for _, t := range before.files {
		lanes[t.lane] = true
	}
	var c comparison
	for _, now := range after.files {
		var was Share
		earlier := before.byPath[now.path]
		switch {
		case earlier != nil && earlier.lane == now.lane && !excused[now.path]:
			was = earlier.shares[figure]
		case earlier != nil || figure == callsResolved || !lanes[now.lane]:
			continue
		}
		c.before.add(was)
		c.after.add(now.shares[figure])
		if missed := now.shares[figure].missed() - was.missed(); missed > 0 {
			c.worse = append(c.worse, loss{now.path, missed})
		}
	}
	return c
}

func (c comparison) substantial(limits Thresholds) bool {
	return len(c.worse) >= limits.Files && c.before.Understood > 0 && c.after.ratio() <= c.before.ratio()*(1-limits.Fall)
}

func (c comparison) worst() string {
	const shown = 5
	slices.SortStableFunc(c.worse, func(a, b loss) int { return b.missed - a.missed })
	var paths []string
	for _, l := range c.worse[:min(shown, len(c.worse))] {
		paths = append(paths, l.path)
	}
	return strings.Join(paths, ", ")
}

// orphanedCallers returns the files that called something which the user has
// since deleted, renamed or half typed. Their calls are rightly unresolved.
func orphanedCallers(before, after *Figures) map[string]bool {
	callers, g := map[string]bool{}, before.graph
	edited := func(path string) bool {
		was, is := before.byPath[path], after.byPath[path]
		return was == nil || is == nil || was.hash != is.hash
	}
	if g == nil {
		// A stored baseline does not say who called what, so after any edit it may have been anyone.
		if slices.ContainsFunc(before.files, func(t *tally) bool { return edited(t.path) }) {
			for _, t := range before.files {
				callers[t.path] = true
			}
		}
		return callers
	}
	for _, edge := range g.Edges() {
		if edge.Type != graph.Calls {
			continue
		}
		if _, remains := after.graph.Find(g.ID(edge.To)); !remains && edited(g.Path(edge.To)) {
			callers[g.Path(edge.From)] = true
		}
	}
	return callers
}

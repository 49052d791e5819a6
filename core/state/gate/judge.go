package gate

import (
	"cmp"
	"fmt"
	"regexp"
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

// Judge returns why candidate must not replace accepted, or nil. Conflicted reports whether a
// file is in a merge conflict; it is asked only about edited files, and only after a fall.
func Judge(accepted, candidate Run, limits Thresholds, conflicted func(path string) bool) error {
	if accepted.Inputs == candidate.Inputs && accepted.Engine == candidate.Engine {
		if was, is := accepted.Digest, candidate.Digest; was != is {
			return fmt.Errorf("the analysis is nondeterministic: "+
				"the same inputs and engine gave the digest %.12s before and %.12s now", was, is)
		}
		return nil
	}
	limits = Thresholds{cmp.Or(limits.Fall, 0.25), cmp.Or(limits.Files, 20)}
	before, after := accepted.Figures, candidate.Figures
	sameSetUp := accepted.Engine == candidate.Engine && accepted.Settings == candidate.Settings
	for figure := range figureCount {
		c := compare(figure, before, after, sameSetUp, nil)
		if !c.substantial(limits) {
			continue
		}
		excused := map[string]bool{}
		if figure == callsResolved {
			excused = orphanedCallers(before, after)
		}
		for _, l := range c.causes {
			excused[l.path] = excused[l.path] || l.edited && conflicted(l.path)
		}
		c = compare(figure, before, after, sameSetUp, excused)
		if c.substantial(limits) {
			return fmt.Errorf("the share of %s fell from %.0f%% to %.0f%%, with %d files worse than before; %s",
				figureNames[figure], 100*c.before.ratio(), 100*c.after.ratio(), len(c.causes), c.blame())
		}
	}
	return nil
}

// A comparison is one figure in two runs.
type comparison struct {
	before, after Share
	// causes are the files that got worse, without those that the harm only spread to.
	causes []loss
}

type loss struct {
	path   string
	missed int
	edited bool
}

// compare looks only at files that both runs gave to the same lane. Under the same executables
// and settings, a file that got worse without being edited suffers from an edit elsewhere.
func compare(figure int, before, after *Figures, sameSetUp bool, excused map[string]bool) comparison {
	var c comparison
	for _, now := range after.files {
		earlier := before.byPath[now.path]
		if earlier == nil || earlier.lane != now.lane || excused[now.path] {
			continue
		}
		was, is := earlier.shares[figure], now.shares[figure]
		c.before.add(was)
		c.after.add(is)
		l := loss{now.path, is.missed() - was.missed(), earlier.hash != now.hash}
		if l.missed > 0 && (l.edited || !sameSetUp) {
			c.causes = append(c.causes, l)
		}
	}
	return c
}

func (c comparison) substantial(limits Thresholds) bool {
	return len(c.causes) >= limits.Files && c.before.Understood > 0 &&
		c.after.ratio() <= c.before.ratio()*(1-limits.Fall)
}

// blame names the files to look at, worst first.
func (c comparison) blame() string {
	slices.SortStableFunc(c.causes, func(a, b loss) int { return b.missed - a.missed })
	var edited, others []string
	for _, l := range c.causes {
		if l.edited {
			edited = append(edited, l.path)
		} else {
			others = append(others, l.path)
		}
	}
	var clauses []string
	if len(edited) > 0 {
		clauses = append(clauses, "the edited files are "+firstOf(edited, 30))
	}
	if len(others) > 0 {
		clauses = append(clauses,
			"Cascade, a lane or the settings changed, and the worst unedited files are "+firstOf(others, 5))
	}
	return strings.Join(clauses, "; ")
}

func firstOf(paths []string, shown int) string {
	if len(paths) <= shown {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:shown], ", "), len(paths)-shown)
}

// HasConflictMarkers reports whether text holds a conflict as Git leaves it.
func HasConflictMarkers(text []byte) bool { return conflictMarkers.Match(text) }

var conflictMarkers = regexp.MustCompile(`(?ms)^<{7,}\s.*^={7,}\s.*^>{7,}`)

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

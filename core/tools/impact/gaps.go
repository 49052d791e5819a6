package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	maxExamples = 3
	// maxRemedy leaves room for a library row to paste.
	maxRemedy = 512
)

// wording says what a kind of gap is, as a noun to count and the rest of a
// sentence, and what helps when the gap itself does not say.
type wording struct{ noun, rest, remedy string }

func wordingOf(kind fact.GapKind) wording {
	switch kind {
	case fact.GapCap:
		return wording{"place", "reached a bound of the analysis, and may lead further than is shown", "read the places named"}
	case fact.GapCall:
		return wording{"call", "could not be resolved", "read the call, and add any missing source with --extra-root"}
	case fact.GapImport:
		return wording{"import", "could not be resolved", "add the missing or generated source with --extra-root or --lane-root"}
	case fact.GapReflection:
		return wording{"reflective call", "could not be followed", "read the call to see what it can run"}
	case fact.GapStatement:
		return wording{"database call", "could not be traced to SQL or to an entity", "read the call to see what it touches"}
	case fact.GapHole:
		return wording{"statement", "with SQL spliced in at run time could touch more", "read what is spliced in"}
	case fact.GapSQL:
		return wording{"statement", "could not be parsed", "check the dialect, and set it with --dialect"}
	case fact.GapSchema:
		return wording{"name", "could not be found in a schema", "give the schema with --ddl, or run cascade catalog fetch"}
	case fact.GapRoute:
		return wording{"route", "could not be resolved", "read the route's declaration"}
	case fact.GapRequest:
		return wording{"HTTP request", "matched no endpoint", "add the service that answers with --extra-root"}
	case fact.GapTechnology:
		return wording{"technology", "in use went unread", "read that code by hand, or add a lane for it"}
	}
	return wording{"note", "on " + strings.ReplaceAll(string(kind), "-", " "), "read the places named"}
}

// A gapTally groups gaps by kind, keeping the first few of each. Each unread
// technology is a group of its own, so that none goes unnamed.
type gapTally struct {
	// byRemedy keeps apart the gaps of one kind that have different remedies.
	byRemedy bool
	groups   map[gapKey]*gapGroup
	seen     map[graph.Gap]bool
}

type gapKey struct {
	kind   fact.GapKind
	detail string
}

type gapGroup struct {
	gapKey
	all, first []graph.Gap
}

func (t *gapTally) add(gap graph.Gap) {
	if t.groups == nil {
		t.groups, t.seen = map[gapKey]*gapGroup{}, map[graph.Gap]bool{}
	}
	if gap.From = ""; t.seen[gap] { // copies repeat the gaps of their original
		return
	}
	t.seen[gap] = true
	key := gapKey{kind: gap.Kind}
	if gap.Kind == fact.GapTechnology {
		key.detail = gap.Name
	} else if t.byRemedy {
		key.detail = gap.Remedy
	}
	group := t.groups[key]
	if group == nil {
		group = &gapGroup{gapKey: key}
		t.groups[key] = group
	}
	group.all = append(group.all, gap)
	if len(group.first) < maxExamples && !slices.ContainsFunc(group.first, func(other graph.Gap) bool {
		return gap.Name != "" && other.Name == gap.Name || other.File == gap.File && other.Line == gap.Line
	}) {
		group.first = append(group.first, gap)
	}
}

func (t *gapTally) sorted() []*gapGroup {
	return slices.SortedFunc(maps.Values(t.groups), func(a, b *gapGroup) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), len(b.all)-len(a.all), cmp.Compare(a.detail, b.detail))
	})
}

func (t *gapTally) limits() []tools.Limit {
	var limits []tools.Limit
	for _, group := range t.sorted() {
		limits = append(limits, group.limit())
	}
	return limits
}

func (g *gapGroup) limit() tools.Limit {
	words := wordingOf(g.kind)
	limit := tools.Limit{
		Kind: string(g.kind), Message: tools.Count(len(g.all), words.noun) + " " + words.rest + ".", Count: len(g.all),
		Remedy: tools.ClipTo(cmp.Or(g.first[0].Remedy, words.remedy), maxRemedy),
	}
	if g.kind == fact.GapTechnology && g.detail != "" {
		limit.Message = tools.Clip(g.detail) + " is in use, and no lane reads it."
	}
	for _, gap := range g.first {
		if example := tools.Example(gap.File, gap.Line, describeGap(gap)); example != "" && !strings.HasPrefix(limit.Message, example) {
			limit.Examples = append(limit.Examples, example)
		}
	}
	return limit
}

func describeGap(gap graph.Gap) string {
	if gap.Reason == "" || strings.Contains(gap.Reason, gap.Name) {
		return cmp.Or(gap.Reason, gap.Name)
	}
	return gap.Name + ": " + gap.Reason
}

package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const maxExamples = 3

// wording says what a kind of gap is, as a noun to count and the rest of a
// sentence, and what helps when the gap itself does not say.
type wording struct{ noun, rest, remedy string }

func wordingOf(kind fact.GapKind) wording {
	switch kind {
	case fact.GapCall:
		return wording{"call", "could not be resolved", "read the call, and add any missing source with --extra-root"}
	case fact.GapImport:
		return wording{"import", "could not be resolved", "add the missing or generated source with --extra-root or --lane-root"}
	case fact.GapReflection:
		return wording{"reflective call", "could not be followed", "read the call to see what it can run"}
	case fact.GapStatement:
		return wording{"database call", "could not be traced to SQL or to an entity", "read the call to see what it touches"}
	case fact.GapHole:
		return wording{"piece", "of SQL known only at run time could touch more", "read what is spliced in"}
	case fact.GapSQL:
		return wording{"statement", "could not be parsed", "check the dialect, and set it with --dialect"}
	case fact.GapSchema:
		return wording{"name", "could not be checked against a schema", "give the schema with --ddl, or run cascade catalog fetch"}
	case fact.GapRoute:
		return wording{"route", "could not be resolved", "read the route's declaration"}
	case fact.GapRequest:
		return wording{"HTTP request", "matched no endpoint", "add the service that answers with --extra-root"}
	case fact.GapTechnology:
		return wording{"technology", "in use went unread", "read that code by hand, or add a lane for it"}
	}
	return wording{"note", "on " + strings.ReplaceAll(string(kind), "-", " "), "read the places named"}
}

// A gapTally groups gaps by kind, keeping the first few of each.
type gapTally []gapGroup

type gapGroup struct {
	kind  fact.GapKind
	count int
	first []graph.Gap
}

func (t *gapTally) add(gap graph.Gap) {
	i := slices.IndexFunc(*t, func(group gapGroup) bool { return group.kind == gap.Kind })
	if i < 0 {
		i, *t = len(*t), append(*t, gapGroup{kind: gap.Kind})
	}
	group := &(*t)[i]
	group.count++
	if len(group.first) < maxExamples && !slices.ContainsFunc(group.first, func(other graph.Gap) bool { return other.Name == gap.Name }) {
		group.first = append(group.first, gap)
	}
}

func (t gapTally) limits() []tools.Limit {
	slices.SortFunc(t, func(a, b gapGroup) int { return cmp.Compare(a.kind, b.kind) })
	limits := make([]tools.Limit, len(t))
	for i, group := range t {
		words := wordingOf(group.kind)
		limits[i] = tools.Limit{
			Kind: string(group.kind), Message: tools.Count(group.count, words.noun) + " " + words.rest + ".", Count: group.count,
			Remedy: tools.Clip(cmp.Or(group.first[0].Remedy, words.remedy)),
		}
		for _, gap := range group.first {
			limits[i].Examples = append(limits[i].Examples, example(gap.File, gap.Line, gap.Name, gap.Reason))
		}
	}
	return limits
}

func example(file string, line int, name, reason string) string {
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	if name != "" && reason != "" {
		name += ": "
	}
	return strings.TrimSpace(file + " " + tools.Clip(name+reason))
}

package schema

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// chooseDialects keeps one dialect among the files whose paths name one. The
// project's root may serve several applications, each with its own.
func (l *load) chooseDialects() {
	offered := map[string][]dialect.Dialect{}
	for _, e := range l.entries {
		if e.named != "" && e.leftOut == "" && !slices.Contains(offered[e.owner], e.named) {
			offered[e.owner] = append(offered[e.owner], e.named)
		}
	}
	chosen := map[string][]dialect.Dialect{}
	for owner, own := range offered {
		choices := slices.Clone(own)
		for other, more := range offered {
			if owner != "" && other != "" && l.related(owner, other) {
				choices = append(choices, more...)
			}
		}
		chosen[owner] = []dialect.Dialect{best(choices, l.wanted(owner))}
		for _, m := range l.Modules {
			if s, found := l.source(m.Name, ""); owner == "" && m.UsesData && found &&
				!l.related(m.Name, l.firstConfigured()) && l.Dialect == "" {
				chosen[owner] = append(chosen[owner],
					best(own, []dialect.Dialect{dialect.Named(s.Dialect), chosen[owner][0]}))
			}
		}
	}
	for _, e := range l.entries {
		if e.named != "" && e.leftOut == "" && !slices.Contains(chosen[e.owner], e.named) {
			e.leftOut = forOtherDialects
		}
	}
}

// best returns the choice that serves the wanted dialects best.
func best(choices, wanted []dialect.Dialect) dialect.Dialect {
	if len(choices) == 0 {
		return ""
	}
	return slices.MinFunc(slices.Sorted(slices.Values(choices)), func(a, b dialect.Dialect) int {
		return a.Distance(wanted) - b.Distance(wanted)
	})
}

// preferByContent leaves out the files that were kept only for want of better
// ones, where their module turns out to have those.
func (l *load) preferByContent() {
	hasReal, hasWanted := map[string]bool{}, map[string]bool{}
	for _, e := range l.entries {
		if e.leftOut == "" && e.createsTables() && !isNamedForTests(e.Path) {
			hasReal[e.owner] = true
			hasWanted[e.owner] = hasWanted[e.owner] ||
				e.named == "" && e.dialect != "" && e.dialect.Family() == e.assumed.Family()
		}
	}
	for _, e := range l.entries {
		isWanted := func(d dialect.Dialect) bool { return d.Family() == e.named.Family() }
		switch {
		case e.leftOut != "" || e.Explicit || l.configured(e.Path) != nil:
		case hasReal[e.owner] && isNamedForTests(e.Path):
			e.leftOut = forTests
		case hasWanted[e.owner] && e.named != "" && !slices.ContainsFunc(l.active(e.owner), isWanted):
			e.leftOut = forOtherDialects
		}
	}
}

// active lists the dialects in use by a module, or by any for the project's root.
func (l *load) active(module string) []dialect.Dialect {
	list := []dialect.Dialect{first(l.wanted(module))}
	for _, s := range l.sources(module) {
		if module == "" && l.Dialect == "" && !s.Inactive {
			list = append(list, dialect.Named(s.Dialect))
		}
	}
	return list
}

func (e *entry) createsTables() bool {
	return e.changelog != nil || e.script != nil && slices.ContainsFunc(e.script.Changes, func(c catalog.Change) bool {
		return c.Op == catalog.CreateTable
	})
}

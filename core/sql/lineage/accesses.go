package lineage

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// accesses records what an ORM has already named. A name that the schema lacks
// still gets its edge, since the code does try to touch it.
func (r *resolver) accesses(list []fact.Access, joins []fact.Join) {
	if len(list) == 0 && len(joins) == 0 {
		return
	}
	relations := map[string]*relation{}
	table := func(name string, grade fact.Grade) *relation {
		if relations[name] == nil {
			before := len(r.problems)
			relations[name] = r.table(catalog.ParseName(name), nil)
			r.doubtSince(before, grade)
		}
		return relations[name]
	}
	inserted := map[string][]string{}
	for _, a := range list {
		rel := table(a.Table, a.Grade)
		r.access(a, rel)
		if a.Mode == fact.Insert && a.Column != "" {
			inserted[a.Table] = append(inserted[a.Table], catalog.Unquote(a.Column))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inserted)) {
		if !slices.Contains(inserted[name], fact.AllColumns) {
			r.requireValues(relations[name].tables, inserted[name])
		}
	}
	for _, join := range joins {
		left, _ := table(join.Left.Table, fact.Heuristic).column(catalog.Unquote(join.Left.Column))
		right, _ := table(join.Right.Table, fact.Heuristic).column(catalog.Unquote(join.Right.Column))
		r.equate(left, right)
	}
}

func (r *resolver) access(a fact.Access, rel *relation) {
	use := Use{Mode: a.Mode, Grade: min(graph.GradeOf(a.Grade), rel.grade), Implicit: a.Implicit, Rule: a.Rule}
	if a.Mode == fact.Insert {
		use.Mode = fact.Write
	}
	tableUse := use
	tableUse.Implicit = false
	for _, t := range rel.tables {
		r.use([]Target{{Table: t}}, tableUse)
	}
	switch {
	case a.Column == "" || a.Mode == fact.Delete:
	case a.Column == fact.AllColumns:
		use.Implicit = true
		for _, o := range rel.columns() {
			r.use(o.origins, use)
		}
		r.use(rel.unlisted(query.Star), use)
	default:
		before := len(r.problems)
		column := catalog.Unquote(a.Column)
		m := r.inRelation(query.Column{Name: column}, rel)
		if a.Doubtful && len(r.problems) > before {
			r.problems[before].Doubtful, r.problems[before].Quiet = true, true
			return
		}
		r.use(m.targets, use)
		r.doubtSince(before, a.Grade)
		if a.Mode == fact.Write && !a.Implicit {
			r.noteUpdate(match{targets: m.targets, grade: use.Grade})
		}
		if use.Mode == fact.Write && use.Grade > graph.Heuristic && isGenerated(rel, column) {
			r.require(rel, need.Need{Kind: need.Assigns, Column: column})
		}
	}
}

// doubtSince doubts the latest problems if the name behind them was itself a guess.
func (r *resolver) doubtSince(from int, grade fact.Grade) {
	for i := from; i < len(r.problems) && grade == fact.Heuristic; i++ {
		r.problems[i].Doubtful = true
	}
}

package lineage

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A match is what a column's name was found to mean.
type match struct {
	targets []Target
	grade   graph.Grade
	// relations are those that have the column.
	relations []*relation
}

// expr records what an expression reads, and returns the columns that its value comes from.
func (r *resolver) expr(e *query.Expr, s *scope, rule string) []Target {
	var origins []Target
	for _, c := range e.Columns {
		if found := r.column(c, s, rule); origins == nil {
			origins = slices.Clip(found)
		} else if rule == ruleSelected {
			origins = addTargets(origins, found)
		}
	}
	for _, c := range e.RowFields {
		if rel := s.named(c.Table); rel != nil && known(c.Table.Name, s, false).relations == nil {
			r.column(c, s, rule)
		}
	}
	r.requireOfExpr(e, s)
	for _, pair := range e.Equal {
		r.equate(r.column(pair[0], s, rule), r.column(pair[1], s, rule))
	}
	for _, q := range e.Queries {
		result, _ := r.query(q, s)
		for _, o := range result.outputs {
			origins = addTargets(origins, o.origins)
		}
	}
	return origins
}

// late resolves the clauses in which a name of the select list is also a column.
func (r *resolver) late(e *query.Expr, s *scope) {
	rest := query.Expr{Queries: e.Queries, Searches: e.Searches}
	for _, literal := range e.Literals {
		if _, isField := outputNamed(s.fields, literal.Column.Name); !isField {
			rest.Literals = append(rest.Literals, literal)
		}
	}
	for _, c := range e.Columns {
		origins, isField := outputNamed(s.fields, c.Name)
		if !isField || c.Table.Name != "" {
			rest.Columns = append(rest.Columns, c)
			continue
		}
		r.fitting = append(r.fitting, c)
		if m := known(c.Name, s, false); len(m.relations) == 1 && len(origins) == 0 {
			r.use(m.targets, Use{Mode: fact.Read, Grade: m.grade, Rule: ruleExpression})
		} else if len(m.relations) == 1 && len(origins) == 1 && origins[0] == m.targets[0] {
			r.use(origins, Use{Mode: fact.Read, Grade: m.grade, Rule: ruleExpression})
		}
	}
	r.expr(&rest, s, ruleExpression)
}

// column records a read of c, and returns what it means.
func (r *resolver) column(c query.Column, s *scope, rule string) []Target {
	m := r.find(c, s)
	if len(m.relations) == 1 && m.relations[0].qualifiedOnly {
		return nil
	}
	r.use(m.targets, Use{Mode: fact.Read, Grade: m.grade, Rule: rule})
	return m.targets
}

func (r *resolver) find(c query.Column, s *scope) match {
	switch {
	case strings.Contains(c.Name, query.HoleMark):
		return match{}
	case c.Name == query.Star:
		r.readAll(r.qualifier(c, s))
		return match{}
	case c.Table.Name == "":
		return r.unqualified(c, s, r.exact)
	case isPseudoColumn(c) && s.named(c.Table) == nil:
		return match{}
	}
	return r.inRelation(c, r.qualifier(c, s))
}

// qualifier returns the relation before the dot, or else one that has anything.
func (r *resolver) qualifier(c query.Column, s *scope) *relation {
	if rel := s.named(c.Table); rel != nil {
		return rel
	}
	if !strings.Contains(c.Table.Name, query.HoleMark) {
		r.report(NoColumn, c.String(), nil, r.open)
	}
	return &relation{open: true}
}

func (r *resolver) inRelation(c query.Column, rel *relation) match {
	m := match{grade: rel.grade, relations: []*relation{rel}}
	origins, has := rel.column(c.Name)
	switch {
	case has:
		m.targets = origins
		r.fits(c, rel)
	case r.guessing || isPseudoColumn(c):
	case rel.open:
		m.targets = rel.unlisted(c.Name)
		r.requireReturned(rel, c.Name)
	default:
		m.targets = rel.unlisted(c.Name)
		r.report(NoColumn, c.String(), rel.tables, rel.tables == nil && r.open)
	}
	return m
}

// fits notes that a relation has a column, if perhaps in another case.
func (r *resolver) fits(c query.Column, rel *relation) {
	r.fitting = append(r.fitting, c)
	if r.exact && !rel.spells(c.Name) {
		r.require(rel, need.Need{Kind: need.Spells, Column: c.Name})
	}
}

// known looks for a name among the listed columns of one scope.
func known(name string, s *scope, exact bool) match {
	m := match{grade: graph.Exact}
	for _, rel := range s.relations {
		if origins, has := rel.column(name); has && !rel.hides(name) && (!exact || rel.spells(name)) {
			if m.targets == nil {
				m.targets = slices.Clip(origins)
			} else {
				m.targets = addTargets(m.targets, origins)
			}
			m.relations, m.grade = append(m.relations, rel), min(m.grade, rel.grade)
		}
	}
	return m
}

// unqualified looks for the very spelling first if exact is set, and then for any.
func (r *resolver) unqualified(c query.Column, inner *scope, exact bool) match {
	// open holds the relations of the nearest scope that could have the column unlisted.
	var open []*relation
	grade := graph.Exact
	for s := inner; s != nil; s = s.outer {
		if m := known(c.Name, s, exact); m.relations != nil {
			return r.settle(c, m, s, open)
		}
		if _, isField := outputNamed(s.fields, c.Name); isField && open == nil && r.seesFields(s != inner) {
			return match{}
		}
		if more := openRelations(s); open == nil {
			open = more
		} else if more != nil {
			grade = graph.SoundSet
		}
	}
	if exact && open == nil {
		return r.unqualified(c, inner, false)
	}
	if rel := inner.named(catalog.Name{Name: c.Name}); rel != nil && open == nil &&
		r.schema.Dialect().Family() == dialect.PostgreSQL {
		r.readAll(rel) // a whole row as a value
		return match{}
	}
	return r.unknown(c, inner, open, grade)
}

// seesFields reports whether the dialect lets an expression use an alias of the select list.
func (r *resolver) seesFields(fromSubquery bool) bool {
	d := r.schema.Dialect()
	return fromSubquery && d.Family() == dialect.MySQL || d == dialect.SQLite || d == dialect.H2
}

func openRelations(s *scope) []*relation {
	var open []*relation
	for _, rel := range s.relations {
		if rel.open && !rel.qualifiedOnly {
			open = append(open, rel)
		}
	}
	return open
}

// settle finishes a match. A nearer relation with unknown columns may shadow it.
func (r *resolver) settle(c query.Column, m match, s *scope, nearer []*relation) match {
	r.fits(c, m.relations[0])
	if len(m.relations) > 1 {
		m.grade = min(m.grade, graph.SoundSet)
		if !s.loose && nearer == nil {
			r.report(Ambiguous, c.Name, tablesOf(m.relations), false)
		}
	}
	if len(nearer) == 1 && !r.guessing {
		m.targets, m.grade = addTargets(m.targets, nearer[0].unlisted(c.Name)), min(m.grade, graph.SoundSet)
	}
	return m
}

func (r *resolver) unknown(c query.Column, s *scope, open []*relation, grade graph.Grade) match {
	oracle := r.schema.Dialect().Family() == dialect.Oracle
	switch {
	case r.guessing || isPseudoColumn(c) || oracle &&
		(catalog.SameName(c.Name, "level") || catalog.SameName(c.Name, "uid")):
		return match{}
	case len(open) == 1:
		r.requireReturned(open[0], c.Name)
		if r.open {
			grade = graph.SoundSet
		}
		return match{open[0].unlisted(c.Name), min(grade, open[0].grade), open}
	case len(open) > 1:
		if tables := tablesOf(open); tables != nil {
			r.report(Unsettled, c.Name, tables, true)
		}
		return match{}
	}
	r.report(NoColumn, c.Name, tablesOf(s.relations), r.open)
	if len(s.relations) != 1 || r.open {
		return match{}
	}
	return match{s.relations[0].unlisted(c.Name), s.relations[0].grade, s.relations}
}

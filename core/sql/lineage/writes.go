package lineage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (r *resolver) writes(q *query.Query, s *scope) {
	if len(s.relations) == 0 {
		return
	}
	for i := range q.Writes {
		w := &q.Writes[i]
		target := s.relations[0]
		if w.Target != "" {
			target = r.qualifier(query.Column{Table: catalog.Name{Name: w.Target}, Name: query.Star}, s)
		}
		switch w.Op {
		case query.Insert:
			r.insert(q, w, target, s)
		case query.Update:
			r.update(q, w, target, s)
		case query.Delete:
			r.change(target, fact.Delete)
		}
	}
	if q.Incoming != "" {
		incoming := *s.relations[0]
		incoming.name, incoming.qualifiedOnly = q.Incoming, true
		s.relations = append(s.relations, &incoming)
	}
}

func (r *resolver) change(rel *relation, mode fact.Mode) {
	rel.written = true
	r.useTable(rel, mode)
	if rel.tables != nil {
		if rel.tables[0].View {
			r.require(rel, need.Need{Kind: need.Changes})
		}
		return
	}
	for _, o := range rel.outputs { // a subquery that is updated in place
		for _, origin := range o.origins {
			r.use([]Target{{Table: origin.Table}}, Use{Mode: mode, Grade: graph.SoundSet, Rule: ruleTable})
		}
	}
}

func (r *resolver) update(q *query.Query, w *query.Write, target *relation, s *scope) {
	for i, c := range w.Columns {
		if w.Target != "" || len(s.relations) == 1 || strings.Contains(c.Name, query.HoleMark) {
			m := r.assign(c, target)
			r.noteUpdate(m)
			r.noteAssignments(w, i, m.targets, q)
			r.requireWritable(w, i, c.Name, target)
			continue
		}
		m := r.find(c, s)
		r.use(m.targets, Use{Mode: fact.Write, Grade: m.grade, Rule: ruleAssigned})
		r.noteUpdate(m)
		r.noteAssignments(w, i, m.targets, q)
		for _, rel := range m.relations {
			r.change(rel, fact.Write)
			r.requireWritable(w, i, c.Name, rel)
		}
		if m.relations == nil { // the column is in doubt; that the first table is written hardly is
			r.change(target, fact.Write)
		}
	}
}

func (r *resolver) noteUpdate(m match) {
	for _, target := range m.targets {
		if !r.guessing {
			r.updated = append(r.updated, Use{Target: target, Mode: fact.Write, Grade: m.grade})
		}
	}
}

func (r *resolver) assign(c query.Column, target *relation) match {
	if !target.written {
		defer r.change(target, fact.Write)
	}
	if strings.Contains(c.Name, query.HoleMark) {
		r.writeAll(target, -1, Use{Grade: graph.Heuristic, Rule: ruleHole})
		return match{}
	}
	m := r.inRelation(query.Column{Name: c.Name}, target)
	r.use(m.targets, Use{Mode: fact.Write, Grade: m.grade, Rule: ruleAssigned})
	return m
}

// writeAll writes the first count columns, or all if count is negative.
func (r *resolver) writeAll(target *relation, count int, use Use) {
	use.Mode, use.Implicit = fact.Write, true
	for i, o := range target.visible() {
		if count < 0 || i < count {
			r.use(o.origins, use)
		}
	}
	r.use(target.unlisted(query.Star), use)
}

func (r *resolver) insert(q *query.Query, w *query.Write, target *relation, s *scope) {
	r.change(target, fact.Write)
	width, exact := w.Width, !r.holes && !r.guessing
	if w.Rows != nil {
		rows, inner := r.query(w.Rows, &scope{outer: s.outer, ctes: s.ctes})
		width, exact = len(rows.outputs), exact && !rows.open
		s.outer = &scope{outer: s.outer, relations: inner.relations} // for ON DUPLICATE KEY UPDATE
	}
	var given []string
	for i, c := range w.Columns {
		r.noteAssignments(w, i, r.assign(c, target).targets, q)
		given = append(given, c.Name)
	}
	if w.Positional {
		given = r.positional(target, width, exact)
		for i, name := range given {
			targets, _ := target.column(name)
			r.noteAssignments(w, i, targets, q)
		}
	} else if exact && width != len(given) {
		r.report(WrongWidth, fmt.Sprintf("the INSERT names %d columns and gives %d values", len(given), width),
			target.tables, false)
	}
	r.requireConflict(w.Conflict, target)
	if slices.ContainsFunc(given, func(name string) bool { return strings.Contains(name, query.HoleMark) }) || w.Ignores {
		return
	}
	r.requireValues(target.tables, given)
	for i, name := range given {
		if exact && width == len(given) || w.Values == nil && !w.Positional {
			r.requireWritable(w, i, name, target)
		}
	}
}

// positional returns the columns that an insert without a column list fills.
func (r *resolver) positional(target *relation, width int, exact bool) []string {
	var names []string
	for _, o := range target.visible() {
		names = append(names, o.name)
	}
	family := r.schema.Dialect().Family()
	switch {
	case !exact || target.open || len(target.tables) != 1:
	case family == dialect.PostgreSQL && width < len(names): // the rest get their defaults
		names = names[:width]
	case width != len(names):
		// SQL Server leaves identity columns out of the count.
		r.report(WrongWidth, fmt.Sprintf("the INSERT gives %d values and the table has %d columns", width, len(names)),
			target.tables, family == dialect.SQLServer)
	}
	r.writeAll(target, len(names), Use{Grade: target.grade, Rule: rulePositional})
	return names
}

func (r *resolver) requireValues(tables []*catalog.Table, given []string) {
	for _, t := range tables {
		if !t.Open && slices.ContainsFunc(given, func(name string) bool { return t.Column(name) == nil }) {
			continue // the unknown name is the fault, and may be the old one of a column that seems left out
		}
		t, given := r.beneath(t, slices.Concat(given, r.fillScoped(t)))
		for i := range t.Columns {
			if c := &t.Columns[i]; !c.HasDefault && t.Required(c) && !catalog.HasName(given, c.Name) {
				r.report(MissingValue, c.Name, []*catalog.Table{t}, false)
			}
		}
	}
}

// beneath returns the table that an insert into a view fills, and the names that its columns have there.
func (r *resolver) beneath(t *catalog.Table, columns []string) (*catalog.Table, []string) {
	base := t.Base()
	if base == nil || t.Open {
		return t, columns
	}
	tables, _ := r.schema.Find(*base)
	if len(tables) != 1 {
		return t, columns
	}
	var names []string
	for _, name := range columns {
		for _, source := range t.Column(name).Sources {
			names = append(names, source.Column)
		}
	}
	return tables[0], names
}

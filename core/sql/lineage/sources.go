package lineage

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (r *resolver) source(source *query.Source, s *scope) {
	var rel *relation
	switch {
	case source.Left != nil:
		r.join(source, s)
		return
	case source.Query != nil:
		visible := &scope{outer: s.outer, ctes: s.ctes}
		if source.Lateral {
			visible = s
		}
		rel, _ = r.query(source.Query, visible)
	case source.Table.Name != "":
		rel = r.table(source.Table, s)
		for _, index := range source.Hints {
			r.require(rel, need.Need{Kind: need.Hint, Name: index})
		}
	default:
		r.expr(&source.On, s, ruleExpression)
		rel = &relation{name: source.Function.Name, open: true, function: source.Function}
	}
	if source.Columns != nil {
		r.useTable(rel, fact.Read)
	}
	if rel = rel.renamed(source.Columns); source.Alias != "" {
		rel.name = source.Alias
	}
	s.relations = append(s.relations, rel)
}

func (r *resolver) table(name catalog.Name, s *scope) *relation {
	if cte := s.cte(name.Name); cte != nil && name.Schema == "" {
		return new(*cte)
	}
	name = r.tableBehind(name)
	rel := &relation{name: name.Name}
	rel.tables, rel.grade = r.schema.Find(name)
	unknowable := strings.Contains(name.String(), query.HoleMark)
	if rel.tables == nil && !unknowable && !r.guessing && !catalog.IsSystemTable(name) {
		rel.tables, rel.grade = []*catalog.Table{r.undeclaredTable(name)}, graph.Exact
		r.report(NoTable, name.String(), rel.tables, false)
	}
	rel.open = unknowable || rel.tables == nil && !catalog.SameName(name.Name, "dual")
	for _, t := range rel.tables {
		if rel.open = rel.open || t.Open; t.View {
			r.checkView(t)
		}
		if r.exact && t.Exact && t.Name.Name != name.Name && !unknowable {
			r.require(rel, need.Need{Kind: need.Spells, Table: name})
		}
	}
	return rel
}

func (r *resolver) undeclaredTable(name catalog.Name) *catalog.Table {
	name = new(catalog.Catalog).Local(catalog.Name{Schema: strings.ToLower(name.Schema), Name: strings.ToLower(name.Name)})
	if r.undeclared == nil {
		r.undeclared = map[string]*catalog.Table{}
	}
	if r.undeclared[name.String()] == nil {
		r.undeclared[name.String()] = &catalog.Table{Name: name, Origin: catalog.Undeclared, Open: true}
	}
	return r.undeclared[name.String()]
}

func (r *resolver) join(join *query.Source, s *scope) {
	start := len(s.relations)
	r.source(join.Left, s)
	middle := len(s.relations)
	r.source(join.Right, s)
	left, right := &scope{relations: s.relations[start:middle]}, &scope{relations: s.relations[middle:]}
	shared := join.Using
	if join.Natural {
		shared = sharedNames(left.relations, right.relations)
	}
	for _, name := range shared {
		column := query.Column{Name: name}
		r.equate(r.column(column, left, ruleExpression), r.column(column, right, ruleExpression))
		for _, rel := range right.relations {
			rel.hidden = append(slices.Clip(rel.hidden), name)
		}
	}
	// The join's own tables come first, so one before a comma makes no name ambiguous.
	r.expr(&join.On, &scope{outer: s, relations: s.relations[start:], loose: s.loose}, ruleExpression)
}

func sharedNames(left, right []*relation) []string {
	var names []string
	for _, rel := range right {
		for _, o := range rel.columns() {
			if slices.ContainsFunc(left, func(l *relation) bool { _, has := l.column(o.name); return has }) {
				names = append(names, o.name)
			}
		}
	}
	return names
}

func (r *resolver) equate(left, right []Target) {
	if len(left) == 1 && len(right) == 1 && left[0] != right[0] && !r.guessing {
		r.joins = append(r.joins, [2]Target{left[0], right[0]})
	}
}

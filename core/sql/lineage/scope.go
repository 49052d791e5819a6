package lineage

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/query"
)

// A relation is something that a query selects from.
type relation struct {
	// name is what qualifies its columns.
	name string
	// tables has several entries when the name may mean any of them. It is empty
	// for a subquery, which has outputs instead.
	tables  []*catalog.Table
	grade   graph.Grade
	outputs []output
	// open says that it has columns beside those that are known.
	open bool
	// behind are the open tables whose unlisted columns a "*" passes on.
	behind []*catalog.Table
	// hidden are the columns that USING merged into another relation's.
	hidden []string
	// qualifiedOnly marks the row that an upsert tried to insert.
	qualifiedOnly bool
	// written marks a relation that is the target of a change.
	written bool
	// function is the one whose rows it is.
	function catalog.Name
}

// An output is a column of a subquery.
type output struct {
	name    string
	origins []Target
	// anyCase marks a table's column whose spelling in the database is not known.
	anyCase bool
	// computed says that its value is not simply that of its origin.
	computed  bool
	invisible bool
}

// A scope holds the names that an expression can see.
type scope struct {
	outer     *scope
	ctes      []*relation
	relations []*relation
	// fields are the outputs of the select list so far.
	fields []output
	loose  bool
}

func (s *scope) cte(name string) *relation {
	for ; s != nil; s = s.outer {
		for _, cte := range slices.Backward(s.ctes) {
			if catalog.SameName(cte.name, name) {
				return cte
			}
		}
	}
	return nil
}

// named returns the nearest relation that a qualifier means.
func (s *scope) named(qualifier catalog.Name) *relation {
	for ; s != nil; s = s.outer {
		var found *relation
		for _, rel := range s.relations {
			if catalog.SameName(rel.name, qualifier.Name) && (found == nil || rel.inSchema(qualifier.Schema)) {
				found = rel
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (rel *relation) inSchema(schema string) bool {
	return len(rel.tables) > 0 && catalog.SameName(rel.tables[0].Name.Schema, schema)
}

// column returns where a known column of the relation comes from.
func (rel *relation) column(name string) (origins []Target, known bool) {
	for _, t := range rel.tables {
		if c := t.Column(name); c != nil {
			origins = append(origins, Target{t, c.Name})
		}
	}
	if origins != nil {
		return origins, true
	}
	return outputNamed(rel.outputs, name)
}

// computes reports whether a subquery's column is more than another column passed on.
func (rel *relation) computes(name string) bool {
	return slices.ContainsFunc(rel.outputs, func(o output) bool { return o.computed && catalog.SameName(o.name, name) })
}

// spells reports whether the relation has a column of this name where case matters.
func (rel *relation) spells(name string) bool {
	for _, t := range rel.tables {
		if c := t.Column(name); c != nil && (c.Name == name || !c.Exact) {
			return true
		}
	}
	return slices.ContainsFunc(rel.outputs, func(o output) bool {
		return o.name == name || o.anyCase && catalog.SameName(o.name, name)
	})
}

func outputNamed(outputs []output, name string) ([]Target, bool) {
	for _, o := range outputs {
		if catalog.SameName(o.name, name) {
			return o.origins, true
		}
	}
	return nil, false
}

// unlisted returns the targets for a column that the relation is not known to have.
func (rel *relation) unlisted(name string) []Target {
	tables := rel.tables
	if len(rel.behind) == 1 {
		tables = rel.behind
	}
	targets := make([]Target, len(tables))
	for i, t := range tables {
		targets[i] = Target{t, strings.ToLower(name)}
	}
	return targets
}

func (rel *relation) hides(name string) bool {
	return rel.qualifiedOnly || slices.ContainsFunc(rel.hidden, func(hidden string) bool {
		return catalog.SameName(hidden, name)
	})
}

// columns returns all known columns, in order.
func (rel *relation) columns() []output {
	if len(rel.tables) == 0 {
		return rel.outputs
	}
	var all []output
	for n, t := range rel.tables {
		for _, c := range t.Columns {
			i := -1
			if n > 0 {
				i = slices.IndexFunc(all, func(o output) bool { return catalog.SameName(o.name, c.Name) })
			}
			if i < 0 {
				i, all = len(all), append(all, output{name: c.Name, anyCase: !c.Exact, invisible: c.Invisible})
			}
			all[i].origins = append(all[i].origins, Target{t, c.Name})
		}
	}
	return all
}

// visible returns the columns that SQL reaches without naming them.
func (rel *relation) visible() []output {
	all, isInvisible := rel.columns(), func(o output) bool { return o.invisible }
	if slices.ContainsFunc(all, isInvisible) {
		return slices.DeleteFunc(slices.Clone(all), isInvisible)
	}
	return all
}

// renamed applies a list of column aliases.
func (rel *relation) renamed(names []string) *relation {
	if len(names) == 0 {
		return rel
	}
	outputs := slices.Clone(rel.columns())
	for i, name := range names {
		if i == len(outputs) {
			outputs = append(outputs, output{})
		}
		outputs[i].name, outputs[i].anyCase = name, false
	}
	return &relation{name: rel.name, grade: rel.grade, outputs: outputs, open: rel.open}
}

func tablesOf(relations []*relation) []*catalog.Table {
	var tables []*catalog.Table
	for _, rel := range relations {
		for _, t := range rel.tables {
			if !slices.Contains(tables, t) {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// isPseudoColumn reports whether a name that the parsers take for a column is built in.
func isPseudoColumn(c query.Column) bool {
	switch strings.ToLower(c.Name) {
	case "nextval", "currval", "rowid", "_rowid", "_rowid_", "ctid", "xmin", "xmax", "cmin", "cmax", "tableoid",
		"ora_rowscn":
		return true
	case "rownum", "sysdate", "systimestamp", "connect_by_isleaf", "connect_by_iscycle", "sessiontimezone", "dbtimezone":
		return c.Table.Name == ""
	}
	return false
}

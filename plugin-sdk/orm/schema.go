package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Declaration says where an entity is written, for the tables that it declares.
type Declaration struct {
	// Table is the pattern for each table, whose name and columns are then filled in.
	// Only the entity's own tables get its Entity and Comment.
	fact.Table
	// Field returns the id of the declaration behind an attribute, and its line if it is in the same file.
	Field func(*Attribute) (id string, line int)
	// Resolve is needed only for Deferred relations.
	Resolve Resolver
}

// Tables returns the schema that an entity declares: its own tables, its join and
// collection tables, and the columns that it adds to the tables of others.
func (e *Entity) Tables(d Declaration) []fact.Table {
	s, parent := schema{Declaration: d}, e.Parent
	if parent == nil {
		parent = &Entity{}
	}
	for _, row := range e.Rows {
		inherited := slices.ContainsFunc(parent.Rows, func(r Row) bool { return r.Table == row.Table })
		if !inherited || row.Table == e.Primary.Table {
			own := s.table(row.Table)
			own.Entity, own.Comment = d.Entity, d.Comment
		}
	}
	for _, a := range e.Attributes {
		if !slices.Contains(parent.Attributes, a) {
			s.addAttribute(a)
		}
	}
	for i, row := range e.Rows {
		if s.index(row.Table) < 0 {
			continue
		}
		for k, name := range row.Key {
			column := fact.Column{Name: name, Primary: true, NotNull: true}
			if i > 0 {
				column.References = e.Rows[0].reference(k)
			}
			s.add(row.Table, column, nil)
		}
	}
	if e.Parent == nil {
		s.add(e.Primary.Table, fact.Column{Name: e.Discriminator}, nil)
		s.add(e.Primary.Table, fact.Column{Name: e.SoftDelete}, nil)
	}
	return s.tables
}

func (r Row) reference(i int) *fact.ColumnName {
	if r.Table == "" || i >= len(r.Key) {
		return nil
	}
	return &fact.ColumnName{Table: r.Table, Column: r.Key[i]}
}

type schema struct {
	Declaration
	tables []fact.Table
}

func (s *schema) index(table string) int {
	return slices.IndexFunc(s.tables, func(t fact.Table) bool { return t.Name == table })
}

func (s *schema) table(name string) *fact.Table {
	if s.index(name) < 0 {
		table := s.Table
		table.Name, table.Entity, table.Comment = name, "", ""
		s.tables = append(s.tables, table)
	}
	return &s.tables[s.index(name)]
}

func (s *schema) addAttribute(a *Attribute) {
	a = s.Resolve.complete(a)
	for _, part := range a.Parts {
		s.addAttribute(part)
	}
	column := a.Column
	column.Primary = column.Primary || a.Is(Key)
	s.add(a.Table, column, a)
	for _, name := range a.Link.Extra {
		s.add(a.Table, fact.Column{Name: name}, nil)
	}
	if a.Link.Inverse {
		return
	}
	var key fact.Column
	if a.Kind != Elements {
		key = a.Column
	}
	for i, name := range a.Link.Far {
		key.Name, key.Primary, key.References = name, key.Primary || a.Is(Key), a.Link.Target.reference(i)
		s.add(a.Table, key, a)
	}
	mapped := a
	if a.OwnsTable() {
		mapped = nil // the attribute stands for the other column
	}
	for i, name := range a.Link.Near {
		key.Name, key.References = name, a.Link.Owner.reference(i)
		s.add(a.Table, key, mapped)
	}
}

// add keeps the first account of a column, with the foreign key of a later one.
func (s *schema) add(table string, column fact.Column, mapped *Attribute) {
	if table == "" || column.Name == "" {
		return
	}
	t := s.table(table)
	if at := slices.IndexFunc(t.Columns, func(c fact.Column) bool { return c.Name == column.Name }); at >= 0 {
		if known := &t.Columns[at]; known.References == nil {
			known.References, known.OnDelete, known.OnUpdate = column.References, column.OnDelete, column.OnUpdate
		}
		return
	}
	if mapped != nil && s.Field != nil {
		column.Field, column.Line = s.Field(mapped)
	}
	t.Columns = append(t.Columns, column)
}

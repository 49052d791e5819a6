package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/orm"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Tables returns the schema that an entity's class declares: its own tables, its
// join and collection tables, and the columns that it adds to those of others.
func (m *Model) Tables(e *orm.Entity) []fact.Table {
	own := m.byEntity[e]
	s := schema{class: own.class}
	for _, row := range e.Rows {
		if own.sharesRows() && row.Table != own.table && slices.ContainsFunc(e.Parent.Rows, func(r orm.Row) bool { return r.Table == row.Table }) {
			continue
		}
		s.table(row.Table).Entity = own.class.ID()
	}
	for _, a := range e.Attributes {
		if !own.sharesRows() || !slices.Contains(e.Parent.Attributes, a) {
			m.addColumns(&s, a)
		}
	}
	for i, row := range e.Rows {
		if slices.ContainsFunc(s.tables, func(t fact.Table) bool { return t.Name == row.Table }) {
			for k, name := range row.Key {
				column := fact.Column{Name: name, Primary: true, NotNull: true}
				if i > 0 {
					column.References = reference(e.Rows[0], k)
				}
				s.add(row.Table, column, nil)
			}
		}
	}
	if e.Parent == nil {
		s.add(own.table, fact.Column{Name: e.Discriminator}, nil)
		s.add(own.table, fact.Column{Name: e.SoftDelete}, nil)
	}
	managed := altersSchema(own.class.File())
	for i := range s.tables {
		s.tables[i].Managed = managed
	}
	return s.tables
}

type altersKey struct{ module int }

// altersSchema reports whether the application changes its tables in ways that no schema file shows.
func altersSchema(file *model.File) bool {
	return model.Memo(file.World(), altersKey{file.Module.Index}, func() bool {
		env := setting.Env(file)
		mode := cmp.Or(env.Get("spring.jpa.hibernate.ddl-auto", "quarkus.hibernate-orm.database.generation"), providerProperty(env, "hibernate.hbm2ddl.auto"))
		migrations := meta.Subtypes(file.World(), "org.flywaydb.core.api.migration.BaseJavaMigration", "org.flywaydb.core.api.migration.JavaMigration")
		return mode == "update" || strings.Contains(mode, "create") || len(meta.Running(migrations, file)) > 0
	})
}

func (m *Model) addColumns(s *schema, a *orm.Attribute) {
	for _, part := range a.Parts {
		m.addColumns(s, part)
	}
	field := m.Field(a)
	s.add(a.Table, a.Column, field)
	for _, name := range a.Link.Extra {
		s.add(a.Table, fact.Column{Name: name}, nil)
	}
	if a.Link.Inverse {
		return
	}
	for i, name := range a.Link.Far {
		s.add(a.Table, fact.Column{Name: name, Primary: a.ID, References: reference(a.Link.Target, i)}, field)
	}
	if len(a.Link.Far) > 0 || a.Kind == orm.Elements {
		field = nil // it stands for the other column
	}
	for i, name := range a.Link.Near {
		s.add(a.Table, fact.Column{Name: name, References: reference(a.Link.Owner, i)}, field)
	}
}

func reference(to orm.Row, i int) *fact.ColumnName {
	if to.Table == "" || i >= len(to.Key) {
		return nil
	}
	return &fact.ColumnName{Table: to.Table, Column: to.Key[i]}
}

type schema struct {
	class  *model.Class
	tables []fact.Table
}

func (s *schema) table(name string) *fact.Table {
	at := slices.IndexFunc(s.tables, func(t fact.Table) bool { return t.Name == name })
	if at < 0 {
		at, s.tables = len(s.tables), append(s.tables, fact.Table{Name: name, Line: s.class.Line()})
	}
	return &s.tables[at]
}

// add keeps the first account of a column, with the foreign key of a later one.
func (s *schema) add(table string, column fact.Column, field *model.Field) {
	if table == "" || column.Name == "" {
		return
	}
	t := s.table(table)
	if at := slices.IndexFunc(t.Columns, func(c fact.Column) bool { return c.Name == column.Name }); at >= 0 {
		if t.Columns[at].References == nil {
			t.Columns[at].References = column.References
		}
		return
	}
	if column.Field = field.ID(); field.File() == s.class.File() {
		column.Line = field.Line()
	}
	t.Columns = append(t.Columns, column)
}

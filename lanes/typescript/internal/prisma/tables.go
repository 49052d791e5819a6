package prisma

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var dialects = map[string]string{
	"postgresql": "postgresql", "postgres": "postgresql", "cockroachdb": "postgresql", "mysql": "mysql", "sqlite": "sqlite", "sqlserver": "sqlserver",
}

// declare adds the models of the unit's schema file, and their tables.
func declare(u *script.Unit) {
	for _, s := range schemas(u) {
		file := s.files[u.File.Path]
		if file == nil {
			continue
		}
		if dialect := dialects[file.Provider]; dialect != "" {
			u.Out.DataSources = []fact.DataSource{{Dialect: dialect}}
		}
		u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir})
		for _, m := range file.Models {
			s.declareModel(u, m)
		}
	}
}

func declaration(u *script.Unit, d definition, kind, parent string) (id string, fresh bool) {
	id = fact.SymbolPrefix + u.File.Path + "#" + d.Name
	if parent != "" {
		id = parent + "." + d.Name
	}
	if slices.ContainsFunc(u.Out.Declarations, func(other fact.Declaration) bool { return other.ID == id }) {
		return id, false
	}
	u.Out.Declarations = append(u.Out.Declarations, fact.Declaration{
		ID: id, Name: d.Name, Kind: kind, Parent: parent, Signature: d.Signature, Span: d.Span, Digest: d.Digest,
	})
	return id, true
}

func (s *schema) declareModel(u *script.Unit, m *model) {
	entity, fresh := declaration(u, m.Definition, m.Kind, "")
	if !fresh {
		return
	}
	table := fact.Table{Name: m.table(), Entity: entity, Authoritative: true, Comment: m.Definition.Comment, Line: m.Definition.Span.Line}
	references := map[string]*fact.ColumnName{}
	for _, f := range m.Fields {
		id, _ := declaration(u, f.Definition, "field", entity)
		if s.target(f) == nil {
			table.Columns = append(table.Columns, fact.Column{
				Name: f.Column, Field: id, Type: f.columnType(), NotNull: !f.Optional && !f.List, HasDefault: f.HasDefault || f.Stamps,
				Primary: f.ID, Comment: f.Definition.Comment, Line: f.Definition.Span.Line,
			})
			continue
		}
		r := s.relation(m, f)
		for i := range min(len(r.keys), len(r.references)) {
			if r.inline {
				references[r.keys[i].Column] = &r.references[i]
			}
		}
		if r.joinTable != "" && m.Definition.Name <= f.Type {
			declareJoinTable(u, r, f.Definition.Span.Line)
		}
	}
	for i := range table.Columns {
		table.Columns[i].References = references[table.Columns[i].Name]
	}
	u.Out.Tables = append(u.Out.Tables, table)
}

func declareJoinTable(u *script.Unit, r relation, line int) {
	if slices.ContainsFunc(u.Out.Tables, func(t fact.Table) bool { return t.Name == r.joinTable }) {
		return
	}
	table := fact.Table{Name: r.joinTable, Authoritative: true, Line: line}
	for i, key := range r.keys {
		column := fact.Column{Name: key.Column, NotNull: true, Primary: true, Line: line}
		if len(r.references) == len(r.keys) {
			column.References = &r.references[i]
		}
		table.Columns = append(table.Columns, column)
	}
	u.Out.Tables = append(u.Out.Tables, table)
}

var columnTypes = map[string]string{
	"String": "text", "Int": "integer", "BigInt": "bigint", "Float": "double precision", "Decimal": "decimal",
	"Boolean": "boolean", "DateTime": "timestamp", "Json": "json", "Bytes": "blob",
}

func (f *field) columnType() string {
	name := cmp.Or(f.NativeType, columnTypes[f.Type], strings.TrimSuffix(f.Type, "Unsupported"))
	if f.List {
		return name + "[]"
	}
	return name
}

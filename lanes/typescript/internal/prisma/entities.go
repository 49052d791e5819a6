package prisma

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func modelOf(e *orm.Entity) *model { m, _ := e.Source.(*model); return m }

func fieldOf(a *orm.Attribute) *field { f, _ := a.Source.(*field); return f }

// target returns the entity that a field leads to, or nil for a column.
func (s *schema) target(f *field) *orm.Entity {
	if e := s.models[accessor(f.Type)]; e != nil && e.Name == f.Type {
		return e
	}
	return nil
}

// relate gives the entities their columns, and then the relations that refer to those.
func (s *schema) relate() {
	for _, e := range s.models {
		m := modelOf(e)
		var columns []*orm.Attribute
		for _, f := range m.Fields {
			if s.target(f) == nil {
				columns = append(columns, f.column())
			}
		}
		*e = *orm.NewEntity(e.Name, ormcall.Qualified(m.Schema, m.Table), columns)
		e.Source = m
	}
	for _, e := range s.models {
		for _, f := range modelOf(e).Fields {
			if to := s.target(f); to != nil {
				e.Attributes = append(e.Attributes, relation(e, f, to))
			}
		}
	}
}

// attribute starts the attribute of a field. One that the client leaves out has no name.
func (f *field) attribute() *orm.Attribute {
	if f.Ignored {
		return &orm.Attribute{Source: f, Traits: orm.NoSelect}
	}
	return &orm.Attribute{Source: f, Name: f.Definition.Name}
}

var columnTypes = map[string]string{
	"String": "text", "Int": "integer", "BigInt": "bigint", "Float": "double precision", "Decimal": "decimal",
	"Boolean": "boolean", "DateTime": "timestamp", "Json": "json", "Bytes": "blob", "Unsupported": "",
}

func (f *field) column() *orm.Attribute {
	a := f.attribute()
	a.Traits |= orm.Key.If(f.ID) | orm.SetOnUpdate.If(f.Stamps) | orm.SetOnInsert.If(f.ClientDefault && !f.Ignored)
	typ, isScalar := columnTypes[f.Type]
	if !isScalar {
		typ = f.Type
	}
	a.Column = fact.Column{
		Name: f.Column, Type: cmp.Or(f.NativeType, typ), NotNull: !f.Optional && !f.List,
		HasDefault: f.HasDefault || f.Stamps, Primary: f.ID, Comment: f.Definition.Comment,
	}
	if f.List {
		a.Column.Type += "[]"
	}
	return a
}

func relation(from *orm.Entity, f *field, to *orm.Entity) *orm.Attribute {
	a := f.attribute()
	a.Kind, a.Target, a.Traits = orm.ToOne, to, a.Traits|orm.Lazy
	if f.List && f.Keys == nil {
		a.Kind = orm.ToMany
	}
	back := &field{}
	for _, other := range modelOf(to).Fields {
		if other != f && other.Type == from.Name && other.Relation == f.Relation {
			back = other
		}
	}
	switch {
	case f.Keys != nil:
		a.Table, a.Link = from.Primary.Table, foreignKey(from, f, to)
		a.Column.OnDelete, a.Column.OnUpdate = ormcall.Action(f.OnDelete), ormcall.Action(cmp.Or(f.OnUpdate, "Cascade"))
		if f.OnDelete == "" && f.Optional {
			a.Column.OnDelete = fact.SetNull
		}
	case back.Keys != nil:
		a.Table, a.Link = to.Primary.Table, foreignKey(to, back, from).Reversed()
	case f.List:
		// The columns of an implicit join table, A and B, are the two models in the order of their names.
		isFirst := cmp.Or(cmp.Compare(from.Name, to.Name), cmp.Compare(f.Definition.Name, back.Definition.Name)) < 0
		if !isFirst {
			from, to = to, from
		}
		a.Table = ormcall.Qualified(modelOf(from).Schema, "_"+cmp.Or(f.Relation, from.Name+"To"+to.Name))
		a.Column = fact.Column{NotNull: true, Primary: true, OnDelete: fact.Cascade, OnUpdate: fact.Cascade}
		a.Link = orm.Link{Near: []string{"A"}, Owner: from.Primary, Far: []string{"B"}, Target: to.Primary}
		if !isFirst {
			a.Link = a.Link.Reversed()
		}
	}
	return a
}

func foreignKey(from *orm.Entity, f *field, to *orm.Entity) orm.Link {
	target := orm.Row{Table: to.Primary.Table, Key: modelOf(to).columns(f.References)}
	return orm.Link{Far: modelOf(from).columns(f.Keys), Target: target}
}

func (m *model) columns(fields []string) (columns []string) {
	for _, name := range fields {
		if at := slices.IndexFunc(m.Fields, func(f *field) bool { return f.Definition.Name == name }); at >= 0 {
			columns = append(columns, m.Fields[at].Column)
		}
	}
	return columns
}

// declare adds the models of the unit's schema file, and their tables.
func declare(u *script.Unit) {
	for _, s := range schemas(u) {
		file := s.files[u.File.Path]
		if file == nil {
			continue
		}
		ormcall.AddSource(u, file.Provider)
		u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir})
		for _, m := range file.Models {
			if e := s.models[accessor(m.Definition.Name)]; modelOf(e) == m {
				declareModel(u, e)
			}
		}
	}
}

var sharing = orm.Sharing{ID: func(e *orm.Entity, operation string) string {
	return ormcall.SharedID(modelOf(e).symbol, operation)
}}

func declareModel(u *script.Unit, e *orm.Entity) {
	m, id := modelOf(e), modelOf(e).symbol
	sharing.DeclareReads(u.Out, e, m.Definition.Span.Line)
	first := len(u.Out.Declarations)
	add := func(d definition, kind, id, parent string) {
		if !slices.ContainsFunc(u.Out.Declarations[first:],
			func(other fact.Declaration) bool { return other.ID == id }) {
			u.Out.Declarations = append(u.Out.Declarations, fact.Declaration{
				ID: id, Name: d.Name, Kind: kind, Parent: parent, Signature: d.Signature, Span: d.Span,
				Digest: d.Digest,
			})
		}
	}
	add(m.Definition, m.Kind, id, "")
	for _, f := range m.Fields {
		add(f.Definition, "field", id+"."+f.Definition.Name, id)
	}
	u.Out.Tables = append(u.Out.Tables, e.Tables(orm.Declaration{
		Table: fact.Table{Entity: id, Authoritative: true, Comment: m.Definition.Comment, Line: m.Definition.Span.Line},
		Field: func(a *orm.Attribute) (string, int) {
			d := fieldOf(a).Definition
			return id + "." + d.Name, d.Span.Line
		},
	})...)
}

// Package crud is the common part of the libraries that give a MyBatis mapper ready-made statements
// for an entity, such as MyBatis-Plus and tk.mybatis.
//
// A library's adapter maps a class to an [Entity], says which [Operation] each method is, and reads the
// call's query objects into a [Query]. This package turns the three into statements. Each mapper has one
// for every operation, which touches what any call would. A call whose query adds to it gets a copy
// with the rest, and one whose query narrows it gets a copy that stands in its place.
package crud

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An Entity is a class with the one table that it maps.
type Entity struct {
	*orm.Entity
	Class *model.Class
	// ResultMap names the result map that selects go through, if the entity chooses one.
	ResultMap string
}

// NewEntity returns the entity of a class. softDelete is the attribute that marks a row as deleted, or nil.
func NewEntity(class *model.Class, table string, attributes []*orm.Attribute, softDelete *orm.Attribute) *Entity {
	e := &Entity{Entity: orm.NewEntity(class.Name, unquoted(table), attributes), Class: class}
	if softDelete != nil {
		softDelete.Traits |= orm.NoUpdate
		e.SoftDelete = softDelete.Column.Name
	}
	return e
}

// NewAttribute returns the attribute that maps a field to a column.
func NewAttribute(field *model.Field, column string, traits orm.Traits) *orm.Attribute {
	onInsert, onUpdate := mybatis.Filled(field.File(), field.Name)
	traits |= orm.SetOnInsert.If(onInsert) | orm.SetOnUpdate.If(onUpdate)
	traits |= orm.MayDefault.If(traits&orm.Key != 0) // global settings may leave any key to the database
	return &orm.Attribute{Name: field.Name, Column: fact.Column{Name: unquoted(column)}, Traits: traits, Source: field}
}

func fieldOf(a *orm.Attribute) *model.Field {
	field, _ := a.Source.(*model.Field)
	return field
}

// Fields returns the instance fields of a class, then those that it inherits.
func Fields(class *model.Class) (fields []*model.Field) {
	for _, t := range class.Ancestors() {
		if t.Class.IsLibrary() {
			continue
		}
		for _, f := range t.Class.Fields() {
			if !f.Has(ir.Static|ir.Transient) && class.Field(f.Name) == f {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// unquoted returns a name without the quotes or brackets around its parts.
var unquoted = strings.NewReplacer("`", "", `"`, "", "[", "", "]", "", " ", "").Replace

// Property returns the attribute with that name, whatever its case, or nil.
func (e *Entity) Property(name string) *orm.Attribute {
	return e.find(func(a *orm.Attribute) bool { return strings.EqualFold(a.Name, name) })
}

// Accessor returns the attribute that a getter or setter stands for, or nil.
func (e *Entity) Accessor(method string) *orm.Attribute {
	for _, verb := range [...]string{"get", "set", "is", ""} {
		if name, ok := strings.CutPrefix(method, verb); ok && e.Property(name) != nil {
			return e.Property(name)
		}
	}
	return e.Property("is" + strings.TrimPrefix(method, "set"))
}

func (e *Entity) column(name string) *orm.Attribute {
	name = unquoted(name)
	return e.find(func(a *orm.Attribute) bool { return strings.EqualFold(a.Column.Name, name) })
}

func (e *Entity) find(wanted func(*orm.Attribute) bool) *orm.Attribute {
	if e == nil {
		return nil
	}
	if i := slices.IndexFunc(e.Attributes, wanted); i >= 0 {
		return e.Attributes[i]
	}
	return nil
}

// Declare adds the entity's table to the shard of the class at hand: its own, or its mapper's.
func (e *Entity) Declare(out *link.Out, at *model.Class, dataSource string) {
	e.declareMapping(out)
	out.Shard.Tables = append(out.Shard.Tables, e.Tables(orm.Declaration{
		Table: fact.Table{Entity: e.Class.ID(), DataSource: dataSource, Line: at.Line()},
		Field: func(a *orm.Attribute) (id string, line int) { return sqlsite.Locate(fieldOf(a), out.File) },
	})...)
}

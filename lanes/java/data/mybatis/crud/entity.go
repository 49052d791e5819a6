// Package crud is the common part of the libraries that give a MyBatis mapper ready-made
// statements for an entity. A library maps entities and reads its query objects; this
// package says which columns the statements then touch.
package crud

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An Entity is a class with the table that it maps.
type Entity struct {
	Class   *model.Class
	Table   string
	Columns []Column
	// Open says that the class inherits fields which cannot be seen.
	Open bool
	// ResultMap names the result map that selects go through, if the entity chooses one.
	ResultMap string
}

// A Column is a mapped field.
type Column struct {
	Name   string
	Field  *model.Field
	Traits Traits
}

// Traits say how the ready-made statements treat a column.
type Traits uint16

// The traits.
const (
	Key Traits = 1 << iota
	// Tombstone marks rows as deleted: every statement tests it, and a delete sets it.
	Tombstone
	Version
	FilledOnUpdate
	DefaultOrder
	NotSelected
	NotInserted
	NotUpdated
	// AlwaysUpdated is written even when its field is null.
	AlwaysUpdated
)

// If returns t when the condition holds, and otherwise no trait.
func (t Traits) If(condition bool) Traits {
	if condition {
		return t
	}
	return 0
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

// SnakeCase puts an underscore before each capital but the first, as these libraries do.
func SnakeCase(name string) string {
	var out strings.Builder
	for i := range len(name) {
		if i > 0 && 'A' <= name[i] && name[i] <= 'Z' {
			out.WriteByte('_')
		}
		out.WriteByte(name[i])
	}
	return strings.ToLower(out.String())
}

// Unquoted returns a name without the quotes or brackets around its parts.
func Unquoted(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("`\"[] ", r) {
			return -1
		}
		return r
	}, name)
}

// Property returns the column of the field with that name, whatever its case, or nil.
func (e *Entity) Property(name string) *Column {
	return e.find(func(c Column) bool { return strings.EqualFold(c.Field.Name, name) })
}

// Accessor returns the column that a getter or setter stands for, or nil.
func (e *Entity) Accessor(method string) *Column {
	for _, verb := range [...]string{"get", "set", "is", ""} {
		if name, ok := strings.CutPrefix(method, verb); ok && e.Property(name) != nil {
			return e.Property(name)
		}
	}
	return e.Property("is" + strings.TrimPrefix(method, "set"))
}

func (e *Entity) column(name string) *Column {
	name = Unquoted(name)
	return e.find(func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

func (e *Entity) find(wanted func(Column) bool) *Column {
	if e == nil {
		return nil
	}
	if i := slices.IndexFunc(e.Columns, wanted); i >= 0 {
		return &e.Columns[i]
	}
	return nil
}

// Has reports whether some column has the trait.
func (e *Entity) Has(trait Traits) bool {
	return e.find(func(c Column) bool { return c.Traits&trait != 0 }) != nil
}

// Declare adds the entity's table to the shard of the class at hand: its own, or its mapper's.
func (e *Entity) Declare(out *link.Out, at *model.Class, dataSource string) {
	table := fact.Table{Name: e.Table, Entity: e.Class.ID(), DataSource: dataSource, Line: at.Line()}
	for _, c := range e.Columns {
		column := fact.Column{Name: c.Name, Field: c.Field.ID(), Primary: c.Traits&Key != 0}
		if c.Field.File() == out.File {
			column.Line = c.Field.Line()
		}
		table.Columns = append(table.Columns, column)
	}
	out.Shard.Tables = append(out.Shard.Tables, table)
}

// Package orm says which tables and columns the operations of a JPA provider
// touch, given how entities are mapped. It knows nothing of Java syntax.
package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An Entity is a mapped class with physical names throughout.
type Entity struct {
	// Name is what queries call it.
	Name string
	// Rows are the tables that hold one instance, the root of the hierarchy first.
	// An abstract class with a table for each subclass has none.
	Rows []Row
	// Primary is the row that other tables refer to.
	Primary Row
	// Attributes include inherited ones, which are shared with the parent unless
	// each class has its own table.
	Attributes []*Attribute
	Parent     *Entity
	Children   []*Entity
	// Discriminator is a column of the first row, if the hierarchy has one.
	Discriminator string
	Immutable     bool
	// SoftDelete is a column of the first row that a removal sets and every query tests.
	SoftDelete string
	// DeleteSQL replaces the removal of the row; Restriction is SQL added to every load.
	DeleteSQL, Restriction string
}

// A Row is one table of an entity, with the columns that identify the instance there.
type Row struct {
	Table string
	Key   []string
}

// Kind says what an attribute holds.
type Kind uint8

// The kinds of attribute.
const (
	Basic Kind = iota
	Embedded
	ToOne
	ToMany
	Elements
)

// Cascade is a set of operations that pass along an association.
type Cascade uint8

// The operations that change or read rows.
const (
	Persist Cascade = 1 << iota
	Merge
	Remove
)

// An Attribute is a persistent field or property.
type Attribute struct {
	Name string
	Kind Kind
	// Table holds Column, or for an association or collection, the columns of its Link.
	Table string
	// Column is that of a Basic attribute or of basic Elements.
	Column fact.Column
	// Formula is SQL that computes a Basic attribute with no column.
	Formula string
	// Parts are the attributes of an embeddable.
	Parts []*Attribute
	// Target is nil when the association leads outside the project.
	Target *Entity
	Link   Link

	ID, Lazy, NoInsert, NoUpdate bool
	// Stamped marks what the provider sets on every update: a version or an audit field.
	Stamped bool
	Cascade Cascade
	// Orphans says that an instance dropped from the association is removed.
	Orphans bool
}

// A Link names the columns of Attribute.Table that tie an owner to its targets.
// A foreign key in the owner's row has only Far, one in the target's row only
// Near, and a join table both.
type Link struct {
	// Near refers to Owner, and Far to Target.
	Near, Far     []string
	Owner, Target Row
	// Extra holds a list's order or a map's key.
	Extra []string
	// Inverse marks the side that the provider never writes.
	Inverse bool
}

// Family returns e and its subclasses at any depth.
func (e *Entity) Family() []*Entity {
	family := []*Entity{e}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].Children...)
	}
	return family
}

// Named returns the attribute of e with that name, as each table of the family maps it.
func (e *Entity) Named(name string) []*Attribute {
	var found []*Attribute
	for _, member := range e.Family() {
		for _, a := range named(member.Attributes, name) {
			if !slices.Contains(found, a) {
				found = append(found, a)
			}
		}
	}
	return found
}

func named(attributes []*Attribute, name string) []*Attribute {
	for i, a := range attributes {
		if a.Name == name {
			return attributes[i : i+1]
		}
	}
	return nil
}

// IsLink reports whether the attribute is an association or a collection.
func (a *Attribute) IsLink() bool { return a.Kind >= ToOne }

// InRow reports whether the attribute is a foreign key in its owner's own row.
func (a *Attribute) InRow() bool { return a.Kind == ToOne && len(a.Link.Near) == 0 }

// Columns returns a basic attribute's column, or an association's foreign key.
func (a *Attribute) Columns() []string {
	if a.Column.Name != "" {
		return []string{a.Column.Name}
	}
	return a.Link.Far
}

// OwnsTable reports whether the attribute has a join table or a collection table.
func (a *Attribute) OwnsTable() bool {
	return a.Kind == Elements || (len(a.Link.Near) > 0 && len(a.Link.Far) > 0)
}

// Flatten replaces embedded attributes with their parts, at any depth.
func Flatten(attributes []*Attribute) []*Attribute {
	var flat []*Attribute
	for _, a := range attributes {
		if a.Kind == Embedded {
			flat = append(flat, Flatten(a.Parts)...)
		} else {
			flat = append(flat, a)
		}
	}
	return flat
}

package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An Entity is a mapped type, with physical names throughout.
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
	// SoftDelete is a column of the first row that a removal sets and every query tests.
	SoftDelete string
	// DeleteSQL replaces the removal of the row; Restriction is SQL added to every load.
	DeleteSQL, Restriction string
	// KeyAlias is a name that stands for the key in a path, unless an attribute has it.
	KeyAlias string
	// Immutable says that changes to an instance are never written.
	Immutable bool
	// UpdatesWholeRow says that a change of one attribute stores all the others again.
	UpdatesWholeRow bool
	// Open says that the entity has further attributes, which cannot be seen.
	Open bool
	// Source is the adapter's own, such as the class that the entity was read from.
	Source any
}

// A Row is one table of an entity, with the columns that identify the instance there.
type Row struct {
	Table string
	Key   []string
}

// NewEntity returns an entity that has one table, and puts there the attributes that name no other.
func NewEntity(name, table string, attributes []*Attribute) *Entity {
	row := Row{Table: table}
	for _, a := range Flatten(attributes) {
		if a.Table == "" && a.Kind == Basic {
			a.Table = table
		}
		if a.Is(Key) {
			row.Key = append(row.Key, a.Columns()...)
		}
	}
	return &Entity{Name: name, Rows: []Row{row}, Primary: row, Attributes: attributes}
}

// Family returns e and its subclasses at any depth.
func (e *Entity) Family() []*Entity {
	family := []*Entity{e}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].Children...)
	}
	return family
}

// With returns the attributes, embedded ones' parts included, that have one of the traits.
func (e *Entity) With(traits Traits) []*Attribute { return appendWith(nil, e.Attributes, traits) }

func appendWith(found, attributes []*Attribute, traits Traits) []*Attribute {
	for _, a := range attributes {
		if a.Kind == Embedded {
			found = appendWith(found, a.Parts, traits)
		} else if a.Is(traits) {
			found = append(found, a)
		}
	}
	return found
}

// Without returns the attributes, embedded ones' parts included, that have none of the traits.
func (e *Entity) Without(traits Traits) []*Attribute {
	return slices.DeleteFunc(Flatten(e.Attributes), func(a *Attribute) bool { return a.Is(traits) })
}

// An Attribute is a persistent field or property.
type Attribute struct {
	Name string
	Kind Kind
	// Table holds Column, or for a relation or collection, the columns of its Link.
	Table string
	// Column is that of a Basic attribute or of basic Elements. For a relation it has
	// no name, and describes the foreign key: whether it takes null, and its actions.
	Column fact.Column
	// Formula is SQL that computes a Basic attribute with no column.
	Formula string
	// Parts are the attributes of an embedded type.
	Parts []*Attribute
	// Target is nil when the relation leads outside the project.
	Target  *Entity
	Link    Link
	Traits  Traits
	Cascade Cascade
	// Source is the adapter's own, such as the field that the attribute was read from.
	Source any
}

// Kind says what an attribute holds.
type Kind uint8

// The kinds of attribute. Elements is a collection of values or embedded types in a table of its own.
const (
	Basic Kind = iota
	Embedded
	ToOne
	ToMany
	Elements
)

// Traits say how the mapper treats an attribute.
type Traits uint16

// The traits.
const (
	Key            Traits = 1 << iota // it is the identifier, or part of it
	Lazy                              // a relation that is not loaded with its owner
	Deferred                          // a relation whose Target, Table and Link a Resolver supplies
	RemovesOrphans                    // an instance that is dropped from the relation is removed
	NoSelect                          // a load of the whole entity leaves it out
	NoInsert                          // an insert leaves it out
	NoUpdate                          // an update leaves it out
	SetOnInsert                       // the mapper gives it a value on every insert
	SetOnUpdate                       // the mapper gives it a value on every update
	Version                           // an update compares it, for optimistic locking
	UpdatesNull                       // an update that skips null values writes it all the same
	DefaultOrder                      // it orders the rows of a query that has no order
	LoadsKeys                         // a relation whose targets' keys alone are read with its owner
	MayDefault                        // an insert may leave its value to the database
)

// If returns t when the condition holds, and otherwise no trait.
func (t Traits) If(condition bool) Traits {
	if condition {
		return t
	}
	return 0
}

// Cascade is a set of operations that pass along a relation.
type Cascade uint8

// The operations that can cascade.
const (
	Persist Cascade = 1 << iota
	Merge
	Remove
)

// A Link names the columns of Attribute.Table that tie an owner to its targets.
// A foreign key in the owner's row has only Far, one in the target's row only
// Near, and a join table both.
type Link struct {
	// Near refers to Owner, and Far to Target.
	Near, Far     []string
	Owner, Target Row
	// Extra holds a list's order or a map's key.
	Extra []string
	// Inverse marks the side that does not own the columns.
	Inverse bool
}

// Reversed returns the link as the entity at its other end sees it.
func (l Link) Reversed() Link {
	return Link{Near: l.Far, Owner: l.Target, Far: l.Near, Target: l.Owner, Inverse: !l.Inverse}
}

// A Resolver returns a Deferred relation with its Target, Table and Link, and without that trait.
// It returns the same pointers for the same entities, which is how cycles are seen.
type Resolver func(*Attribute) *Attribute

func (r Resolver) complete(a *Attribute) *Attribute {
	if a.Is(Deferred) && r != nil {
		return r(a)
	}
	return a
}

// flatten is Flatten with every relation complete.
func (r Resolver) flatten(attributes []*Attribute) []*Attribute {
	flat := Flatten(attributes)
	for i, a := range flat {
		flat[i] = r.complete(a)
	}
	return flat
}

// Is reports whether the attribute has one of the traits.
func (a *Attribute) Is(traits Traits) bool { return a.Traits&traits != 0 }

// IsLink reports whether the attribute is a relation or a collection.
func (a *Attribute) IsLink() bool { return a.Kind >= ToOne }

// InRow reports whether the attribute is a foreign key in its owner's own row.
func (a *Attribute) InRow() bool { return a.Kind == ToOne && len(a.Link.Near) == 0 }

// Columns returns a basic attribute's column, or a relation's foreign key to its target.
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

// Flatten returns a new list in which embedded attributes are replaced with their parts, at any depth.
func Flatten(attributes []*Attribute) []*Attribute {
	flat := make([]*Attribute, 0, len(attributes))
	for _, a := range attributes {
		if a.Kind == Embedded {
			flat = append(flat, Flatten(a.Parts)...)
		} else {
			flat = append(flat, a)
		}
	}
	return flat
}

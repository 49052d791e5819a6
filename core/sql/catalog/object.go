package catalog

import (
	"cmp"
	"slices"
)

// Kind is the word by which SQL calls something that a database holds.
type Kind string

// The kinds of Object.
const (
	Procedure Kind = "procedure"
	Function  Kind = "function"
	Trigger   Kind = "trigger"
	Policy    Kind = "policy"
	Sequence  Kind = "sequence"
	Type      Kind = "type"
	Extension Kind = "extension"
	Schema    Kind = "schema"
)

// The kinds that are only named, and that no Object has.
const (
	TableKind        Kind = "table"
	ViewKind         Kind = "view"
	MaterializedKind Kind = "materialized view"
	PartitionKind    Kind = "partition"
	foreignKeyKind   Kind = "foreign key"
	IndexKind        Kind = "index"
	Operator         Kind = "operator"
	// WholeCopy is a table made with LIKE … INCLUDING ALL or INDEXES, and DefaultsCopy one that includes less.
	WholeCopy    Kind = "whole copy"
	DefaultsCopy Kind = "copy with defaults"
)

// OfTable reports whether objects of this kind belong to a table rather than a schema.
func (k Kind) OfTable() bool { return k == Trigger || k == Policy }

// An ObjectName is how a statement names an Object.
type ObjectName struct {
	Kind Kind
	Name Name
}

func (n ObjectName) String() string { return string(n.Kind) + " " + n.Name.String() }

// An Object is a type, a sequence, a routine, a trigger, a policy, an extension or a schema.
type Object struct {
	ObjectName `msgpack:",noinline"`
	Place      Place
	// Values are those of an enum.
	Values []string
	// Table is a trigger's or policy's. With Column, it is what a sequence is dropped with.
	Table  Name
	Column string
	// Code is set for a routine, trigger or policy, and never changed.
	Code *Code
	// Disabled marks a trigger that does not fire.
	Disabled bool
}

// Events is a set of the ways in which rows change.
type Events uint8

// The events.
const (
	OnInsert Events = 1 << iota
	OnUpdate
	OnDelete
)

// Code is what a routine or trigger takes and does.
type Code struct {
	// Inputs are the types that tell it from others of its name. A call gives from Least to Most arguments.
	Inputs      []string
	Least, Most int
	// Result is a function's type, or the names of its table's columns. It is empty where it is not that simple.
	Result string
	// Parameters are the names by which a call may give its arguments.
	Parameters []string
	// Columns are those of a function's rows, and RowsOf the table or type that it returns, where it says.
	Columns []string
	RowsOf  Name
	// SQL holds the statements of the body, with a parameter for each variable.
	SQL []string
	// Invokes lists the names that the body applies to arguments outside those statements.
	Invokes []string
	// Alters says that the body may change the schema.
	Alters bool
	// Fields are the columns that the body names through NEW and OLD.
	Fields []RowField
	// Events fire a trigger, an update only if it assigns one of the columns that it Watches, if there are any.
	Events  Events
	Watches []string
}

// A RowField is a column of the row that fired a trigger.
type RowField struct {
	Name     string
	Assigned bool
}

// Find returns the objects that a name may mean: one, or the overloads of a routine.
func (c *Catalog) Find(name ObjectName) []*Object {
	var here, elsewhere []*Object
	for i := range c.Objects {
		o := &c.Objects[i]
		switch {
		case o.Kind != name.Kind || !SameName(o.Name.Name, name.Name.Name):
		case SameName(o.Name.Schema, c.Local(name.Name).Schema):
			here = append(here, o)
		case name.Name.Schema == "" && (!c.WasRemoved(name) || HasName(c.SearchPath, o.Name.Schema)), !c.isPostgres():
			elsewhere = append(elsewhere, o) // a search path or a database's name may lead there
		}
	}
	if here != nil {
		return here
	}
	return elsewhere
}

// WasRemoved reports whether a change dropped or renamed something of this name.
func (c *Catalog) WasRemoved(name ObjectName) bool {
	return slices.ContainsFunc(c.Removed, func(other ObjectName) bool { return c.sameObject(other, name) })
}

func (c *Catalog) sameObject(a, b ObjectName) bool {
	return a.Kind == b.Kind && SameName(a.Name.Name, b.Name.Name) &&
		SameName(c.Local(a.Name).Schema, c.Local(b.Name).Schema)
}

func (c *Catalog) markRemoved(name ObjectName) {
	if !c.WasRemoved(name) {
		c.Removed = append(c.Removed, name)
	}
}

// means reports whether a name, as some definition spelled it, refers to the object.
func (c *Catalog) means(name ObjectName, o *Object) bool {
	return name.Kind == o.Kind && SameName(name.Name.Name, o.Name.Name) &&
		slices.ContainsFunc(c.Find(name), func(found *Object) bool { return found.ObjectName == o.ObjectName })
}

// Existing returns the object that a change's Object stands for, or nil.
func (c *Catalog) Existing(change *Change) *Object {
	wanted := change.Object
	found := c.Find(wanted.ObjectName)
	if change.Op == CreateObject {
		found = slices.DeleteFunc(found, func(o *Object) bool { return !c.sameObject(o.ObjectName, wanted.ObjectName) })
	} else if found == nil && change.Path != nil {
		found = c.Find(ObjectName{wanted.Kind, Name{Name: wanted.Name.Name}})
	}
	for _, o := range found {
		if c.isSame(o, wanted) {
			return o
		}
	}
	return nil
}

// isSame tells apart the triggers of several tables, and PostgreSQL's overloads.
func (c *Catalog) isSame(o, wanted *Object) bool {
	if o.Kind.OfTable() {
		return wanted.Table.Name == "" || SameName(o.Table.Name, wanted.Table.Name)
	}
	return o.Code == nil || wanted.Code == nil || !c.isPostgres() ||
		slices.EqualFunc(o.Code.Inputs, wanted.Code.Inputs, SameType)
}

func (c *Catalog) putObject(o Object) {
	o.Name = c.Local(o.Name)
	if existing := c.Existing(&Change{Op: CreateObject, Object: &o}); existing != nil {
		*existing = o
	} else {
		c.Objects = append(c.Objects, o)
	}
}

func (c *Catalog) applyToObject(change *Change) {
	if change.Op == SetSearchPath {
		c.SearchPath = change.Path
	}
	if change.Op >= SetSearchPath {
		return
	}
	o := c.Existing(change)
	switch {
	case change.Op == CreateObject:
		if o == nil || !change.Optional || change.Replace {
			c.putObject(*change.Object)
		}
	case o == nil:
		if change.Op == DropObject || change.Op == RenameObject {
			c.markRemoved(change.Object.ObjectName)
		}
	case change.Op == DropObject:
		c.dropObject(*o, change.Cascade)
	case change.Op == RenameObject:
		c.renameObject(o, Name{Schema: cmp.Or(change.To.Schema, o.Name.Schema), Name: cmp.Or(change.To.Name, o.Name.Name)})
	case change.Op == AddValue && !slices.Contains(o.Values, change.Name):
		o.Values = append(slices.Clip(o.Values), change.Name)
	case change.Op == RenameValue:
		o.Values = replaced(o.Values, func(value string) bool { return value == change.Name }, change.To.Name)
	case change.Op == OwnSequence:
		o.Table, o.Column = change.Object.Table, change.Object.Column
	}
}

// replaced returns the list with another item for each that matches. The list itself may be shared, and stays.
func replaced[T any](list []T, match func(T) bool, with T) []T {
	if !slices.ContainsFunc(list, match) {
		return list
	}
	list = slices.Clone(list)
	for i := range list {
		if match(list[i]) {
			list[i] = with
		}
	}
	return list
}

// Triggers returns those of a table that fire.
func (c *Catalog) Triggers(t *Table) []*Object {
	return c.ofTable(t, func(o *Object) bool { return o.Kind == Trigger && !o.Disabled })
}

func (c *Catalog) switchTriggers(t *Table, change *Change) {
	isMeant := func(o *Object) bool {
		return o.Kind == Trigger && (change.Name == "" || SameName(o.Name.Name, change.Name))
	}
	for _, trigger := range c.ofTable(t, isMeant) {
		trigger.Disabled = change.Op == DisableTrigger
	}
}

// watchers returns the triggers and policies whose own definitions name a column.
func (c *Catalog) watchers(t *Table, column string) []*Object {
	return c.ofTable(t, func(o *Object) bool { return o.watches(column) })
}

func (c *Catalog) ofTable(t *Table, match func(*Object) bool) (found []*Object) {
	for i := range c.Objects {
		if o := &c.Objects[i]; o.Kind.OfTable() && c.is(o.Table, t) && match(o) {
			found = append(found, o)
		}
	}
	return found
}

// RowFields returns the columns that a trigger names, itself or in the function that holds its code.
func (c *Catalog) RowFields(trigger *Object) []RowField {
	fields := trigger.Code.Fields
	for _, name := range trigger.Code.Invokes {
		for _, function := range c.Find(ObjectName{Function, Name{Name: name}}) {
			fields = slices.Concat(fields, function.Code.Fields)
		}
	}
	return fields
}

// FilledByTrigger reports whether a trigger may give a new row's column its value.
func (c *Catalog) FilledByTrigger(t *Table, column string) bool {
	return slices.ContainsFunc(c.Triggers(t), func(trigger *Object) bool {
		fills := func(field RowField) bool { return field.Assigned && SameName(field.Name, column) }
		return trigger.Code.Events&OnInsert != 0 && slices.ContainsFunc(c.RowFields(trigger), fills)
	})
}

func (o *Object) watches(column string) bool {
	return HasName(o.Code.Watches, column) ||
		slices.ContainsFunc(o.Code.Fields, func(field RowField) bool { return SameName(field.Name, column) })
}

package catalog

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Table is a table or a view.
type Table struct {
	Name        Name
	Comment     string
	Place       Place
	Origin      Origin
	Columns     []Column
	ForeignKeys []ForeignKey
	// Open says that the table may have columns that are not listed.
	Open bool
	View bool
	// Query defines a view. It is kept until all that it names is known.
	Query string
	// Reads lists a view's tables, and the columns that choose its rows.
	Reads []Ref
	// Uses lists the functions, types and sequences that a view names.
	Uses []ObjectName
	// ReadOnly marks a view whose rows are not those of one table.
	Materialized, ReadOnly bool
	// Exact says that case matters in the name, as it does in PostgreSQL's own DDL.
	Exact bool
	// PrimaryName is the name of the primary key, which Indexes leaves out.
	PrimaryName string
	Indexes     []Index
	Checks      []Check
	// Drifted says that its indexes and constraints may not be those listed, as
	// when a migration dropped one by a name that is not known.
	Drifted bool
	// Parents are the tables that it inherits from, or the one that it is a partition of.
	Parents   []Name
	Partition bool
	// PartitionKey lists the columns by which its own rows are partitioned.
	PartitionKey []string
}

// A Column belongs to a Table.
type Column struct {
	Name, Type, Comment string
	Place               Place
	NotNull, Primary    bool
	// HasDefault covers every way in which the database fills the column itself.
	HasDefault bool
	// Sources are what a view's column is computed from.
	Sources []Ref
	// Exact says that case matters in the name.
	Exact bool
	// Generated marks a column that is computed from the Inputs, other columns of its row.
	Generated bool
	Inputs    []string
	// Counter marks a serial, identity or auto-increment column, and Always one that takes no other value.
	Counter, Always bool
	// Invisible keeps it out of "*", and of an insert without a list of columns.
	Invisible bool
	// Uses lists the functions and sequences in its default or expression.
	Uses []ObjectName
}

// A ForeignKey leads from Columns to as many columns of Target, or to its
// primary key when TargetColumns is empty.
type ForeignKey struct {
	Name          string   `json:"name"`
	Columns       []string `json:"columns"`
	Target        Name     `json:"target"`
	TargetColumns []string `json:"targetColumns"`
	// OnDelete and OnUpdate are empty where the key changes no row.
	OnDelete fact.Action `json:"onDelete,omitempty"`
	OnUpdate fact.Action `json:"onUpdate,omitempty"`
}

// ParseAction reads a referential action as SQL spells it, such as "SET NULL".
func ParseAction(text string) fact.Action {
	action := fact.Action(strings.Join(strings.Fields(strings.ToLower(text)), "-"))
	if action != fact.Cascade && action != fact.SetNull && action != fact.SetDefault {
		return ""
	}
	return action
}

// Column returns the column with this name, or nil.
func (t *Table) Column(name string) *Column {
	if i := t.position(name); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// position prefers the very spelling, since two names may differ only in case.
func (t *Table) position(name string) int {
	found := -1
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return i
		}
		if found < 0 && SameName(t.Columns[i].Name, name) {
			found = i
		}
	}
	return found
}

// columnsAmong returns the table's columns that are among the words.
func (t *Table) columnsAmong(words []string) []string {
	var names []string
	for _, word := range words {
		if c := t.Column(word); c != nil && !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// HasName reports whether a list holds the name, in any case.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(other, name) })
}

// Covers reports whether a list holds all the wanted names.
func Covers(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !HasName(names, name) })
}

// SameNames reports whether two lists hold the same names, in any order.
func SameNames(a, b []string) bool { return Covers(a, b) && Covers(b, a) }

// SameName reports whether two names differ at most in case.
func SameName(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

// PrimaryKey returns the names of the key's columns.
func (t *Table) PrimaryKey() []string {
	var key []string
	for _, c := range t.Columns {
		if c.Primary {
			key = append(key, c.Name)
		}
	}
	return key
}

// Clone returns a copy that can be changed freely. The lists that it shares with t are only ever replaced.
func (t *Table) Clone() *Table {
	c := *t
	c.Columns, c.ForeignKeys, c.Reads = slices.Clone(t.Columns), slices.Clone(t.ForeignKeys), slices.Clone(t.Reads)
	c.Indexes, c.Checks, c.Parents = slices.Clone(t.Indexes), slices.Clone(t.Checks), slices.Clone(t.Parents)
	for i := range c.Columns {
		c.Columns[i].Sources = slices.Clone(c.Columns[i].Sources)
	}
	for i := range c.ForeignKeys {
		key := &c.ForeignKeys[i]
		key.Columns, key.TargetColumns = slices.Clone(key.Columns), slices.Clone(key.TargetColumns)
	}
	return &c
}

// Dependencies returns everything that a view reads.
func (t *Table) Dependencies() []Ref {
	refs := slices.Clone(t.Reads)
	for _, c := range t.Columns {
		refs = append(refs, c.Sources...)
	}
	return refs
}

// KeepConstraints gives a table that replaces the DDL's what only DDL says of it.
func (t *Table) KeepConstraints(scripted *Table) {
	t.PrimaryName, t.Indexes, t.Checks = scripted.PrimaryName, slices.Clone(scripted.Indexes),
		slices.Clone(scripted.Checks)
	for _, key := range scripted.ForeignKeys {
		for i := range t.ForeignKeys {
			if SameNames(t.ForeignKeys[i].Columns, key.Columns) {
				t.ForeignKeys[i].Name = key.Name
			}
		}
	}
	for i := range t.Columns {
		if c := scripted.Column(t.Columns[i].Name); c != nil {
			t.Columns[i].Generated, t.Columns[i].Inputs = c.Generated, c.Inputs
		}
	}
}

// Base returns the one table that a view passes its changes on to, or nil.
func (t *Table) Base() *Name {
	var base *Name
	for i, ref := range t.Reads {
		if ref.Column != "" {
			continue
		}
		if base != nil || t.ReadOnly || t.Materialized {
			return nil
		}
		base = &t.Reads[i].Table
	}
	return base
}

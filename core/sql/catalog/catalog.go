// Package catalog models a database's tables, and the changes that migrations
// make to them. Names are compared without regard to case.
package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Name is a table's name. Schema is empty for the default one.
type Name struct {
	Schema string `json:"schema,omitempty"`
	Name   string `json:"name"`
}

// ParseName reads "table" or "schema.table", with or without quotes.
func ParseName(text string) Name {
	parts := strings.Split(text, ".")
	name := Name{Name: Unquote(parts[len(parts)-1])}
	if len(parts) > 1 {
		name.Schema = Unquote(parts[len(parts)-2])
	}
	return name
}

// Unquote removes any dialect's quotes from around a name.
func Unquote(name string) string { return strings.Trim(name, "\"`[] ") }

func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// A Ref names a column, or a whole table when Column is empty.
type Ref struct {
	Table  Name
	Column string
}

// A Place is where something is declared.
type Place struct {
	File string
	Line int
}

// Origin says what declares a table.
type Origin uint8

// The origins.
const (
	FromDDL    Origin = iota
	FromLane          // a schema file that a lane reads
	FromEntity        // only the code that maps it
	Undeclared        // nothing: SQL names it, and no more is known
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

func (t *Table) position(name string) int {
	for i := range t.Columns {
		if SameName(t.Columns[i].Name, name) {
			return i
		}
	}
	return -1
}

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

// Clone returns a copy that shares nothing changeable with t.
func (t *Table) Clone() *Table {
	c := *t
	c.Columns, c.ForeignKeys, c.Reads = slices.Clone(t.Columns), slices.Clone(t.ForeignKeys), slices.Clone(t.Reads)
	for i := range c.Columns {
		c.Columns[i].Sources = slices.Clone(c.Columns[i].Sources)
	}
	for i := range c.ForeignKeys {
		key := &c.ForeignKeys[i]
		key.Columns, key.TargetColumns = slices.Clone(key.Columns), slices.Clone(key.TargetColumns)
	}
	return &c
}

// A Catalog holds the tables of one database.
type Catalog struct {
	Dialect dialect.Dialect
	// Defaults are further names, in lower case, of the default schema.
	Defaults []string
	// Tables is keyed by Key.
	Tables map[string]*Table
	// Gone maps the key of each table that was dropped or renamed to its new name, if any.
	Gone map[string]string
	// qualified says that some table may be outside the default schema.
	qualified bool
}

// New returns an empty catalog.
func New(d dialect.Dialect, defaults ...string) *Catalog {
	c := &Catalog{Dialect: d, Tables: map[string]*Table{}, Gone: map[string]string{}}
	for _, name := range defaults {
		c.Defaults = append(c.Defaults, strings.ToLower(name))
	}
	return c
}

// Clone returns a copy that can be changed freely.
func (c *Catalog) Clone() *Catalog {
	clone := New(c.Dialect, c.Defaults...)
	maps.Copy(clone.Gone, c.Gone)
	clone.qualified = c.qualified
	for key, t := range c.Tables {
		clone.Tables[key] = t.Clone()
	}
	return clone
}

// Local returns the name without its schema if that is the default one.
func (c *Catalog) Local(name Name) Name {
	schema := strings.ToLower(name.Schema)
	if schema == "public" || schema == "dbo" || schema == "main" && c.Dialect == dialect.SQLite || slices.Contains(c.Defaults, schema) {
		name.Schema = ""
	}
	return name
}

// Key is the same for all spellings of a name.
func (c *Catalog) Key(name Name) string { return strings.ToLower(c.Local(name).String()) }

// Table returns the table with this name, or nil.
func (c *Catalog) Table(name Name) *Table { return c.Tables[c.Key(name)] }

// Sorted returns the tables in the order of their keys.
func (c *Catalog) Sorted() []*Table {
	tables := make([]*Table, 0, len(c.Tables))
	for _, key := range slices.Sorted(maps.Keys(c.Tables)) {
		tables = append(tables, c.Tables[key])
	}
	return tables
}

// Elsewhere returns the tables of this name outside the default schema, which
// a search path set outside the repository could make visible.
func (c *Catalog) Elsewhere(name string) []*Table {
	if !c.qualified {
		return nil
	}
	var found []*Table
	for _, t := range c.Tables {
		if t.Name.Schema != "" && SameName(t.Name.Name, name) {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(a, b *Table) int { return strings.Compare(a.Name.Schema, b.Name.Schema) })
	return found
}

// Put adds a table, or replaces the one of the same name.
func (c *Catalog) Put(t *Table) {
	t.Name = c.Local(t.Name)
	c.Tables[c.Key(t.Name)], c.qualified = t, c.qualified || t.Name.Schema != ""
	delete(c.Gone, c.Key(t.Name))
}

// Has reports whether the catalog may hold what ref names.
func (c *Catalog) Has(ref Ref) bool {
	t := c.Table(ref.Table)
	return t != nil && (ref.Column == "" || t.Open || t.Column(ref.Column) != nil)
}

// Dependencies returns everything that a view reads.
func (t *Table) Dependencies() []Ref {
	refs := slices.Clone(t.Reads)
	for _, c := range t.Columns {
		refs = append(refs, c.Sources...)
	}
	return refs
}

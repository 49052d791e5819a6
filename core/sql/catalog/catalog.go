package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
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

// A Catalog holds the tables of one database.
type Catalog struct {
	Dialect dialect.Dialect
	// Defaults are further names, in lower case, of the default schema.
	Defaults []string
	// Tables is keyed by Key.
	Tables map[string]*Table
	// Gone maps the key of each table that was dropped or renamed to its new name, if any.
	Gone map[string]string
	Extras
	// qualified says that some table may be outside the default schema.
	qualified bool
}

// Extras is what a Catalog holds beside its tables.
type Extras struct {
	Objects []Object
	// Removed names the objects and indexes that were dropped or renamed, whether or not they were known.
	Removed []ObjectName
	// SearchPath is the one that a migration set for the database or a role.
	SearchPath []string
	// Obstacles are those that the changes so far have met.
	Obstacles []Obstacle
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
	clone.qualified, clone.SearchPath = c.qualified, c.SearchPath
	clone.Objects, clone.Removed = slices.Clone(c.Objects), slices.Clone(c.Removed)
	clone.Obstacles = slices.Clone(c.Obstacles)
	for key, t := range c.Tables {
		clone.Tables[key] = t.Clone()
	}
	return clone
}

// Local returns the name without its schema if that is the default one.
func (c *Catalog) Local(name Name) Name {
	schema := strings.ToLower(name.Schema)
	if schema == "public" || schema == "dbo" || schema == "main" && c.Dialect == dialect.SQLite ||
		slices.Contains(c.Defaults, schema) {
		name.Schema = ""
	}
	return name
}

// Key is the same for all spellings of a name, unless two tables differ only in case.
func (c *Catalog) Key(name Name) string {
	spelled := c.Local(name).String()
	key := strings.ToLower(spelled)
	if key != spelled && c.Tables[spelled] != nil {
		return spelled
	}
	return key
}

// Search returns the table that a name without a schema means on a search path, or nil.
func (c *Catalog) Search(path []string, name string) *Table {
	for _, schema := range path {
		if t := c.Table(Name{Schema: schema, Name: name}); t != nil {
			return t
		}
	}
	return nil
}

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
	key := c.Key(t.Name)
	if twin := c.Tables[key]; twin != nil && twin.Exact && t.Exact && twin.Name.Name != t.Name.Name {
		if key == t.Name.String() {
			c.Tables[twin.Name.String()] = twin
		} else {
			key = t.Name.String()
		}
	}
	c.Tables[key], c.qualified = t, c.qualified || t.Name.Schema != ""
	delete(c.Gone, c.Key(t.Name))
}

func (c *Catalog) isPostgres() bool { return c.Dialect.Family() == dialect.PostgreSQL }

func (c *Catalog) isMySQL() bool { return c.Dialect.Family() == dialect.MySQL }

// is reports whether a name means the table.
func (c *Catalog) is(name Name, t *Table) bool {
	return SameName(name.Name, t.Name.Name) && c.Key(name) == c.Key(t.Name)
}

// where returns the tables that match, in the order of their names.
func (c *Catalog) where(match func(*Table) bool) []*Table {
	var found []*Table
	for _, t := range c.Tables {
		if match(t) {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(a, b *Table) int { return strings.Compare(a.Name.String(), b.Name.String()) })
	return found
}

// Children returns a table's partitions, and the tables that inherit from it.
func (c *Catalog) Children(t *Table) []*Table {
	if !c.isPostgres() {
		return nil
	}
	return c.where(func(child *Table) bool {
		return slices.ContainsFunc(child.Parents, func(parent Name) bool { return c.is(parent, t) })
	})
}

// Referenced returns the table and columns that a foreign key of t leads to, or nil.
func (c *Catalog) Referenced(t *Table, key *ForeignKey) (*Table, []string) {
	target := c.Table(key.Target)
	if target == nil {
		target = c.Search([]string{t.Name.Schema, ""}, key.Target.Name)
	}
	if target != nil && len(key.TargetColumns) == 0 {
		return target, target.PrimaryKey()
	}
	return target, key.TargetColumns
}

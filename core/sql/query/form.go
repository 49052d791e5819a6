// Package query parses the SQL that applications run into one small form, which
// keeps only what decides the tables and columns that a statement touches.
package query

import "github.com/cascade-graph/cascade/core/sql/catalog"

// HoleMark stands in a name for text that is only known at run time.
const HoleMark = "__hole__"

// Star as a Column's name stands for all columns.
const Star = "*"

// A Query is a SELECT, a set operation, or a statement that changes rows.
type Query struct {
	With []CTE
	// Branches are the sides of a UNION, INTERSECT or EXCEPT.
	Branches []*Query
	// Fields is the select list, or what a change returns.
	Fields []Field
	// From starts with the target of an INSERT or MERGE.
	From []*Source
	// Where holds all expressions that see only the columns of From.
	Where Expr
	// Late holds GROUP BY, HAVING and ORDER BY, which also see the names of Fields.
	Late   Expr
	Writes []Write
	// Incoming is the name by which an upsert refers to the row that it tried to insert.
	Incoming string
	// Loose says that parts of the query see fewer sources than From lists, so a
	// name that fits several is no fault.
	Loose bool
	// Summary says that its rows are not those of its sources one by one, as with DISTINCT or GROUP BY.
	Summary bool
	// Grouping is set for PostgreSQL's GROUP BY.
	Grouping *Grouping
	// Concurrently marks a materialized view's refresh that lets others read it.
	Concurrently bool
	// Truncates marks PostgreSQL's TRUNCATE without CASCADE.
	Truncates bool
}

// A Grouping lists the columns that a query groups by, and those that it uses outside aggregates.
type Grouping struct{ By, Bare []Column }

// A CTE is a named query of a WITH clause.
type CTE struct {
	Name    string
	Columns []string
	Query   *Query
}

// A Field is an item of a select list.
type Field struct {
	// Name is empty where the database makes one up.
	Name string
	Expr Expr
	// Plain says that the expression is nothing but a column.
	Plain bool
	// All is set for "*" and "table.*", with the qualifier if there is one.
	All        *catalog.Name
	Parameters Parameters
}

// A Source is a table, a subquery or a join. One that is none of these, such as
// a table function, has columns that are unknown.
type Source struct {
	Table   catalog.Name
	Query   *Query
	Alias   string
	Columns []string
	Lateral bool
	// Hints are the indexes that it asks for or against.
	Hints []string
	// Function is the one whose rows it is.
	Function catalog.Name

	Left, Right *Source
	Using       []string
	Natural     bool
	// On is a join's condition, or a table function's arguments.
	On Expr
}

// An Expr lists what an expression mentions.
type Expr struct {
	Columns []Column
	Queries []*Query
	// Equal holds the pairs of Columns that are compared with "=".
	Equal    [][2]Column
	Literals []Literal
	// RowFields holds each "(a).b". It is a column if a is a table, and not if a is a column of a composite type.
	RowFields []Column
	// Searches holds the columns of each MATCH … AGAINST.
	Searches [][]Column
}

// A Literal is a string that a column is compared with.
type Literal struct {
	Column Column
	Text   string
}

// ValueKind says how much of a Value the text shows.
type ValueKind uint8

// The kinds of value.
const (
	Computed ValueKind = iota
	Text
	Null
	Default
)

// A Value is what a Write gives to a column.
type Value struct {
	Kind       ValueKind
	Text       string
	Parameters Parameters
	// Column is set if the value is nothing but that.
	Column Column
}

// A Conflict is the key on which an insert gives way. With neither Columns nor Constraint, it is any key.
type Conflict struct {
	Columns             []string
	Constraint          string
	Partial, Expression bool
}

// A Column is a column's name as it was written, with its qualifier.
type Column struct {
	Table catalog.Name
	Name  string
}

func (c Column) String() string {
	if c.Table.Name == "" {
		return c.Name
	}
	return c.Table.String() + "." + c.Name
}

// Op is what a Write does.
type Op uint8

// The operations.
const (
	Insert Op = iota
	Update
	Delete
)

// A Write changes one of the query's sources.
type Write struct {
	Op Op
	// Target is the source's alias or name. When it is empty, an update finds
	// each column among all sources, and the others take the first source.
	Target  string
	Columns []Column
	// Positional marks an insert without a list of columns.
	Positional bool
	// Rows gives an insert's rows. Otherwise Width counts its values.
	Rows  *Query
	Width int
	// Values holds the rows of values that are spelled out.
	Values   [][]Value
	Conflict *Conflict
	// Ignores marks MySQL's IGNORE, and Overrides PostgreSQL's OVERRIDING.
	Ignores, Overrides bool
}

// loadOf returns the insert of rows from outside the database.
func loadOf(columns []Column) Write {
	rows := &Query{Fields: []Field{{All: &catalog.Name{}}}, From: []*Source{{}}}
	return Write{Op: Insert, Columns: columns, Positional: columns == nil, Rows: rows, Overrides: true}
}

func (s *Source) visibleName() string {
	if s.Alias != "" {
		return s.Alias
	}
	return s.Table.Name
}

func (s *Source) provides(name string) bool {
	if s.Left != nil {
		return s.Left.provides(name) || s.Right.provides(name)
	}
	return catalog.SameName(s.visibleName(), name)
}

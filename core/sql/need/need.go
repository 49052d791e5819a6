// Package need says what a statement asks of a database beside its tables and columns, and whether a schema has it.
//
// Most needs cannot be judged by one schema alone: a function that no script defines may be built in, and an index may
// have been made by hand. So a Verdict tells what the schema is silent about from what it contradicts, and a check
// counts silence only where an earlier version of the schema met the need.
package need

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// Kind is the sort of a Need.
type Kind uint8

// The kinds, with the fields that each uses beside Table.
const (
	Compares   Kind = iota // Column with the text in Name
	Stores                 // the text in Name in Column
	StoresNull             // in Column
	Assigns                // Column a value of its own
	Overrides              // the same, with OVERRIDING SYSTEM VALUE
	Spells                 // the table's name, or Column, in this very case
	Changes                // rows, though it may be a view
	Conflict               // on a unique key of Columns
	Constraint             // called Name
	Hint                   // at the index called Name
	FullText               // an index of Columns
	Groups                 // by Columns, and selects Column
	Refreshes              // a materialized view concurrently
	Truncates              // the tables in Columns, to which no other may refer
	Upserts                // on whichever key there is; always met
	Names                  // Object, and has no Table
	Returns                // Column among the rows of the function in Object, and has no Table
)

// A Need is one thing that a statement relies on.
type Need struct {
	Kind    Kind
	Table   catalog.Name
	Column  string
	Columns []string
	Name    string
	// Partial and Expression describe a conflict target, as they do an index.
	Partial, Expression bool
	Object              catalog.Mention
}

// Key is the same for equal needs.
func (n *Need) Key() string { return fmt.Sprint(*n) }

// A Schema is what a statement can see.
type Schema interface {
	Find(name catalog.Name) ([]*catalog.Table, graph.Grade)
	Dialect() dialect.Dialect
	Catalogs() []*catalog.Catalog
}

// Status says how a schema stands to a Need.
type Status uint8

// The statuses, from best to worst.
const (
	Met Status = iota
	// Absent means that the schema does not show what is needed, which the database may have all the same.
	Absent
	// Removed means that a migration dropped or renamed something of that name.
	Removed
	// Contradicted means that the schema rules it out.
	Contradicted
)

// A Verdict is the outcome of holding a Need against a Schema.
type Verdict struct {
	Status Status
	Cause  string
	// Runs says that the statement would not fail, and only behave differently.
	Runs bool
}

func verdict(status Status, format string, args ...any) Verdict {
	return Verdict{Status: status, Cause: fmt.Sprintf(format, args...)}
}

// In holds the need against a schema. A missing table or column is another's to report, so it counts as met.
func (n *Need) In(schema Schema) Verdict {
	switch {
	case n.Kind == Returns:
		return n.ofResult(schema)
	case n.Object.Kind == catalog.TableKind:
		return n.ofNamedTable(schema)
	case n.Kind == Names:
		return n.ofObject(schema.Catalogs())
	}
	tables, _ := schema.Find(n.Table)
	if len(tables) != 1 {
		return Verdict{}
	}
	for _, c := range schema.Catalogs() {
		if c.Table(tables[0].Name) != tables[0] {
			continue
		}
		j := judge{Need: n, catalog: c, table: tables[0], mysql: schema.Dialect().Family() == dialect.MySQL}
		if n.Kind <= Spells {
			return j.ofColumn()
		}
		return j.ofTable()
	}
	return Verdict{}
}

// ofNamedTable takes a sequence or an index too, as the statements that name a table so do.
func (n *Need) ofNamedTable(schema Schema) Verdict {
	name, column := n.Object.Name, n.Object.Value
	if tables, _ := schema.Find(name); tables != nil {
		if t := tables[0]; column != "" && !t.Open && t.Column(column) == nil {
			return verdict(Absent, "table %s has no column %s", t.Name, column)
		}
		return Verdict{}
	}
	for _, c := range schema.Catalogs() {
		index := &catalog.Change{Op: catalog.DropIndex, Table: catalog.Name{Schema: name.Schema}, Name: name.Name}
		if c.Find(catalog.ObjectName{Kind: catalog.Sequence, Name: name}) != nil || c.Target(index) != nil {
			return Verdict{}
		}
	}
	return verdict(Absent, "the schema has nothing called %s", name)
}

func (n *Need) ofResult(schema Schema) Verdict {
	var worst Verdict
	for _, c := range schema.Catalogs() {
		for _, o := range c.Find(n.Object.ObjectName) {
			has := o.Code.Columns == nil || catalog.HasName(o.Code.Columns, n.Column)
			if tables, _ := schema.Find(o.Code.RowsOf); tables != nil {
				has = tables[0].Open || tables[0].Column(n.Column) != nil
			}
			if has {
				return Verdict{}
			}
			worst = verdict(Absent, "%s returns no column %s", o, n.Column)
		}
	}
	return worst
}

func (n *Need) ofObject(catalogs []*catalog.Catalog) Verdict {
	names := []catalog.ObjectName{n.Object.ObjectName}
	if n.Object.Kind == catalog.Function {
		names = append(names, catalog.ObjectName{Kind: catalog.Procedure, Name: n.Object.Name})
	}
	worst := verdict(Absent, "the schema has no %s", names[0])
	for _, c := range catalogs {
		for _, name := range names {
			found := c.Find(name)
			for _, o := range found {
				count, value := n.Object.Arguments, n.Object.Value
				if value != "" && o.Values != nil && !slices.Contains(o.Values, value) {
					return verdict(Contradicted, "'%s' is not among the values of %s", value, name)
				}
				if o.Code == nil {
					return Verdict{}
				}
				given := strings.Fields(n.Object.Named)
				known := slices.Concat(o.Code.Parameters, o.Code.Columns)
				unknown := slices.IndexFunc(given, func(name string) bool { return !catalog.HasName(known, name) })
				switch {
				case count >= 0 && (count < o.Code.Least || o.Code.Most < count):
					worst = verdict(Absent, "%s does not take %d arguments", name, count)
				case unknown >= 0:
					worst = verdict(Absent, "%s has no parameter %s", name, given[unknown])
				default:
					return Verdict{}
				}
			}
			if found == nil && c.WasRemoved(name) {
				worst = verdict(Removed, "the schema has no %s", name)
			}
		}
	}
	return worst
}

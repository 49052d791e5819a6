package liquibase

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
)

// object converts the change types for indexes, unique constraints, sequences and procedures.
func (e *expander) object(n *node) (change catalog.Change, known bool) {
	value := func(attribute string) string { return e.value(n, attribute) }
	named := func(kind catalog.Kind, name string) *catalog.Object {
		in := catalog.Name{Schema: e.schema(n, "schemaName"), Name: name}
		return &catalog.Object{
			ObjectName: catalog.ObjectName{Kind: kind, Name: in}, Place: catalog.Place{File: e.file, Line: n.line},
		}
	}
	switch n.name {
	case "createIndex":
		change.Op, change.Index = catalog.AddIndex, e.index(n)
	case "dropIndex":
		change.Op, change.Name = catalog.DropIndex, value("indexName")
	case "addUniqueConstraint":
		change.Op, change.Index = catalog.AddIndex, uniqueKey(value("constraintName"), list(value("columnNames")))
	case "dropUniqueConstraint":
		change.Op, change.Name = catalog.DropConstraint, value("constraintName")
	case "dropAllForeignKeyConstraints":
		change.Op = catalog.DropForeignKeys
	case "createSequence":
		change.Op, change.Object = catalog.CreateObject, named(catalog.Sequence, value("sequenceName"))
	case "dropSequence": // Liquibase adds CASCADE
		change.Op, change.Object, change.Cascade = catalog.DropObject, named(catalog.Sequence, value("sequenceName")), true
	case "renameSequence":
		change.Op, change.Object = catalog.RenameObject, named(catalog.Sequence, value("oldSequenceName"))
		change.To.Name = value("newSequenceName")
	case "dropProcedure":
		change.Op, change.Object = catalog.DropObject, named(catalog.Procedure, value("procedureName"))
	default:
		return change, false
	}
	return change, true
}

func (e *expander) index(n *node) *catalog.Index {
	index := &catalog.Index{Name: e.value(n, "indexName"), Unique: e.value(n, "unique") == "true"}
	for _, child := range n.children {
		if child.name != "column" {
			continue
		}
		name := e.value(child, "name")
		index.Expression = index.Expression || strings.ContainsAny(name, "( ")
		index.Columns = append(index.Columns, strings.FieldsFunc(name,
			func(r rune) bool { return strings.ContainsRune("(), \"`", r) })...)
	}
	return index
}

func uniqueKey(name string, columns []string) *catalog.Index {
	return &catalog.Index{Name: name, Columns: columns, Unique: true, Constraint: true}
}

// addUnique adds a column to the unique constraint that it asks for. Columns that give one name share it.
func (e *expander) addUnique(indexes []catalog.Index, column *node) []catalog.Index {
	constraints := column.child("constraints")
	if constraints == nil || e.value(constraints, "unique") != "true" {
		return indexes
	}
	name, columns := e.value(constraints, "uniqueConstraintName"), []string{e.value(column, "name")}
	for i := range indexes {
		if name != "" && indexes[i].Name == name {
			indexes[i].Columns = append(indexes[i].Columns, columns...)
			return indexes
		}
	}
	return append(indexes, *uniqueKey(name, columns))
}

// readGenerated completes a column whose type or name holds its expression, which is how a changelog declares one.
func (e *expander) readGenerated(c *catalog.Column, n *node) {
	definition := e.value(n, "name") + " " + e.value(n, "type")
	if !strings.Contains(strings.ToLower(definition), " as") {
		return
	}
	script := ddl.Read(strings.NewReader("CREATE TABLE t ("+definition+")"), e.dialect, c.Place)
	if len(script.Changes) != 1 || script.Changes[0].Definition == nil || len(script.Changes[0].Definition.Columns) != 1 {
		return
	}
	if read := script.Changes[0].Definition.Columns[0]; read.Generated || read.Counter {
		read.Comment = cmp.Or(c.Comment, read.Comment)
		*c = read
	}
}

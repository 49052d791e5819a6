package liquibase

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
)

// change reports whether it knows the type of change.
func (e *expander) change(n *node) bool {
	switch n.name {
	case "sql":
		e.sql(n, n.text)
	case "createProcedure":
		e.sql(n, cmp.Or(e.value(n, "procedureText"), e.value(n, "procedureBody"), n.text))
	case "createTable":
		e.createTable(n)
	case "createView":
		e.createView(n)
	case "addColumn":
		e.addColumns(n)
	case "dropColumn":
		for _, column := range append([]*node{n}, n.children...) {
			if name := cmp.Or(e.value(column, "columnName"), e.value(column, "name")); name != "" {
				e.emit(n, catalog.Change{Op: catalog.DropColumn, Name: name})
			}
		}
	default:
		change, known := e.simple(n)
		if known {
			e.emit(n, change)
		}
		return known
	}
	return true
}

// simple converts the change types that are one element with no children.
func (e *expander) simple(n *node) (change catalog.Change, known bool) {
	value := func(attribute string) string { return e.value(n, attribute) }
	change.Name = value("columnName")
	switch n.name {
	case "dropTable", "dropView":
		change.Op, change.Cascade = catalog.DropTable, value("cascadeConstraints") == "true"
	case "renameTable", "renameView":
		change.Op, change.To.Name = catalog.RenameTable, cmp.Or(value("newTableName"), value("newViewName"))
	case "renameColumn":
		change.Op, change.Name, change.Column.Name = catalog.RenameColumn, value("oldColumnName"),
			value("newColumnName")
	case "modifyDataType":
		change.Op, change.Column.Type = catalog.SetType, strings.ToLower(value("newDataType"))
	case "addNotNullConstraint", "dropNotNullConstraint":
		change.Op, change.Column.NotNull = catalog.SetNotNull, n.name == "addNotNullConstraint"
	case "addDefaultValue", "addAutoIncrement", "dropDefaultValue":
		change.Op, change.Column.HasDefault = catalog.SetDefault, n.name != "dropDefaultValue"
	case "setTableRemarks":
		change.Op, change.Column.Comment = catalog.CommentTable, value("remarks")
	case "setColumnRemarks":
		change.Op, change.Column.Comment = catalog.CommentColumn, value("remarks")
	case "addPrimaryKey":
		change.Op, change.Key.Columns = catalog.AddPrimaryKey, list(value("columnNames"))
		change.Key.Name = value("constraintName")
	case "dropPrimaryKey":
		change.Op = catalog.DropPrimaryKey
	case "addForeignKeyConstraint":
		change.Op, change.Key = catalog.AddForeignKey, e.foreignKey(n, list(value("baseColumnNames")))
	case "dropForeignKeyConstraint":
		change.Op, change.Name = catalog.DropForeignKey, value("constraintName")
	case "mergeColumns", "addLookupTable":
		change.Op, change.Optional = catalog.LoseTrack, true
		e.fault(n.line, "the change type "+n.name+" is not read")
	default:
		return e.object(n)
	}
	return change, true
}

func (e *expander) emit(n *node, change catalog.Change) {
	var name string
	for _, attribute := range []string{"tableName", "baseTableName", "oldTableName", "viewName", "oldViewName",
		"existingTableName"} {
		name = cmp.Or(name, e.value(n, attribute))
	}
	change.Table = catalog.Name{Schema: e.schema(n, "schemaName", "baseTableSchemaName"), Name: name}
	change.Place = catalog.Place{File: e.file, Line: n.line}
	change.Optional = change.Optional || e.optional || n.attributes["ifNotExists"] == "true" ||
		n.attributes["ifExists"] == "true"
	e.Changes = append(e.Changes, change)
}

// schema takes a property that is set outside the changelog for the default schema.
func (e *expander) schema(n *node, attributes ...string) string {
	for _, attribute := range attributes {
		if name := e.value(n, attribute); name != "" && !strings.Contains(name, "${") {
			return name
		}
	}
	return ""
}

func list(names string) []string {
	return strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ' ' })
}

func (e *expander) sql(n *node, text string) {
	script := ddl.Read(strings.NewReader(e.expand(text)), e.dialect, catalog.Place{File: e.file, Line: n.line})
	for _, change := range script.Changes {
		change.Optional = change.Optional || e.optional
		e.Changes = append(e.Changes, change)
	}
	for _, fault := range script.Faults {
		e.fault(fault.Line, fault.Message)
	}
}

func (e *expander) createView(n *node) {
	text := cmp.Or(e.value(n, "selectQuery"), e.expand(n.text))
	if n.attributes["fullDefinition"] == "true" {
		e.sql(n, text)
		return
	}
	view := &catalog.Table{
		View: true, Query: text, Comment: e.value(n, "remarks"), Place: catalog.Place{File: e.file, Line: n.line},
	}
	e.emit(n, catalog.Change{Op: catalog.CreateTable, Definition: view})
}

func (e *expander) createTable(n *node) {
	t := &catalog.Table{Comment: e.value(n, "remarks"), Place: catalog.Place{File: e.file, Line: n.line}}
	for _, child := range n.children {
		if child.name == "column" {
			column, keys := e.column(child)
			t.Columns, t.ForeignKeys = append(t.Columns, column), append(t.ForeignKeys, keys...)
			t.Indexes = e.addUnique(t.Indexes, child)
			if column.Primary && child.child("constraints") != nil {
				t.PrimaryName = cmp.Or(t.PrimaryName, e.value(child.child("constraints"), "primaryKeyName"))
			}
		}
	}
	e.emit(n, catalog.Change{Op: catalog.CreateTable, Definition: t})
}

func (e *expander) addColumns(n *node) {
	for _, child := range n.children {
		if child.name != "column" {
			continue
		}
		column, keys := e.column(child)
		e.emit(n, catalog.Change{Op: catalog.AddColumn, Column: column, After: e.value(child, "afterColumn")})
		for _, index := range e.addUnique(nil, child) {
			e.emit(n, catalog.Change{Op: catalog.AddIndex, Index: &index})
		}
		for _, key := range keys {
			e.emit(n, catalog.Change{Op: catalog.AddForeignKey, Key: key})
		}
	}
}

func (e *expander) column(n *node) (catalog.Column, []catalog.ForeignKey) {
	c := catalog.Column{
		Name: e.value(n, "name"), Type: strings.ToLower(e.value(n, "type")), Comment: e.value(n, "remarks"),
		Place: catalog.Place{File: e.file, Line: n.line},
	}
	c.HasDefault = e.value(n, "autoIncrement") == "true" || strings.HasSuffix(c.Type, "serial")
	for attribute := range n.attributes {
		c.HasDefault = c.HasDefault || strings.HasPrefix(attribute, "defaultValue")
	}
	e.readGenerated(&c, n)
	constraints := n.child("constraints")
	if constraints == nil {
		return c, nil
	}
	c.Primary = e.value(constraints, "primaryKey") == "true"
	c.NotNull = c.Primary || e.value(constraints, "nullable") == "false"
	if key := e.foreignKey(constraints, []string{c.Name}); key.Target.Name != "" {
		return c, []catalog.ForeignKey{key}
	}
	return c, nil
}

func (e *expander) foreignKey(n *node, columns []string) catalog.ForeignKey {
	key := catalog.ForeignKey{
		Name: cmp.Or(e.value(n, "constraintName"), e.value(n, "foreignKeyName")), Columns: columns,
		Target: catalog.Name{
			Schema: e.schema(n, "referencedTableSchemaName"), Name: e.value(n, "referencedTableName"),
		},
		TargetColumns: list(e.value(n, "referencedColumnNames")),
		OnDelete:      catalog.ParseAction(e.value(n, "onDelete")),
		OnUpdate:      catalog.ParseAction(e.value(n, "onUpdate")),
	}
	if e.value(n, "deleteCascade") == "true" {
		key.OnDelete = catalog.ParseAction("CASCADE")
	}
	if table, targets, _ := strings.Cut(e.value(n, "references"), "("); table != "" {
		key.Target, key.TargetColumns = catalog.ParseName(table), list(strings.TrimRight(targets, ") "))
	}
	return key
}

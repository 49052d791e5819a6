package view

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// rowStep leads from a column's definition to the rows that it is shown for.
const rowStep = "(row)"

// What the libraries call the properties of a table and of a column, the more telling names first.
var (
	// RowsNames take the rows, and ColumnsNames the definitions of the columns.
	RowsNames    = []string{"dataSource", "data", "rowData", "rows", "items", "tableData", "nzData"}
	ColumnsNames = []string{"columns", "columnDefs", "headers", "cols"}
	// FieldNames name the field that a column shows.
	FieldNames  = []string{"dataIndex", "accessorKey", "field", "prop", "property"}
	loaderNames = []string{"api", "request"}
	// pageNames are where a table that loads its own rows looks for them in the answer.
	pageNames = []string{"data", "records", "items", "list", "rows"}
)

// Feed hands a table's rows to the definitions of its columns.
func Feed(w *values.Writer, columns, row flow.Value, line int) {
	w.Add(columns.Elements().Field(rowStep), row, line)
}

// Cell returns what a table gives to the slot or function that renders a cell, under each library's name for it.
func Cell(w *values.Writer, row, value flow.Value, line int) flow.Value {
	scope := w.Object()
	for _, name := range []string{"row", "record", "item", "data"} {
		w.Add(scope.Field(name), row, line)
	}
	if value.Slot != 0 {
		w.Add(scope.Field("text"), value, line)
		w.Add(scope.Field("value"), value, line)
	}
	return scope
}

// firstOf returns the first of the named properties that an object literal has, with its name.
func firstOf(literal ir.Node, names []string) (value ir.Node) {
	best := len(names)
	for property := range literal.Children() {
		if at := slices.Index(names, property.Text()); at >= 0 && at < best && property.Kind() == ir.Property {
			best, value = at, property.Get(ir.Value)
		}
	}
	return value
}

// rowsOf returns a row of the table that these options or attributes describe, and the expression for it.
func rowsOf(w *values.Writer, options ir.Node) (row flow.Value, written ir.Node) {
	if written = firstOf(options, RowsNames); written.Exists() && written.Kind() != ir.String {
		return w.Once(written).Elements(), written
	}
	written = firstOf(options, loaderNames)
	if !written.Exists() || written.Kind() == ir.String || !firstOf(options, ColumnsNames).Exists() {
		return flow.Value{}, ir.Node{}
	}
	line := written.Line()
	answer := w.Run(written, flow.Value{})
	row = w.Either(line, answer.Elements())
	for _, name := range pageNames {
		w.Add(row, answer.Field(name).Elements(), line)
	}
	return row, written
}

// define reads an object literal that describes a table or a column.
func define(w *values.Writer, literal ir.Node, object flow.Value) (claimed bool) {
	if columns := firstOf(literal, ColumnsNames); columns.Exists() && literal.Parent().Kind() != ir.Element {
		if row, written := rowsOf(w, literal); written.Exists() {
			Feed(w, w.Once(columns), row, columns.Line())
		}
	}
	if holder := literal.Parent().Kind(); holder != ir.Property && holder != ir.Element {
		defineColumn(w, literal, object.Field(rowStep))
	}
	return false
}

var (
	// looseFieldNames mean other things too, so they count only beside one of the titleNames.
	looseFieldNames = []string{"data", "key", "name"}
	titleNames      = []string{"title", "label", "header", "headerName", "width", "render", "sortable"}
)

func defineColumn(w *values.Writer, literal ir.Node, row flow.Value) {
	field, isTitled := firstOf(literal, FieldNames), firstOf(literal, titleNames).Exists()
	if !field.Exists() && !isTitled {
		return
	}
	field = cmp.Or(field, firstOf(literal, looseFieldNames))
	var cell flow.Value
	switch field.Kind() {
	case ir.String:
		cell = values.AtPath(row, field.Text())
	case ir.Array:
		cell = row
		for name := range field.Children() {
			cell = values.AtPath(cell, name.Text())
		}
	default:
	}
	if cell.Slot != 0 && len(cell.Path) > len(row.Path) {
		w.Show(cell, field.Line())
	}
	for property := range literal.Children() {
		fn, line := property.Get(ir.Value), property.Line()
		if property.Text() == "children" {
			Feed(w, w.Once(fn), row, line)
		} else if arguments := rendererArguments(w, property, field.Parent().Text(), row, cell); arguments != nil {
			w.Show(w.RunShown(fn, arguments...), line)
		}
	}
}

// Accessor reads a column that TanStack's helper makes of a field's name or a function, and options.
func Accessor(c *values.Call) flow.Value {
	column, field := c.Object(), c.Written(0)
	row := column.Field(rowStep)
	cell := values.AtPath(row, field.Text())
	if field.Kind() != ir.String {
		cell = c.RunShown(field, row)
	}
	c.Show(cell, field.Line())
	if render := values.Property(c.Written(1), "cell"); render.Exists() {
		c.Show(c.RunShown(render, rendererArguments(c.Writer, render.Parent(), "", row, cell)...), render.Line())
	}
	return column
}

// rendererArguments returns what a column's function gets. Libraries differ, but so do their names for the field.
func rendererArguments(w *values.Writer, property ir.Node, fieldName string, row, cell flow.Value) []flow.Value {
	line := property.Line()
	if kind := property.Get(ir.Value).Kind(); kind != ir.Function && kind != ir.Ident && kind != ir.Member {
		return nil
	}
	switch name := property.Text(); {
	case name == "render" && fieldName == "data":
		return []flow.Value{cell, w.Opaque(), row}
	case name == "formatter" && (fieldName == "prop" || fieldName == "property"):
		return []flow.Value{row, w.Opaque(), cell}
	case name == "render" && fieldName == "dataIndex", name == "formatter", name == "renderText":
		return []flow.Value{cell, row}
	case name == "render":
		return []flow.Value{row, w.Either(line, row, Cell(w, row, cell, line))}
	case name == "templet" || name == "accessorFn":
		return []flow.Value{row}
	case name == "customRender" || name == "renderCell" || name == "cellRenderer" || name == "valueGetter":
		return []flow.Value{Cell(w, row, cell, line), row}
	case name == "cell":
		scope := w.Record(line, "row", w.Record(line, "original", row))
		w.Add(scope.Field("getValue").Result(), cell, line)
		return []flow.Value{scope}
	}
	return nil
}

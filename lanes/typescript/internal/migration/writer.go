package migration

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Writer gathers the steps of one migration. Names are physical, and may hold holes.
type Writer struct {
	*script.Unit
	library Library
	steps   []fact.MigrationStep
	// line is that of the latest call in the migration's own file.
	line        int
	conditional bool
	entered     []ir.Node
	calls       int
}

// A Column is a column's definition.
type Column struct {
	Name, Type                           string
	NotNull, HasDefault, Primary, Unique bool
	// Computed is the expression of a generated column.
	Computed   string
	References *Key
	// At is where it is written.
	At ir.Node
}

// A Key is a constraint or an index.
type Key struct {
	Kind    KeyKind
	Name    string
	Columns []string
	// Target, TargetColumns and the actions are those of a foreign key.
	Target             string
	TargetColumns      []string
	OnDelete, OnUpdate string
}

// A KeyKind is the SQL for a kind of Key.
type KeyKind string

// The kinds of key.
const (
	Primary     KeyKind = "primary key"
	Unique      KeyKind = "unique"
	Foreign     KeyKind = "foreign key"
	Index       KeyKind = "index"
	UniqueIndex KeyKind = "unique index"
)

// Name returns the one name that a value is, or else a hole.
func (*Writer) Name(v *eval.Value) string {
	if v = v.Present(); v.Kind == eval.String {
		return v.Text
	}
	return fact.Hole("name")
}

// Names returns the names that the values are or list.
func (w *Writer) Names(values ...*eval.Value) (names []string) {
	for _, v := range values {
		switch {
		case v.Absent():
		case v.Kind == eval.List:
			names = append(names, w.Names(w.Elements(v)...)...)
		default:
			names = append(names, w.Name(v))
		}
	}
	return names
}

// Unread records a step that could not be followed.
func (w *Writer) Unread(reason string) {
	step := fact.MigrationStep{Line: w.line, Unread: reason}
	if !slices.Contains(w.steps, step) {
		w.steps = append(w.steps, step)
	}
}

// When runs write for steps that the library takes only if they fit, if the condition holds.
func (w *Writer) When(condition bool, write func()) {
	before := w.conditional
	w.conditional = before || condition
	write()
	w.conditional = before
}

// Later returns a function that runs write as if at this point of the migration.
func (w *Writer) Later() func(write func()) {
	line, conditional := w.line, w.conditional
	return func(write func()) {
		w.line = line
		w.When(conditional, write)
	}
}

// Raw adds SQL that the migration spells itself, in each of the ways that it may be spelled.
func (w *Writer) Raw(texts ...string) {
	for _, sql := range texts {
		switch {
		case fact.StartsWithHole(strings.TrimSpace(sql)):
			w.Unread("its SQL is known only at run time")
		case !fact.HasHole(sql) || !rawsql.IsQuery(sql):
			w.When(len(texts) > 1, func() { w.step(sql) })
		}
	}
}

// RawArg is Raw for an argument.
func (w *Writer) RawArg(args *eval.Args, position int) {
	v := w.Arg(args, position)
	if v.Absent() {
		return
	}
	var texts []string
	for _, spelling := range v.Spelled(args.Node(position)).Alternatives() {
		texts = append(texts, spelling.Text)
	}
	w.Raw(texts...)
}

func (w *Writer) step(sql string) {
	w.steps = append(w.steps, fact.MigrationStep{Line: w.line, SQL: sql, Conditional: w.conditional})
}

// write adds a step that shapes a table, which is of no use with a hole in it.
func (w *Writer) write(sql string) {
	if fact.HasHole(sql) {
		w.Unread("the name of a table or column is known only at run time")
		return
	}
	w.step(sql)
}

// At moves on to the line of a node, if that is in the migration's own file.
func (w *Writer) At(n ir.Node) {
	if n.File == w.File {
		w.line = n.Line()
	}
}

var quote = sqlbuild.QuoteDotted

func names(list []string) string {
	quoted := make([]string, len(list))
	for i, name := range list {
		quoted[i] = sqlbuild.Quote(name)
	}
	return "(" + sqlbuild.List(quoted) + ")"
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (c Column) sql() string {
	typ := c.Type
	if fact.HasHole(typ) {
		typ = ""
	}
	text := sqlbuild.Quote(c.Name) + " " + cmp.Or(typ, "unknown") + when(c.NotNull, " not null") +
		when(c.HasDefault, " default (0)") + when(c.Primary, " primary key") + when(c.Unique, " unique") +
		when(c.Computed != "" && !fact.HasHole(c.Computed), " generated always as ("+c.Computed+") stored")
	if c.References != nil {
		text += c.References.target()
	}
	return text
}

func (k Key) target() string {
	text := " references " + quote(k.Target) + when(k.TargetColumns != nil, " "+names(k.TargetColumns)) +
		when(k.OnDelete != "", " on delete "+k.OnDelete) + when(k.OnUpdate != "", " on update "+k.OnUpdate)
	return when(k.Target != "" && !fact.HasHole(text), text)
}

func (k Key) isKnown() bool {
	return k.Columns != nil && !fact.HasHole(k.Name+names(k.Columns)) && (k.Kind != Foreign || k.target() != "")
}

func (k Key) sql() string {
	return when(k.Name != "", "constraint "+sqlbuild.Quote(k.Name)+" ") + string(k.Kind) + " " + names(k.Columns) +
		k.target()
}

// CreateTable creates a table, with each column on the line that it has in the source.
func (w *Writer) CreateTable(table string, columns []Column, keys []Key) {
	if columns == nil {
		w.Unread("the columns of " + table + " could not be followed")
		return
	}
	var elements []string
	line := w.line
	for _, c := range columns {
		breaks := 0
		if c.At.File == w.File {
			breaks, line = max(0, c.At.Line()-line), max(line, c.At.Line())
		}
		elements = append(elements, strings.Repeat("\n", breaks)+c.sql())
	}
	isIndex := func(k Key) bool { return k.Kind == Index || k.Kind == UniqueIndex }
	for _, k := range keys {
		if k.isKnown() && !isIndex(k) {
			elements = append(elements, k.sql())
		}
	}
	w.write("create table " + quote(table) + " (" + sqlbuild.List(elements) + ")")
	for _, k := range keys {
		if isIndex(k) {
			w.AddKey(table, k)
		}
	}
}

// Alter adds an action of ALTER TABLE.
func (w *Writer) Alter(table, action string) { w.write("alter table " + quote(table) + " " + action) }

// AlterColumn adds an action on one column, such as "set not null".
func (w *Writer) AlterColumn(table, column, action string) {
	w.Alter(table, "alter column "+sqlbuild.Quote(column)+" "+action)
}

// SetNullable says whether a column takes null.
func (w *Writer) SetNullable(table, column string, nullable bool) {
	w.AlterColumn(table, column, cmp.Or(when(nullable, "drop"), "set")+" not null")
}

// AddColumn adds a column.
func (w *Writer) AddColumn(table string, c Column) { w.Alter(table, "add column "+c.sql()) }

// ChangeColumn gives a column a whole new definition.
func (w *Writer) ChangeColumn(table string, c Column) {
	key := c.References
	c.References = nil
	w.Alter(table, "modify column "+c.sql())
	if key != nil {
		key.Kind, key.Columns = Foreign, []string{c.Name}
		w.AddKey(table, *key)
	}
}

// DropColumn drops a column.
func (w *Writer) DropColumn(table, column string) {
	w.Alter(table, "drop column "+sqlbuild.Quote(column))
}

// RenameColumn renames a column.
func (w *Writer) RenameColumn(table, from, to string) {
	w.Alter(table, "rename column "+sqlbuild.Quote(from)+" to "+sqlbuild.Quote(to))
}

// RenameTable renames a table.
func (w *Writer) RenameTable(from, to string) { w.Alter(from, "rename to "+quote(to)) }

// Drop drops a table, a view or a type.
func (w *Writer) Drop(kind, name string, ifExists, cascade bool) {
	w.write("drop " + kind + when(ifExists, " if exists") + " " + quote(name) + when(cascade, " cascade"))
}

// CreateView creates or replaces a view.
func (w *Writer) CreateView(name string, columns []string, query string, materialized bool) {
	kind := cmp.Or(when(materialized, "materialized"), "or replace")
	w.write("create " + kind + " view " + quote(name) + when(columns != nil, " "+names(columns)) + " as " + query)
}

// Enum returns the list of an enum's values, as in ('a', 'b'), or nothing if they are not all known.
func (w *Writer) Enum(values ...*eval.Value) string {
	list := w.Names(values...)
	for i, value := range list {
		list[i] = "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	text := "(" + sqlbuild.List(list) + ")"
	return when(list != nil && !fact.HasHole(text), text)
}

// AddKey adds a constraint or an index. One that cannot be followed is left out, since it takes no name away.
func (w *Writer) AddKey(table string, k Key) {
	switch {
	case !k.isKnown() || fact.HasHole(table):
	case k.Kind == Index || k.Kind == UniqueIndex:
		name := cmp.Or(k.Name, table+"_"+strings.Join(k.Columns, "_"))
		w.write("create " + string(k.Kind) + " if not exists " + sqlbuild.Quote(name) + " on " + quote(table) + " " +
			names(k.Columns))
	default:
		w.Alter(table, "add "+k.sql())
	}
}

// DropConstraint drops a constraint. Libraries derive the names, so one that is not found is no fault.
func (w *Writer) DropConstraint(table, name string) {
	if !fact.HasHole(table + name) {
		w.Alter(table, "drop constraint if exists "+sqlbuild.Quote(name))
	}
}

// DropIndex drops an index.
func (w *Writer) DropIndex(name string) {
	if !fact.HasHole(name) {
		w.write("drop index if exists " + sqlbuild.Quote(name))
	}
}

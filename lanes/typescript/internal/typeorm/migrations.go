package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
)

// Migrations reads TypeORM's migrations.
var Migrations = migration.Library{Forward: forward, Call: migrate, IsClient: isRunner}

func forward(u *script.Unit) (*eval.Value, *eval.Args) {
	if !inUse(u) {
		return nil, nil
	}
	for class := range u.File.Root().Find(ir.Class) {
		up := u.Member(u.InstanceOf(u.Eval(class, nil)), "up")
		if up.Kind != eval.Function || !up.Node.Get(ir.Body).Exists() {
			continue
		}
		isDeclared := ormcall.Implements(u, class, pkg, "MigrationInterface")
		if isDeclared || migration.IsInFolder(u.File.Path) && up.Node.Get(ir.Param).Exists() {
			return up, eval.With(eval.Library(pkg, "QueryRunner#"))
		}
	}
	return nil, nil
}

func isRunner(v *eval.Value) bool { return v != nil && v.From(pkg) && v.Path == "QueryRunner#" }

// A schemaReader reads one call on a query runner.
type schemaReader struct {
	*migration.Writer
	table string
}

func migrate(w *migration.Writer, callee *eval.Value, args *eval.Args) bool {
	if callee.From(pkg) && callee.Text == "query" {
		w.RawArg(args, 0)
		return true
	}
	if callee.From(pkg) && callee.Text == "sql" {
		w.Raw(sqlbuild.Template(w.Unit, args, func(part *eval.Value) []string {
			if part.Kind == eval.Function { // it gives SQL, where any other value is a parameter
				return []string{w.Name(w.Call(part, eval.With()))}
			}
			return nil
		})...)
		return true
	}
	if !isRunner(callee.Base) {
		return false
	}
	m := schemaReader{Writer: w}
	m.table = m.name(w.Arg(args, 0))
	for _, second := range m.each(w.Arg(args, 1)) {
		m.statement(callee.Text, args, second)
	}
	return true
}

// each returns the elements of a list, or else the value itself.
func (m schemaReader) each(v *eval.Value) []*eval.Value {
	if v.Kind == eval.List {
		return m.Elements(v)
	}
	return []*eval.Value{v}
}

// options returns those of new Table({…}) and its like, which may also be given bare.
func (m schemaReader) options(v *eval.Value) *eval.Value {
	if v = v.Present(); v.From(pkg) && v.Node.Kind() == ir.New {
		return m.Arg(v.Args, 0)
	}
	return v
}

// name returns that of a table, a column or a key: a string, an object that has one, or what getTable found by it.
func (m schemaReader) name(v *eval.Value) string {
	switch v = m.options(v); {
	case v.Kind == eval.Object:
		return ormcall.Qualified(text(m.Member(v, "schema")), m.Name(m.Member(v, "name")))
	case v.From(pkg) && v.Args != nil && slices.Contains([]string{"getTable", "findColumnByName"}, v.Base.Text):
		return m.Name(m.Arg(v.Args, 0))
	}
	return m.Name(v)
}

var keyKinds = map[string]migration.KeyKind{
	"ForeignKey": migration.Foreign, "UniqueConstraint": migration.Unique, "Index": migration.Index,
	"Indice": migration.Index,
}

func (m schemaReader) statement(method string, args *eval.Args, second *eval.Value) {
	switch method = strings.TrimSuffix(method, "s"); method {
	case "createTable":
		m.When(ormcall.On(second), func() { m.createTable(m.options(m.Arg(args, 0))) })
	case "dropTable":
		m.Drop("table", m.table, ormcall.On(second), false)
	case "dropSchema":
		m.Drop("schema", m.table, ormcall.On(second), ormcall.On(m.Arg(args, 2)))
	case "dropDatabase", "clearDatabase", "[]":
		m.Unread("the query runner's method " + method + " is not read")
	case "dropView":
		m.Drop("view", m.table, false, false)
	case "createView":
		m.CreateView(m.table, nil, m.Name(m.Member(m.options(m.Arg(args, 0)), "expression")), false)
	case "renameTable":
		m.RenameTable(m.table, m.name(second))
	case "addColumn":
		m.AddColumn(m.table, m.column(second))
	case "dropColumn":
		m.DropColumn(m.table, m.name(second))
	case "renameColumn", "changeColumn":
		from, to := second, m.Arg(args, 2)
		if to.Absent() { // changeColumns takes pairs
			from, to = m.Member(second, "oldColumn"), m.Member(second, "newColumn")
		}
		m.changeColumn(m.name(from), to)
	case "dropIndex", "dropIndice":
		m.DropIndex(m.name(second))
	case "dropForeignKey", "dropUniqueConstraint", "dropCheckConstraint":
		m.DropConstraint(m.table, m.name(second))
	default:
		if kind := keyKinds[strings.TrimPrefix(method, "create")]; kind != "" {
			m.AddKey(m.table, m.key(kind, second))
		}
	}
}

func (m schemaReader) changeColumn(from string, to *eval.Value) {
	if name := m.name(to); name != from {
		m.RenameColumn(m.table, from, name)
	}
	if m.options(to).Kind == eval.Object {
		c := m.column(to)
		c.Primary, c.Unique = false, false
		m.ChangeColumn(m.table, c)
	}
}

func (m schemaReader) column(v *eval.Value) migration.Column {
	options := m.options(v)
	is := func(name string) bool { return ormcall.On(m.Member(options, name)) }
	return migration.Column{
		Name: m.name(options), Type: text(m.Member(options, "type")), At: options.Node,
		NotNull: !is("isNullable"), Primary: is("isPrimary"), Unique: is("isUnique"),
		HasDefault: is("isGenerated") || !m.Member(options, "default").Absent(),
		Computed:   text(m.Member(options, "asExpression")),
	}
}

func (m schemaReader) key(kind migration.KeyKind, v *eval.Value) migration.Key {
	options := m.options(v)
	option := func(name string) *eval.Value { return m.Member(options, name) }
	if kind == migration.Index && ormcall.On(option("isUnique")) {
		kind = migration.UniqueIndex
	}
	return migration.Key{
		Kind: kind, Name: text(option("name")), Columns: m.Names(option("columnNames")),
		Target: text(option("referencedTableName")), TargetColumns: m.Names(option("referencedColumnNames")),
		OnDelete: text(option("onDelete")), OnUpdate: text(option("onUpdate")),
	}
}

func (m schemaReader) createTable(options *eval.Value) {
	var columns []migration.Column
	keys := []migration.Key{{Kind: migration.Primary}}
	for _, v := range m.Elements(m.Member(options, "columns")) {
		c := m.column(v)
		if c.Primary {
			keys[0].Columns, c.Primary = append(keys[0].Columns, c.Name), false
		}
		columns = append(columns, c)
	}
	kinds := []migration.KeyKind{migration.Foreign, migration.Unique, migration.Index}
	for i, name := range []string{"foreignKeys", "uniques", "indices"} {
		for _, v := range m.Elements(m.Member(options, name)) {
			keys = append(keys, m.key(kinds[i], v))
		}
	}
	m.CreateTable(m.table, columns, keys)
}

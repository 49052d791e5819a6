// Package dbmigrate reads the migrations of db-migrate.
package dbmigrate

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
)

const pkg = "db-migrate"

// Migrations reads them.
var Migrations = migration.Library{Forward: forward, Call: migrate, IsClient: isClient}

func forward(u *script.Unit) (*eval.Value, *eval.Args) {
	up := migration.Exported(u)
	// The tool's template for SQL files only runs one, which the core reads by itself.
	runsFile := slices.ContainsFunc(u.File.Strings,
		func(text string) bool { return strings.HasSuffix(text, "-up.sql") })
	if up == nil || runsFile || !ormcall.Uses(u, pkg) {
		return nil, nil
	}
	// A project may have another tool for its newer migrations.
	if _, members := migration.Receives(u, up); slices.Contains(members, "schema") ||
		slices.Contains(members, "sequelize") ||
		slices.Contains(members, "raw") {
		return nil, nil
	}
	return up, eval.With(eval.Library(pkg, "Base#"), eval.Library(pkg, "CallbackFunction#"))
}

func isClient(v *eval.Value) bool { return v != nil && v.Is(pkg, "Base#") }

// A reader reads one call on the driver.
type reader struct {
	*migration.Writer
	args  *eval.Args
	table string
}

// migrate leaves the callbacks, in which later steps are written, to the caller.
func migrate(w *migration.Writer, callee *eval.Value, args *eval.Args) bool {
	// Steps for async.series are written as db.addColumn.bind(db, 'pets', …).
	if callee.Text == "bind" && isClient(callee.Base.Base) {
		callee, args = callee.Base, &eval.Args{Call: args.Call, Env: args.Env, Skip: 1}
	}
	if isClient(callee.Base) {
		reader{Writer: w, args: args, table: w.Name(w.Arg(args, 0))}.statement(callee.Text)
	}
	return false
}

func (r reader) arg(position int) *eval.Value { return r.Arg(r.args, position) }

func (r reader) name(position int) string { return r.Name(r.arg(position)) }

func (r reader) statement(method string) {
	switch method {
	case "runSql":
		r.RawArg(r.args, 0)
	case "createTable":
		r.createTable(r.arg(1))
	case "dropTable":
		r.Drop("table", r.table, ormcall.On(r.Member(r.arg(1), "ifExists")), false)
	case "renameTable":
		r.RenameTable(r.table, r.name(1))
	case "addColumn":
		r.AddColumn(r.table, r.column(r.name(1), r.arg(2)))
	case "removeColumn":
		r.DropColumn(r.table, r.name(1))
	case "renameColumn":
		r.RenameColumn(r.table, r.name(1), r.name(2))
	case "changeColumn":
		r.changeColumn(r.column(r.name(1), r.arg(2)))
	case "addIndex":
		key := migration.Key{Kind: migration.Index, Name: r.name(1), Columns: r.Names(r.arg(2))}
		if ormcall.On(r.arg(3)) {
			key.Kind = migration.UniqueIndex
		}
		r.AddKey(r.table, key)
	case "removeIndex":
		r.DropIndex(ormcall.Text(eval.OneOf(r.arg(1), r.arg(0))))
	case "addForeignKey":
		r.AddKey(r.table, r.foreignKey(r.name(2), r.name(1), r.arg(3), r.arg(4)))
	case "removeForeignKey":
		r.DropConstraint(r.table, r.name(1))
	}
}

var types = map[string]string{"string": "varchar", "int": "integer", "datetime": "timestamp", "binary": "blob"}

func (r reader) column(name string, spec *eval.Value) migration.Column {
	options := ormcall.Only(spec, eval.Object)
	is := func(name string) bool { return ormcall.On(r.Member(options, name)) }
	c := migration.Column{
		Name: name, Type: ormcall.Text(eval.OneOf(spec, r.Member(options, "type"))), At: options.Node,
		NotNull: is("notNull"), Primary: is("primaryKey"), Unique: is("unique"),
		HasDefault: is("autoIncrement") || !r.Member(options, "defaultValue").Absent(),
	}
	if typ := types[c.Type]; typ != "" {
		c.Type = typ
	}
	if spec := r.Member(options, "foreignKey"); spec.Kind == eval.Object {
		key := r.foreignKey("", r.Name(r.Member(spec, "table")), r.Member(spec, "mapping"), r.Member(spec, "rules"))
		c.References = &key
	}
	return c
}

// changeColumn leaves the type as it is if none is given.
func (r reader) changeColumn(c migration.Column) {
	if c.Type == "" {
		r.SetNullable(r.table, c.Name, !c.NotNull)
		return
	}
	r.ChangeColumn(r.table, c)
}

// foreignKey reads a mapping, which is the target's column or pairs the columns of both tables.
func (r reader) foreignKey(name, target string, mapping, rules *eval.Value) migration.Key {
	key := migration.Key{
		Kind: migration.Foreign, Name: name, Target: target, TargetColumns: mapping.Constants(),
		OnDelete: ormcall.Text(r.Member(rules, "onDelete")), OnUpdate: ormcall.Text(r.Member(rules, "onUpdate")),
	}
	pairs, _ := r.Props(mapping)
	for _, p := range pairs {
		key.Columns, key.TargetColumns = append(key.Columns, p.Name), append(key.TargetColumns, r.Name(r.Value(p)))
	}
	return key
}

func (r reader) createTable(spec *eval.Value) {
	ifNotExists := ormcall.On(r.Member(spec, "ifNotExists"))
	if columns := r.Member(spec, "columns"); columns.Kind == eval.Object {
		spec = columns
	}
	props, rest := r.Props(spec)
	var columns []migration.Column
	primary := migration.Key{Kind: migration.Primary}
	for _, p := range props {
		c := r.column(p.Name, r.Value(p))
		if c.At = p.Node; c.Primary {
			primary.Columns, c.Primary = append(primary.Columns, c.Name), false
		}
		columns = append(columns, c)
	}
	if rest != nil {
		r.Unread("the columns of " + r.table + " could not all be followed")
	}
	r.When(ifNotExists, func() { r.CreateTable(r.table, columns, []migration.Key{primary}) })
}

package knex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
)

// Migrations reads Knex's migrations.
var Migrations = migration.Library{Forward: forward, Call: Migrate, IsClient: isClient}

func forward(u *script.Unit) (*eval.Value, *eval.Args) {
	up := migration.Exported(u)
	if up == nil {
		return nil, nil
	}
	typ, members := migration.Receives(u, up)
	isOther := slices.Contains(members, "sequelize") || slices.Contains(members, "addColumn") ||
		slices.Contains(members, "createTable")
	if !IsFrom(typ) && (typ.Kind != eval.Unknown || !ormcall.Uses(u, pkg, objection) || isOther) {
		return nil, nil
	}
	return up, eval.With(eval.Library(pkg, "Knex#"), eval.Library(eval.Global, "Promise"))
}

// isSchema reports whether a value is a client's schema builder, which each of its methods returns again.
func isSchema(v *eval.Value) bool {
	for v != nil && v.Args != nil {
		v = v.Base.Base
	}
	return v != nil && v.Text == "schema" && isClient(v.Base)
}

// Migrate writes what a call on a client or on its schema builder does.
func Migrate(w *migration.Writer, callee *eval.Value, args *eval.Args) bool {
	m := schemaReader{Writer: w, reader: scratch(w.Unit, args.Call)}
	if callee.Text == "raw" && (isSchema(callee.Base) || isClient(callee.Base)) {
		made := &eval.Value{Kind: eval.External, Package: pkg, Node: args.Call, Args: args}
		if c := builders.From(w.Unit, made); isSchema(callee.Base) || isRun(c) || !c.Spliced {
			w.Raw(m.reader.raw(args)...)
		}
		return true
	}
	if !isSchema(callee.Base) || slices.Contains(runners, callee.Text) {
		return false
	}
	if s := chain.Behind(callee).Last("withSchema"); s.Args != nil {
		m.schema = ormcall.Text(w.Arg(s.Args, 0))
	}
	m.statement(callee.Text, args)
	return true
}

// A schemaReader reads one call on a schema builder.
type schemaReader struct {
	*migration.Writer
	reader        *reader
	schema, table string
}

func (m schemaReader) name(v *eval.Value) string { return m.reader.Casing.Apply(m.Name(v)) }

func (m schemaReader) names(values ...*eval.Value) []string {
	names := m.Names(values...)
	for i, name := range names {
		names[i] = m.reader.Casing.Apply(name)
	}
	return names
}

func (m schemaReader) statement(method string, args *eval.Args) {
	m.table = ormcall.Qualified(m.schema, m.name(m.Arg(args, 0)))
	ifExists := strings.HasSuffix(method, "Exists")
	switch strings.TrimSuffix(strings.TrimSuffix(method, "IfExists"), "IfNotExists") {
	case "createTable":
		t := m.definition(m.Arg(args, 1), true)
		m.At(args.Call)
		m.When(ifExists, func() { m.CreateTable(m.table, t.columns, t.keys) })
	case "table", "alterTable":
		m.alter(m.definition(m.Arg(args, 1), false))
	case "dropTable":
		m.Drop("table", m.table, ifExists, false)
	case "dropView":
		m.Drop("view", m.table, ifExists, false)
	case "dropMaterializedView":
		m.Drop("materialized view", m.table, ifExists, false)
	case "renameTable", "renameView":
		m.RenameTable(m.table, m.name(m.Arg(args, 1)))
	case "createView", "createViewOrReplace", "createMaterializedView":
		steps := m.reader.within(m.Arg(args, 1), nil)
		columns := m.names(ormcall.Only(m.Arg(steps.Last("columns").Args, 0), eval.List))
		m.CreateView(m.table, columns, m.reader.reference(m.Arg(steps.Last("as").Args, 0)),
			method == "createMaterializedView")
	case "hasTable", "hasColumn", "withSchema", "createSchema", "refreshMaterializedView", "transacting",
		"queryContext":
	default:
		m.Unread("the schema builder's method " + method + " is not read")
	}
}

// A definition is what the callback of createTable or alterTable says.
type definition struct {
	columns []migration.Column
	keys    []migration.Key
	// changes are the steps of an alterTable, which Knex takes after it has added the columns.
	additions, changes []func()
}

func (m schemaReader) alter(t *definition) {
	for _, step := range slices.Concat(t.additions, t.changes) {
		step()
	}
}

var tableBuilder = eval.Library(pkg, "Knex.TableBuilder#")

var columnBuilders = chain.Library{
	Starts: func(callee *eval.Value) bool { return callee.Base != nil && callee.Base.Is(pkg, tableBuilder.Path) },
	Ends:   func(string) bool { return false },
	Nests:  func(string) bool { return false },
}

func (m schemaReader) definition(fn *eval.Value, isNew bool) *definition {
	t := &definition{}
	m.Visit(fn, eval.With(tableBuilder), func(callee *eval.Value, args *eval.Args) bool {
		if !columnBuilders.Starts(callee) {
			return IsFrom(callee)
		}
		steps := columnBuilders.From(m.Unit, m.Call(callee, args)).Steps
		later := m.Later()
		add := func(list *[]func(), write func()) { *list = append(*list, func() { later(write) }) }
		columns := m.columns(callee.Text, args, steps)
		for _, c := range columns {
			t.columns = append(t.columns, c)
			if steps.Has("alter") {
				add(&t.additions, func() { m.ChangeColumn(m.table, c) })
			} else {
				add(&t.additions, func() { m.AddColumn(m.table, c) })
			}
		}
		for _, key := range m.keys(callee.Text, args, steps, columns) {
			t.keys = append(t.keys, key)
			add(&t.changes, func() { m.AddKey(m.table, key) })
		}
		if columns == nil && !isNew {
			add(&t.changes, func() { m.change(callee.Text, args) })
		}
		return true
	})
	return t
}

var columnTypes = map[string]string{
	"increments": "serial", "bigIncrements": "bigserial", "bigincrements": "bigserial",
	"integer": "integer", "tinyint": "smallint", "smallint": "smallint", "mediumint": "integer",
	"bigInteger": "bigint", "biginteger": "bigint", "bigint": "bigint", "text": "text", "tinytext": "text",
	"mediumtext": "text", "longtext": "text", "string": "varchar", "varchar": "varchar", "char": "char",
	"float": "real", "floating": "real", "real": "real", "double": "double precision", "decimal": "decimal",
	"boolean": "boolean", "bool": "boolean", "date": "date", "datetime": "timestamp",
	"dateTime": "timestamp", "time": "time", "timestamp": "timestamp", "year": "year", "binary": "blob",
	"blob": "blob", "tinyblob": "blob", "mediumblob": "blob", "longblob": "blob", "varbinary": "blob",
	"enum": "text", "enu": "text", "set": "text", "json": "json", "jsonb": "jsonb", "uuid": "uuid",
	"geometry": "geometry", "geography": "geography", "point": "point", "bit": "bit", "serial": "serial",
	"specificType": "",
}

// columns returns those that a call on a table builder defines.
func (m schemaReader) columns(method string, args *eval.Args, steps chain.Steps) []migration.Column {
	if method == "timestamps" {
		return m.timestamps(args)
	}
	typ, isColumn := columnTypes[method]
	if !isColumn {
		return nil
	}
	c := migration.Column{Name: "id", Type: typ, At: args.Call, HasDefault: strings.HasSuffix(typ, "serial")}
	if name := m.Arg(args, 0); !name.Absent() && name.Kind != eval.Object {
		c.Name = m.name(name)
	}
	switch second := m.Arg(args, 1); {
	case method == "specificType":
		c.Type = m.Name(second)
	case typ == "varchar" && second.Kind == eval.Literal && !second.Absent():
		c.Type += "(" + second.Text + ")"
	case typ == "varchar":
		c.Type += "(255)"
	}
	c.Primary = steps.Has("primary") || c.HasDefault && m.Member(m.Arg(args, 1), "primaryKey").Text != "false"
	c.NotNull = c.Primary || strings.HasPrefix(steps.Last("notNullable", "notNull", "nullable").Name, "not")
	if given := steps.Last("defaultTo", "default", "defaultsTo"); given.Args != nil {
		c.HasDefault = !m.Arg(given.Args, 0).Absent()
	}
	return []migration.Column{c}
}

func (m schemaReader) timestamps(args *eval.Args) (columns []migration.Column) {
	toNow, isCamel := m.Arg(args, 1), m.Arg(args, 2)
	if options := m.Arg(args, 0); options.Kind == eval.Object {
		toNow, isCamel = m.Member(options, "defaultToNow"), m.Member(options, "useCamelCase")
	}
	names := []string{"created_at", "updated_at"}
	if ormcall.On(isCamel) {
		names = []string{"createdAt", "updatedAt"}
	}
	for _, name := range names {
		columns = append(columns, migration.Column{
			Name: m.reader.Casing.Apply(name), Type: "timestamp", At: args.Call,
			NotNull: ormcall.On(toNow), HasDefault: ormcall.On(toNow),
		})
	}
	return columns
}

// keyName returns the name that the code gives a key, or else the one that Knex derives.
func (m schemaReader) keyName(given *eval.Value, columns []string, kind string) string {
	if given.Kind == eval.Object {
		given = eval.OneOf(m.Member(given, "indexName"), m.Member(given, "constraintName"))
	}
	table := strings.NewReplacer(".", "_", "-", "_").Replace(m.table)
	derived := strings.ToLower(table + "_" + strings.Join(columns, "_") + "_" + kind)
	return m.reader.Casing.Apply(cmp.Or(ormcall.Text(given), derived))
}

var keyKinds = map[string]migration.KeyKind{
	"unique": migration.Unique, "index": migration.Index, "foreign": migration.Foreign,
}

// keys returns those that a call on a table builder, or a later one on its column, defines.
func (m schemaReader) keys(
	method string, args *eval.Args, steps chain.Steps, defined []migration.Column,
) (keys []migration.Key) {
	add := func(kind string, columns []string, name *eval.Value) {
		key := migration.Key{Kind: keyKinds[kind], Columns: columns, Name: m.keyName(name, columns, kind)}
		if kind == "foreign" {
			m.target(&key, steps)
		}
		keys = append(keys, key)
	}
	switch {
	case method == "primary":
		return []migration.Key{{Kind: migration.Primary, Columns: m.names(m.Arg(args, 0))}}
	case keyKinds[method] != "":
		add(method, m.names(m.Arg(args, 0)), m.Arg(args, 1))
	case len(defined) == 1:
		for _, s := range steps {
			switch s.Name {
			case "unique", "index":
				add(s.Name, []string{defined[0].Name}, m.Arg(s.Args, 0))
			case "references":
				add("foreign", []string{defined[0].Name}, eval.Undefined)
			}
		}
	}
	return keys
}

func (m schemaReader) target(key *migration.Key, steps chain.Steps) {
	text := func(names ...string) string { return ormcall.Text(m.Arg(steps.Last(names...).Args, 0)) }
	key.Target, key.TargetColumns = m.reader.Casing.Apply(text("inTable", "on")),
		m.names(m.Arg(steps.Last("references").Args, 0))
	if key.Target == "" && len(key.TargetColumns) == 1 {
		column := m.reader.columnName(key.TargetColumns[0])
		key.Target, key.TargetColumns = column.Table, []string{column.Column}
	}
	key.Name, key.OnDelete, key.OnUpdate = cmp.Or(text("withKeyName"), key.Name), text("onDelete"), text("onUpdate")
}

// change writes a call on a table builder that takes something away or alters it.
func (m schemaReader) change(method string, args *eval.Args) {
	first := m.Arg(args, 0)
	switch method {
	case "dropColumn", "dropColumns":
		for _, column := range m.names(m.AllArgs(args)...) {
			m.DropColumn(m.table, column)
		}
	case "dropTimestamps":
		for _, c := range m.timestamps(eval.With(eval.Undefined, eval.Undefined, first)) {
			m.DropColumn(m.table, c.Name)
		}
	case "renameColumn":
		m.RenameColumn(m.table, m.name(first), m.name(m.Arg(args, 1)))
	case "setNullable", "dropNullable":
		m.SetNullable(m.table, m.name(first), method == "setNullable")
	case "dropIndex":
		m.DropIndex(m.keyName(m.Arg(args, 1), m.names(first), "index"))
	case "dropUnique", "dropForeign":
		m.DropConstraint(m.table, m.keyName(m.Arg(args, 1), m.names(first), strings.ToLower(method[len("drop"):])))
	case "dropPrimary":
		m.DropConstraint(m.table, cmp.Or(ormcall.Text(first), m.table+"_pkey"))
	}
}

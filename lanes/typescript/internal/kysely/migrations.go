package kysely

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
)

// Migrations reads Kysely's migrations.
var Migrations = migration.Library{Forward: forward, Call: migrate, IsClient: isClient}

func forward(u *script.Unit) (*eval.Value, *eval.Args) {
	up := migration.Exported(u)
	if up == nil {
		return nil, nil
	}
	typ, _ := migration.Receives(u, up)
	if !IsFrom(typ) && (typ.Kind != eval.Unknown || !ormcall.Uses(u, pkg)) {
		return nil, nil
	}
	return up, eval.With(eval.Library(pkg, "Kysely#"))
}

var schemaBuilders = chain.Library{
	Starts: func(callee *eval.Value) bool {
		isVerb := slices.ContainsFunc([]string{"create", "alter", "drop"}, func(verb string) bool {
			return strings.HasPrefix(callee.Text, verb)
		})
		if !IsFrom(callee) || !isVerb {
			return false
		}
		receiver := callee.Base
		for receiver.Args != nil && strings.HasPrefix(receiver.Base.Text, "with") {
			receiver = receiver.Base.Base
		}
		return receiver.Text == "schema"
	},
	Ends:  func(method string) bool { return method == "execute" || method == "compile" },
	Nests: func(string) bool { return false },
}

func migrate(w *migration.Writer, callee *eval.Value, args *eval.Args) bool {
	if raw := rawRun(w.Unit, &script.Site{Callee: callee, Args: args}); raw != nil {
		r := scratch(w.Unit, args.Call)
		w.At(raw.Node)
		w.Raw(r.expressions(raw)...)
		return true
	}
	if !schemaBuilders.Starts(callee) {
		return IsFrom(callee) && callee.Text != "execute"
	}
	c := schemaBuilders.From(w.Unit, w.Call(callee, args))
	m := schemaReader{Writer: w, reader: scratch(w.Unit, args.Call), steps: c.Steps}
	if s := chain.Behind(callee).Last("withSchema"); s.Args != nil {
		m.reader.schema = ormcall.Text(w.Arg(s.Args, 0))
	}
	if c.Lost != nil {
		w.Unread("a schema builder is handed to code that could not be followed")
	}
	m.statement(callee.Text, m.table(w.Arg(args, 0)))
	return true
}

// A schemaReader reads the steps of one schema builder.
type schemaReader struct {
	*migration.Writer
	reader reader
	steps  chain.Steps
}

func (m schemaReader) name(s chain.Step, position int) string {
	return m.reader.Casing.Apply(m.Name(m.Arg(s.Args, position)))
}

func (m schemaReader) names(s chain.Step, position int) []string {
	names := m.Names(m.Arg(s.Args, position))
	for i, name := range names {
		names[i] = m.reader.Casing.Apply(direction.ReplaceAllString(name, ""))
	}
	return names
}

func (m schemaReader) table(v *eval.Value) string {
	return m.reader.Casing.Apply(ormcall.Qualified(m.reader.schema, m.Name(v)))
}

func (m schemaReader) statement(verb, name string) {
	ifExists, cascade := m.steps.Has("ifExists"), m.steps.Has("cascade")
	switch verb {
	case "createTable":
		m.When(m.steps.Has("ifNotExists"), func() { m.createTable(name) })
	case "alterTable":
		for _, s := range m.inlined(m.steps) {
			m.At(s.Args.Call)
			m.When(s.Optional, func() { m.alter(name, s) })
		}
	case "createIndex":
		m.createIndex(name)
	case "dropIndex":
		m.DropIndex(name)
	case "createView":
		query := m.reader.operand(m.Arg(m.steps.Last("as").Args, 0))
		m.CreateView(name, nil, query, m.steps.Has("materialized"))
	case "createType":
		if values := m.Enum(m.Arg(m.steps.Last("asEnum").Args, 0)); values != "" {
			m.Raw("create type " + sqlbuild.QuoteDotted(name) + " as enum " + values)
		}
	case "dropTable", "dropView", "dropType", "dropSchema":
		m.Drop(strings.ToLower(strings.TrimPrefix(verb, "drop")), name, ifExists, cascade)
	case "createSchema":
	default:
		m.Unread("the schema builder's method " + verb + " is not read")
	}
}

// inlined puts the steps of each $call in its place.
func (m schemaReader) inlined(steps chain.Steps) (flat chain.Steps) {
	for _, s := range steps {
		if s.Name != "$call" {
			flat = append(flat, s)
			continue
		}
		if m.Arg(s.Args, 0).Kind != eval.Function {
			m.Unread("a function that adds to the statement could not be followed")
		}
		flat = append(flat, m.inlined(schemaBuilders.Within(m.Unit, m.Arg(s.Args, 0), nil).Steps)...)
	}
	return flat
}

func (m schemaReader) createTable(table string) {
	if as := m.steps.Last("as"); as.Args != nil {
		m.Raw("create table " + sqlbuild.QuoteDotted(table) + " as " + m.reader.operand(m.Arg(as.Args, 0)))
		return
	}
	var columns []migration.Column
	var keys []migration.Key
	for _, s := range m.inlined(m.steps) {
		if s.Name == "addColumn" {
			columns = append(columns, m.column(s))
		} else if key, isKey := m.key(s); isKey {
			keys = append(keys, key)
		}
	}
	if !m.steps.Has("temporary") {
		m.CreateTable(table, columns, keys)
	}
}

func (m schemaReader) typeOf(v *eval.Value) string {
	if v.Kind == eval.String {
		return v.Text
	}
	return m.reader.operand(v)
}

func (m schemaReader) column(s chain.Step) migration.Column {
	options := m.inlined(schemaBuilders.Within(m.Unit, m.Arg(s.Args, 2), nil).Steps)
	c := migration.Column{
		Name: m.name(s, 0), Type: m.typeOf(m.Arg(s.Args, 1)), At: s.Args.Call,
		NotNull: options.Has("notNull"), Primary: options.Has("primaryKey"), Unique: options.Has("unique"),
		HasDefault: options.Has("defaultTo", "autoIncrement", "identity", "generatedAlwaysAsIdentity",
			"generatedByDefaultAsIdentity"),
	}
	if computed := options.Last("generatedAlwaysAs"); computed.Args != nil {
		c.Computed = m.reader.operand(m.Arg(computed.Args, 0))
	}
	if references := options.Last("references"); references.Args != nil {
		target := m.name(references, 0)
		at := max(0, strings.LastIndexByte(target, '.'))
		c.References = &migration.Key{Target: target[:at],
			TargetColumns: []string{strings.TrimPrefix(target[at:], ".")}}
		m.actions(c.References, options)
	}
	return c
}

func (m schemaReader) actions(key *migration.Key, options chain.Steps) {
	key.OnDelete = ormcall.Text(m.Arg(options.Last("onDelete").Args, 0))
	key.OnUpdate = ormcall.Text(m.Arg(options.Last("onUpdate").Args, 0))
}

var keyKinds = map[string]migration.KeyKind{
	"addPrimaryKeyConstraint": migration.Primary, "addUniqueConstraint": migration.Unique,
	"addForeignKeyConstraint": migration.Foreign,
}

func (m schemaReader) key(s chain.Step) (migration.Key, bool) {
	kind, isKey := keyKinds[s.Name]
	if !isKey {
		return migration.Key{}, false
	}
	key := migration.Key{Kind: kind, Name: m.name(s, 0), Columns: m.names(s, 1)}
	if kind == migration.Foreign {
		key.Target, key.TargetColumns = m.table(m.Arg(s.Args, 2)), m.names(s, 3)
		m.actions(&key, append(schemaBuilders.Within(m.Unit, m.Arg(s.Args, 4), nil).Steps, m.steps...))
	}
	return key, true
}

func (m schemaReader) alter(table string, s chain.Step) {
	switch s.Name {
	case "addColumn":
		options := schemaBuilders.Within(m.Unit, m.Arg(s.Args, 2), nil).Steps
		m.When(options.Has("ifNotExists"), func() { m.AddColumn(table, m.column(s)) })
	case "modifyColumn":
		m.ChangeColumn(table, m.column(s))
	case "dropColumn":
		m.DropColumn(table, m.name(s, 0))
	case "renameColumn":
		m.RenameColumn(table, m.name(s, 0), m.name(s, 1))
	case "renameTo":
		m.RenameTable(table, m.name(s, 0))
	case "setSchema":
		m.Alter(table, "set schema "+sqlbuild.Quote(m.name(s, 0)))
	case "alterColumn":
		m.alterColumn(table, m.name(s, 0), schemaBuilders.Within(m.Unit, m.Arg(s.Args, 1), nil).Steps)
	case "dropConstraint":
		m.DropConstraint(table, m.name(s, 0))
	case "dropIndex":
		m.DropIndex(m.name(s, 0))
	default:
		if key, isKey := m.key(s); isKey {
			m.AddKey(table, key)
		}
	}
}

func (m schemaReader) alterColumn(table, column string, steps chain.Steps) {
	for _, s := range steps {
		switch s.Name {
		case "setDataType":
			m.AlterColumn(table, column, "type "+m.typeOf(m.Arg(s.Args, 0)))
		case "setNotNull", "dropNotNull":
			m.SetNullable(table, column, s.Name == "dropNotNull")
		case "setDefault":
			m.AlterColumn(table, column, "set default (0)")
		case "dropDefault":
			m.AlterColumn(table, column, "drop default")
		}
	}
}

func (m schemaReader) createIndex(name string) {
	key := migration.Key{Kind: migration.Index, Name: name}
	if m.steps.Has("unique") {
		key.Kind = migration.UniqueIndex
	}
	for _, s := range m.steps {
		if s.Name == "column" || s.Name == "columns" {
			key.Columns = append(key.Columns, m.names(s, 0)...)
		}
	}
	m.AddKey(m.table(m.Arg(m.steps.Last("on").Args, 0)), key)
}

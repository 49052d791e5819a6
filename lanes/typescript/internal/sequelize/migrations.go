package sequelize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
)

// Migrations reads those of sequelize-cli and Umzug.
var Migrations = migration.Library{Forward: forward, Call: migrate, IsClient: isQueryInterface}

func forward(u *script.Unit) (*eval.Value, *eval.Args) {
	up := migration.Exported(u)
	if up == nil || !ormcall.Uses(u, packages...) {
		return nil, nil
	}
	// Umzug's context may be the connection or its query interface, and each leads to the other.
	return up, eval.With(eval.Library(pkg, "QueryInterface#"), eval.Library(pkg, ""))
}

func isQueryInterface(v *eval.Value) bool {
	return v != nil && isFrom(v) && (v.Path == "QueryInterface#" || strings.HasSuffix(v.Path, "getQueryInterface()") ||
		v.Text == "context" || v.Text == "queryInterface")
}

var columnTypes = map[string]string{
	"STRING": "varchar", "CHAR": "char", "TEXT": "text", "CITEXT": "citext", "TINYINT": "smallint",
	"SMALLINT": "smallint", "MEDIUMINT": "integer", "INTEGER": "integer", "BIGINT": "bigint",
	"FLOAT": "real", "REAL": "real", "DOUBLE": "double precision", "DECIMAL": "decimal",
	"NUMBER": "decimal", "BOOLEAN": "boolean", "TIME": "time", "DATE": "timestamp", "DATEONLY": "date",
	"JSON": "json", "JSONB": "jsonb", "BLOB": "blob", "UUID": "uuid", "ENUM": "text", "ARRAY": "text[]",
	"INET": "inet", "CIDR": "cidr", "TSVECTOR": "tsvector", "GEOMETRY": "geometry",
	"GEOGRAPHY": "geography", "HSTORE": "hstore", "RANGE": "text", "VIRTUAL": "virtual",
}

var capitals = regexp.MustCompile(`\b[A-Z]{3,}\b`)

// readColumn reads a type, or an object of options. A type is known by its name, since DataTypes is often a parameter.
func readColumn(u *script.Unit, definition *eval.Value, written ir.Node) migration.Column {
	options, typ := ormcall.Only(definition, eval.Object), definition
	if !options.Absent() {
		typ = u.Member(options, "type")
		for property := range options.Node.Children() {
			if property.Text() == "type" {
				written = property.Get(ir.Value)
			}
		}
	}
	is := func(name string) bool { return ormcall.On(u.Member(options, name)) }
	c := migration.Column{
		Type: ormcall.Text(typ), Primary: is("primaryKey"), Unique: is("unique"),
		NotNull: u.Member(options, "allowNull").Text == "false" || is("primaryKey"),
	}
	for _, word := range capitals.FindAllString(typ.Path+" "+written.Source(), -1) {
		c.Type = cmp.Or(c.Type, columnTypes[word])
	}
	if size := u.Arg(typ.Args, 0); c.Type == "varchar" && size.Kind == eval.Literal && !size.Absent() {
		c.Type += "(" + size.Text + ")"
	} else if c.Type == "varchar" {
		c.Type += "(255)"
	}
	// Sequelize itself makes a UUID or the time, so the database has no such default.
	initial := u.Member(options, "defaultValue")
	isOwn := strings.HasPrefix(initial.Text, "UUIDV") || initial.Text == "NOW"
	c.HasDefault = is("autoIncrement") || !initial.Absent() && !isOwn
	return c
}

// A schemaReader reads one call on a query interface.
type schemaReader struct {
	*migration.Writer
	args  *eval.Args
	table string
}

func migrate(w *migration.Writer, callee *eval.Value, args *eval.Args) bool {
	if isFrom(callee) && callee.Text == "query" {
		w.RawArg(args, 0)
		return true
	}
	if !isQueryInterface(callee.Base) {
		return false
	}
	m := schemaReader{Writer: w, args: args}
	m.table = m.tableName(m.arg(0))
	return m.statement(callee.Text)
}

func (m schemaReader) arg(position int) *eval.Value { return m.Arg(m.args, position) }

func (m schemaReader) text(options *eval.Value, name string) string {
	return ormcall.Text(m.Member(options, name))
}

func (m schemaReader) tableName(v *eval.Value) string {
	if v.Kind == eval.Object {
		return ormcall.Qualified(m.text(v, "schema"), m.Name(m.Member(v, "tableName")))
	}
	return m.Name(v)
}

func (m schemaReader) statement(method string) bool {
	switch method {
	case "createTable":
		m.createTable()
	case "dropTable":
		m.Drop("table", m.table, true, ormcall.On(m.Member(m.arg(1), "cascade")))
	case "renameTable":
		m.RenameTable(m.table, m.tableName(m.arg(1)))
	case "addColumn":
		m.AddColumn(m.table, m.column(m.Name(m.arg(1)), m.arg(2), m.args.Node(2)))
	case "changeColumn":
		m.changeColumn(m.column(m.Name(m.arg(1)), m.arg(2), m.args.Node(2)))
	case "removeColumn":
		m.DropColumn(m.table, m.Name(m.arg(1)))
	case "renameColumn":
		m.RenameColumn(m.table, m.Name(m.arg(1)), m.Name(m.arg(2)))
	case "addIndex":
		m.addIndex()
	case "removeIndex":
		m.DropIndex(cmp.Or(ormcall.Text(m.arg(1)), m.indexName(m.fields(m.arg(1)))))
	case "addConstraint":
		m.addConstraint()
	case "removeConstraint":
		m.DropConstraint(m.table, m.Name(m.arg(1)))
	case "dropAllTables", "dropSchema", "dropAllSchemas", "dropDatabase", "[]":
		m.Unread(method + " is not read")
	default:
		return false
	}
	return true
}

func (m schemaReader) column(name string, definition *eval.Value, written ir.Node) migration.Column {
	c := readColumn(m.Unit, definition, written)
	options := ormcall.Only(definition, eval.Object)
	c.Name, c.At = name, written
	if references := m.Member(options, "references"); references.Kind == eval.Object {
		c.References = &migration.Key{
			Target:        m.tableName(m.Member(references, "model")),
			TargetColumns: []string{cmp.Or(m.text(references, "key"), "id")},
			OnDelete:      m.text(options, "onDelete"), OnUpdate: m.text(options, "onUpdate"),
		}
	}
	return c
}

// changeColumn only adds the foreign key of a definition that has one, as Sequelize does.
func (m schemaReader) changeColumn(c migration.Column) {
	if key := c.References; key != nil {
		key.Kind, key.Columns = migration.Foreign, []string{c.Name}
		m.AddKey(m.table, *key)
		return
	}
	c.Primary = false
	m.ChangeColumn(m.table, c)
}

func (m schemaReader) createTable() {
	props, rest := m.Props(m.arg(1))
	var columns []migration.Column
	primary := migration.Key{Kind: migration.Primary}
	for _, p := range props {
		definition := m.Value(p)
		c := m.column(cmp.Or(m.text(ormcall.Only(definition, eval.Object), "field"), p.Name), definition,
			p.Node.Get(ir.Value))
		if c.Primary {
			primary.Columns, c.Primary = append(primary.Columns, c.Name), false
		}
		columns = slices.DeleteFunc(columns, func(other migration.Column) bool { return other.Name == c.Name })
		columns = append(columns, c)
	}
	if rest != nil {
		m.Unread("the columns of " + m.table + " could not all be followed")
	}
	m.When(true, func() { m.CreateTable(m.table, columns, []migration.Key{primary}) }) // it says IF NOT EXISTS
}

// fields returns the columns of an index, each a name or an object that has one.
func (m schemaReader) fields(list *eval.Value) (columns []string) {
	for _, v := range m.Elements(list) {
		if v.Kind == eval.Object {
			v = eval.OneOf(m.Member(v, "name"), m.Member(v, "attribute"))
		}
		columns = append(columns, m.Name(v))
	}
	return columns
}

func (m schemaReader) indexName(columns []string) string {
	return underscore(m.table + "_" + strings.Join(columns, "_"))
}

// listed returns the columns and the options of a call that takes either both, or options that hold the columns.
func (m schemaReader) listed() (columns []string, options *eval.Value) {
	if m.arg(1).Kind == eval.List {
		return m.fields(m.arg(1)), m.arg(2)
	}
	return m.fields(m.Member(m.arg(1), "fields")), m.arg(1)
}

func (m schemaReader) addIndex() {
	columns, options := m.listed()
	key := migration.Key{Kind: migration.Index, Columns: columns,
		Name: cmp.Or(m.text(options, "name"), m.indexName(columns))}
	if ormcall.On(m.Member(options, "unique")) || strings.EqualFold(m.text(options, "type"), "unique") {
		key.Kind = migration.UniqueIndex
	}
	m.AddKey(m.table, key)
}

var constraintSuffixes = map[migration.KeyKind]string{
	migration.Primary: "pk", migration.Unique: "uk", migration.Foreign: "fk",
}

func (m schemaReader) addConstraint() {
	columns, options := m.listed()
	key := migration.Key{Kind: migration.KeyKind(strings.ToLower(m.text(options, "type"))), Columns: columns}
	parts := append([]string{m.table}, columns...)
	if references := m.Member(options, "references"); key.Kind == migration.Foreign {
		key.Target = m.tableName(m.Member(references, "table"))
		key.TargetColumns = m.Names(m.Member(references, "field"), m.Member(references, "fields"))
		key.OnDelete, key.OnUpdate, parts = m.text(options, "onDelete"), m.text(options, "onUpdate"),
			append(parts, key.Target)
	}
	if suffix := constraintSuffixes[key.Kind]; suffix != "" {
		key.Name = cmp.Or(m.text(options, "name"), strings.Join(append(parts, suffix), "_"))
		m.AddKey(m.table, key)
	}
}

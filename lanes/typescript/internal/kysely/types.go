package kysely

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	pluginKey   = "kysely case plugin"
	databaseKey = "kysely database type"
)

var dialects = map[string]string{
	"PostgresDialect": "postgres", "PostgresJSDialect": "postgres", "NeonDialect": "postgres",
	"NeonHTTPDialect": "postgres", "MysqlDialect": "mysql", "PlanetScaleDialect": "mysql",
	"MssqlDialect": "mssql", "SqliteDialect": "sqlite", "LibsqlDialect": "sqlite", "D1Dialect": "sqlite",
	"BunSqliteDialect": "sqlite",
}

func survey(u *script.Unit) {
	if !ormcall.Uses(u, pkg, "@vercel/postgres-kysely") {
		return
	}
	for made := range u.File.Root().Find(ir.New) {
		class := u.Eval(made.Get(ir.Callee), nil)
		if class.Kind == eval.Class {
			_, class = u.Ancestry(class)
		}
		if class != nil && class.Is(pkg, "CamelCasePlugin", "CamelCasePlugin#") {
			u.Publish(pluginKey, made)
		}
	}
	for _, kind := range []ir.Kind{ir.TypeRef, ir.New, ir.Call} {
		for n := range u.File.Root().Find(kind) {
			publishDatabase(u, n)
		}
	}
}

// publishDatabase publishes the declaration of DB in Kysely<DB>.
func publishDatabase(u *script.Unit, n ir.Node) {
	name := n.Get(ir.Callee)
	if n.Kind() == ir.TypeRef {
		name = n.Get(ir.Base)
	}
	if name.Text() != "Kysely" && name.Text() != "createKysely" || !IsFrom(u.Eval(name, nil)) {
		return
	}
	if database := u.Type(n.Get(ir.TypeArg), nil); database.Kind == eval.Instance || database.Kind == eval.Object {
		u.Publish(databaseKey, n.Get(ir.TypeArg))
	}
}

type casingKey struct{ Dir string }

// casingFor returns the casing of the package that holds a node.
func casingFor(u *script.Unit, at ir.Node) sqlbuild.Casing {
	dir := u.PackageOf(at.File.Path).Dir
	return script.Stable(u, casingKey{dir}, func(u *script.Unit) sqlbuild.Casing {
		for _, made := range ormcall.Nearest(u, pluginKey, dir+"/package.json") {
			return sqlbuild.SnakeCasing(u, u.Eval(made.Get(ir.Arg), nil))
		}
		return sqlbuild.Casing{}
	})
}

func file(u *script.Unit) {
	if u.Out.Test {
		return
	}
	for made := range u.File.Root().Find(ir.New) {
		name := made.Get(ir.Callee)
		if driver := dialects[name.Text()]; driver != "" && strings.Contains(u.Eval(name, nil).Package, pkg) {
			ormcall.AddSource(u, driver)
		}
	}
	isType := func(d ir.Declaration) bool { return d.Kind == "interface" || d.Kind == "type" }
	if slices.ContainsFunc(u.File.Declarations, isType) && u.IsPublished(databaseKey) {
		u.Out.Tables = append(u.Out.Tables, tablesIn(u, u.File.Path)...)
	}
}

type (
	tablesKey   struct{}
	tablesInKey struct{ File string }
)

// tablesIn returns the tables whose row types a file declares. They have no entity, because a type that
// the database does not match breaks nothing by itself.
func tablesIn(u *script.Unit, file string) []fact.Table {
	return script.Stable(u, tablesInKey{file}, func(u *script.Unit) []fact.Table {
		return script.Shared(u, tablesKey{}, allTables)[file]
	})
}

func allTables(u *script.Unit) map[string][]fact.Table {
	byFile, seen := map[string][]fact.Table{}, map[ir.Node]bool{}
	for _, typ := range u.Lookup(databaseKey) {
		tables, _ := u.Props(u.Type(typ, nil))
		for _, p := range tables {
			if seen[p.Node] {
				continue
			}
			seen[p.Node] = true
			row, home := u.Value(p), p.Node
			if row.Kind == eval.Instance {
				home = row.Node
			}
			if table := readTable(u, casingFor(u, typ), p.Name, row, home); table.Columns != nil {
				byFile[home.File.Path] = append(byFile[home.File.Path], table)
			}
		}
	}
	return byFile
}

func readTable(u *script.Unit, casing sqlbuild.Casing, name string, row *eval.Value, home ir.Node) fact.Table {
	table := fact.Table{Name: casing.Apply(strings.TrimPrefix(name, "public.")), Line: home.Line()}
	fields, _ := u.Props(row)
	for _, field := range fields {
		column := fact.Column{Name: casing.Apply(field.Name), Line: home.Line()}
		if field.Node.Declaration() != nil {
			column.Field = field.Node.Symbol()
		}
		if field.Node.File == home.File {
			column.Line = field.Node.Line()
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

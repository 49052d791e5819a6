// Package rawsql finds the SQL that scripts hand to database drivers.
package rawsql

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is the drivers.
var Framework = script.Framework{Call: call, Result: result}

// A driver runs the SQL that its methods take first. With tag set, its client is itself a template tag.
type driver struct {
	dialect string
	methods []string
	tag     bool
}

var drivers = map[string]driver{
	"pg":                       {dialect: "postgresql", methods: []string{"query"}},
	"pg-pool":                  {dialect: "postgresql", methods: []string{"query"}},
	"pg-promise":               {dialect: "postgresql", methods: strings.Fields("query any one many none oneOrNone manyOrNone result multi")},
	"postgres":                 {dialect: "postgresql", methods: []string{"unsafe"}, tag: true},
	"slonik":                   {dialect: "postgresql", methods: strings.Fields("query any one many maybeOne exists oneFirst anyFirst manyFirst maybeOneFirst")},
	"@vercel/postgres":         {dialect: "postgresql", methods: []string{"query"}, tag: true},
	"@neondatabase/serverless": {dialect: "postgresql", methods: []string{"query"}, tag: true},
	"mysql":                    {dialect: "mysql", methods: []string{"query"}},
	"mysql2":                   {dialect: "mysql", methods: []string{"query", "execute", "prepare"}},
	"mariadb":                  {dialect: "mysql", methods: []string{"query", "execute", "batch"}},
	"better-sqlite3":           {dialect: "sqlite", methods: []string{"prepare", "exec"}},
	"sqlite3":                  {dialect: "sqlite", methods: strings.Fields("run get all each exec prepare")},
	"mssql":                    {dialect: "sqlserver", methods: []string{"query", "batch"}},
	"sequelize":                {methods: []string{"query"}},
	"knex":                     {methods: []string{"raw"}},
}

// Drivers are the packages whose SQL is read.
var Drivers = slices.Sorted(maps.Keys(drivers))

func driverOf(v *eval.Value) (driver, bool) {
	if v.Kind != eval.External {
		return driver{}, false
	}
	d, ok := drivers[modules.PackageName(v.Package)]
	// What a query returns is rows, whatever their members are called.
	return d, ok && !slices.ContainsFunc(d.methods, func(method string) bool { return strings.Contains(v.Path, "."+method+"()") })
}

func isClient(v *eval.Value) bool {
	_, ok := driverOf(v)
	return ok
}

// result sees through util.promisify(pool.query).bind(pool).
func result(u *script.Unit, call *eval.Value) *eval.Value {
	switch {
	case call.Is("util", "promisify()"):
		return u.Arg(call.Args, 0)
	case call.Base.Text == "bind" && isClient(call.Base.Base):
		return call.Base.Base
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	if site.Callee.Kind == eval.Function {
		site.Specialise = site.Specialise || u.Package.Has(Drivers...) && statement.HandsOver(u, site, isClient)
	}
	d, ok := driverOf(site.Callee)
	if !ok || site.Node.Kind() != ir.Call {
		return false
	}
	tagged := d.tag && site.Node.Has(ir.Tagged)
	if !tagged && !slices.Contains(d.methods, site.Callee.Text) || isSpliced(site.Node) || !Emit(u, site) {
		return false
	}
	if source := (fact.DataSource{Dialect: d.dialect, Inactive: true}); d.dialect != "" && len(u.Out.DataSources) == 0 && !u.Out.Test {
		u.Out.DataSources = append(u.Out.DataSources, source)
	}
	return false
}

// isSpliced reports whether a query is written inside another, as part of which it is read.
func isSpliced(call ir.Node) bool { return call.Enclosing(ir.Template).Parent().Has(ir.Tagged) }

// Emit adds the statement of a call whose first argument, or template, is SQL.
// It reports whether that reads or changes rows.
func Emit(u *script.Unit, site *script.Site) bool {
	b := statement.New(u, site)
	unknown := false
	for _, spelling := range sqlOf(u, site.Args).Alternatives() {
		if eval.HasHole(spelling.Text) {
			u.Need(spelling)
		}
		switch word := firstWord(spelling.Text); {
		case slices.Contains(queryWords, word):
			b.SQL = append(b.SQL, strings.TrimSpace(spelling.Text))
		case strings.HasPrefix(word, "$"):
			unknown = true
		}
	}
	if unknown {
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the SQL is known only at run time")
	}
	if b.SQL == nil {
		return false
	}
	if u.InCopy() && !b.Standalone {
		b.Standalone = !slices.ContainsFunc(sqlOf(u, &eval.Args{Call: site.Node}).Alternatives(), func(v *eval.Value) bool {
			return slices.Contains(queryWords, firstWord(v.Text))
		})
	}
	b.Combined, b.SQL = len(b.SQL) > 2, covering(b.SQL)
	b.Name = strings.ToUpper(firstWord(b.SQL[0]))
	b.Emit(false)
	return true
}

// queryWords start the SQL that touches rows, as opposed to DDL, transaction control or a fragment.
var queryWords = []string{"select", "insert", "update", "delete", "with", "merge", "replace", "truncate", "call"}

func firstWord(sql string) string {
	for {
		sql = strings.TrimLeft(sql, " \t\r\n(")
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql, "*/")
		default:
			end := strings.IndexAny(sql+" ", " \t\r\n(;*")
			return strings.ToLower(sql[:end])
		}
	}
}

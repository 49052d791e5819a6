package rawsql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// describe says where a driver takes the parameters of a statement, and how it wraps the rows.
func describe(u *script.Unit, site *script.Site, id string) {
	rowflow.Describe(u, site.Node, id, func(s rowflow.Statement) flow.Value {
		if isD1(u, site) && libraries.ForCall(u, library.SQL, site) == nil || isBatch(u, site) {
			return s.Library() // its parameters and rows are those of later calls, or of several statements
		}
		if s.Name == "prepare" {
			return prepared(s)
		}
		bind(s)
		result := wrapped(s)
		for arg := range s.Node.All(ir.Arg) {
			if arg.Kind() == ir.Function {
				s.Run(arg, s.Unknown("an error", s.Line), result)
			}
		}
		if s.Callee.Package == "mysql2/promise" ||
			s.Callee.From("mysql2") && strings.Contains(s.Callee.Path, "promise()") {
			return s.Tuple(s.Line, result, s.Opaque())
		}
		return result
	})
}

func bind(s rowflow.Statement) {
	first, second := s.Written(0), s.Written(1)
	switch {
	case s.Node.Has(ir.Tagged):
		bindTemplate(s, s.Node)
	case first.Has(ir.Tagged):
		bindTemplate(s, first)
	case strings.HasSuffix(s.Name, "Unsafe"):
		s.Bind(s.Args(1)...)
	case values.Property(first, "values").Exists():
		s.BindWritten(values.Property(first, "values"))
	case values.Property(first, "args").Exists():
		s.BindWritten(values.Property(first, "args"))
	case s.Callee.From("sequelize"):
		s.BindWritten(values.Property(second, "replacements"))
		s.BindWritten(values.Property(second, "bind"))
	default:
		s.BindWritten(second)
	}
}

// bindTemplate numbers the values of a tagged template, unless a fragment among them may hold parameters of its own.
func bindTemplate(s rowflow.Statement, tagged ir.Node) {
	var parameters []flow.Value
	for part := range tagged.Get(ir.Arg).Children() {
		if part.Kind() == ir.String {
			continue
		}
		for _, v := range s.Unit.Eval(part, s.Env()).Alternatives() {
			if isFragment(s.Unit, v) {
				return
			}
		}
		parameters = append(parameters, s.Once(part))
	}
	s.Bind(parameters...)
}

// withRows are the drivers whose result holds its rows under that name.
var withRows = strings.Fields("pg pg-pool @vercel/postgres @electric-sql/pglite @planetscale/database @libsql/client")

func wrapped(s rowflow.Statement) flow.Value {
	switch pkg := s.Callee.Package; {
	case slices.Contains([]string{"one", "oneOrNone", "maybeOne", "get", "each"}, s.Name):
		return s.RowObject(s.ID)
	case pkg == "mssql":
		return s.Record(s.Line, "recordset", s.Rows())
	case slices.Contains(withRows, modules.PackageName(pkg)), s.Name == "result",
		s.Name == "query" && (pkg == "slonik" || pkg == "@neondatabase/serverless"):
		result := s.Record(s.Line, "rows", s.Rows())
		s.Add(result.Field("rowCount"), s.Opaque(), s.Line)
		return result
	}
	rows := s.Rows()
	s.Add(rows.Field("insertId"), s.Opaque(), s.Line)
	return rows
}

// prepared returns a statement whose methods take its parameters and give its rows.
func prepared(s rowflow.Statement) flow.Value {
	const mostParameters = 16
	statement, parameters := s.Object(), s.Placeholders(s.ID, false)
	s.Add(statement.Field("get").Result(), s.RowObject(s.ID), s.Line)
	s.Add(statement.Field("all").Result(), s.Rows(), s.Line)
	run := statement.Field("run")
	s.Merge(parameters, run.Argument(0), s.Line, "")
	for i := range mostParameters {
		s.Add(parameters.Field(strconv.Itoa(i+1)), run.Argument(i), s.Line)
	}
	return statement
}

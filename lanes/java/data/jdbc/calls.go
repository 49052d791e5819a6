package jdbc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jdbi"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A reader returns what a call runs, and whether that is all.
type reader func(call model.Call) (statement fact.Statement, complete bool)

// readerOf returns nil for a call that is no database access.
func (l linker) readerOf(call model.Call) (reader, *library.Model) {
	if strings.HasPrefix(call.Name(), "execute") && call.On("org.springframework.jdbc.core.simple.SimpleJdbcInsert") {
		return readInsert, nil
	}
	row := l.ForCall(library.SQL, call)
	if row == nil {
		return nil, nil
	}
	// Without SQL the call gets a callback, whose own code prepares the statement.
	if call.Kind() != ir.MethodRef && len(sqlArguments(call, row)) == 0 && !strings.HasPrefix(string(row.Text), "receiver") {
		return nil, nil
	}
	return func(call model.Call) (fact.Statement, bool) {
		statement, complete := readSQL(sqlArguments(call, row))
		if jdbi.Runs(call) {
			jdbi.Expand(&statement, call)
		}
		return statement, complete
	}, row
}

func sqlArguments(call model.Call, row *library.Model) []model.Expr {
	if row.FromProfile && !strings.Contains(string(row.Text), "|") {
		return libraries.At(call, row.Text, nil).Exprs // there is no overload to tell apart
	}
	return libraries.At(call, row.Text, func(e model.Expr) bool {
		// After the SQL come its parameters, so a later argument must be known to be text.
		later := slices.Index(call.Args(), e) > 0 && !call.Arg(0).Type().Is("java.sql.Connection")
		return mayBeSQL(e) && (!later || e.Type().Is("java.lang.String"))
	}).Exprs
}

func mayBeSQL(e model.Expr) bool {
	t := e.Type()
	if t != nil && t.Dims > 0 {
		t = t.Element()
	}
	return e.Kind() != ir.Lambda && e.Kind() != ir.MethodRef && e.Name() != "newPreparedStatementCreator" &&
		(t == nil || t.Is("java.lang.String") || t.Erasure().Named("?"))
}

func readSQL(args []model.Expr) (statement fact.Statement, complete bool) {
	complete = len(args) > 0
	for _, arg := range args {
		items, all := sqlsite.Items(arg)
		complete = complete && all
		for _, item := range items {
			for _, sql := range sqlsite.Strings(item) {
				if sqlsite.IsHole(sql) {
					complete = complete && sql == "" // an empty start, which some branch replaces
				} else if !slices.Contains(statement.SQL, sql) {
					statement.SQL = append(statement.SQL, sql)
				}
			}
		}
	}
	return statement, complete && len(statement.SQL) > 0
}

// readInsert reads a SimpleJdbcInsert, which fills every column unless it is given a list.
func readInsert(call model.Call) (statement fact.Statement, complete bool) {
	settings := map[string][]string{}
	for _, setter := range call.Receiver().CallsOn() {
		for _, arg := range setter.Args() {
			switch name := setter.Name(); name {
			case "withTableName", "withSchemaName", "usingColumns":
				settings[name] = append(settings[name], sqlsite.Strings(arg)...)
			}
		}
	}
	columns, schema := settings["usingColumns"], ""
	if len(columns) == 0 || slices.ContainsFunc(columns, sqlsite.IsHole) {
		columns = []string{fact.AllColumns}
	}
	if names := settings["withSchemaName"]; len(names) == 1 && !sqlsite.IsHole(names[0]) {
		schema = names[0] + "."
	}
	tables := settings["withTableName"]
	for _, table := range slices.DeleteFunc(slices.Clone(tables), fact.HasHole) {
		for _, column := range columns {
			statement.Accesses = append(statement.Accesses, fact.Access{
				Table: schema + table, Column: column, Mode: fact.Insert, Implicit: column == fact.AllColumns, Rule: "simple-jdbc-insert",
			})
		}
	}
	return statement, len(tables) > 0 && !slices.ContainsFunc(tables, fact.HasHole)
}

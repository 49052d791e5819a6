package jdbc

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader returns what a call runs, and whether that is all.
type reader func(call model.Call) (statement fact.Statement, complete bool)

var (
	templates = []string{
		"org.springframework.jdbc.core.JdbcOperations", "org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations",
		"org.apache.commons.dbutils.QueryRunner",
	}
	clients = []string{"org.springframework.jdbc.core.simple.JdbcClient", "org.springframework.r2dbc.core.DatabaseClient"}
)

// readerOf returns nil for a call that is no database access.
func readerOf(call model.Call) reader {
	var matches bool
	switch call.Name() {
	case "prepareStatement", "prepareCall":
		// No other library has these names, so a receiver of unknown type will do.
		matches = call.On("java.sql.Connection") || call.Method() == nil
	case "executeQuery", "executeUpdate", "executeLargeUpdate", "addBatch":
		matches = call.On("java.sql.Statement")
	case "execute", "executeBatch", "executeAndReturnKey", "executeAndReturnKeyHolder":
		if call.On("org.springframework.jdbc.core.simple.SimpleJdbcInsert") {
			return readInsert
		}
		matches = call.On("java.sql.Statement") || call.On(templates...)
	case "query", "queryForObject", "queryForList", "queryForMap", "queryForRowSet", "queryForStream", "queryForInt", "queryForLong",
		"update", "batchUpdate", "insert", "insertBatch", "batch":
		matches = call.On(templates...)
	case "sql":
		matches = call.On(clients...)
	case "newPreparedStatementCreator":
		if call.On("org.springframework.jdbc.core.PreparedStatementCreatorFactory") {
			return readFactory
		}
	}
	if !matches || !call.Method().IsLibrary() || call.Kind() != ir.MethodRef && len(sqlArguments(call)) == 0 {
		return nil
	}
	return func(call model.Call) (fact.Statement, bool) { return readSQL(sqlArguments(call)) }
}

// sqlArguments is empty where the call gets a callback instead, whose own code prepares the statement.
func sqlArguments(call model.Call) []model.Expr {
	args := call.Args()
	if len(args) > 0 && args[0].Type().Is("java.sql.Connection") {
		args = args[1:]
	}
	if len(args) == 0 || !mayBeSQL(args[0]) {
		return nil
	}
	if call.Name() == "batchUpdate" && !slices.ContainsFunc(args, func(arg model.Expr) bool { return !arg.Type().Is("java.lang.String") }) {
		return args
	}
	return args[:1]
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

func readFactory(call model.Call) (fact.Statement, bool) {
	var args []model.Expr
	for _, origin := range call.Receiver().Origins() {
		creation, _ := origin.Call()
		if origin.Kind() != ir.New {
			return fact.Statement{}, false
		}
		args = append(args, creation.Arg(0))
	}
	return readSQL(args)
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
	for _, table := range slices.DeleteFunc(slices.Clone(tables), sqlsite.HasHole) {
		for _, column := range columns {
			statement.Accesses = append(statement.Accesses, fact.Access{
				Table: schema + table, Column: column, Mode: fact.Insert, Implicit: column == fact.AllColumns, Rule: "simple-jdbc-insert",
			})
		}
	}
	return statement, len(tables) > 0 && !slices.ContainsFunc(tables, sqlsite.HasHole)
}

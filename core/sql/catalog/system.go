package catalog

import (
	"slices"
	"strings"
)

// IsSystemTable reports whether a table belongs to the database server itself, or to a migration tool.
func IsSystemTable(name Name) bool {
	schema, table := strings.ToLower(name.Schema), strings.ToLower(name.Name)
	switch schema {
	case "information_schema", "performance_schema", "pg_catalog", "mysql", "sys", "sysibm", "syscat", "master", "system_":
		return true
	}
	switch table {
	case "dual", "db_root", "sysobjects", "syscolumns", "systypes", "sysindexes", "syscomments", "sysdatabases",
		"sysprocesses":
		return true
	case "flyway_schema_history", "databasechangelog", "databasechangeloglock", "schema_migrations":
		return true // the migration tool makes these for itself
	}
	prefix, rest, _ := strings.Cut(table, "_")
	switch prefix {
	case "":
		return strings.HasSuffix(rest, "_migrations") // as in _prisma_migrations
	case "pg", "sqlite", "dba":
		return rest != ""
	case "user", "all":
		return slices.Contains(oracleViews, rest)
	}
	return strings.HasPrefix(table, "v$")
}

var oracleViews = []string{
	"tables", "tab_columns", "tab_cols", "tab_comments", "col_comments", "constraints", "cons_columns", "indexes",
	"ind_columns", "objects", "sequences",
}

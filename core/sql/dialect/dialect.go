// Package dialect names the kinds of database, and recognises them in paths and scripts.
package dialect

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Dialect is a database product. The empty one is unknown.
type Dialect string

// The dialects that have rules of their own, and MariaDB.
const (
	MySQL      Dialect = "mysql"
	MariaDB    Dialect = "mariadb"
	PostgreSQL Dialect = "postgresql"
	Oracle     Dialect = "oracle"
	SQLServer  Dialect = "sqlserver"
	H2         Dialect = "h2"
	HSQLDB     Dialect = "hsqldb"
	SQLite     Dialect = "sqlite"
)

// Supported lists the dialects that a user may choose, in the order in which
// they are preferred when nothing else decides.
var Supported = []Dialect{MySQL, MariaDB, PostgreSQL, Oracle, SQLServer, H2, HSQLDB, SQLite}

// Named returns the dialect that a word stands for, or none. It also knows
// unsupported products, so that their scripts are not mixed with the chosen ones.
func Named(word string) Dialect {
	switch word = strings.ToLower(word); word {
	case "mysql", "mysql5", "mysql57", "mysql8", "innodb":
		return MySQL
	case "mariadb", "maria":
		return MariaDB
	case "postgresql", "postgres", "postgre", "pgsql", "pg", "psql":
		return PostgreSQL
	case "oracle", "oracle10g", "oracle11g", "oracle12c":
		return Oracle
	case "sqlserver", "mssql", "tsql":
		return SQLServer
	case "h2":
		return H2
	case "hsqldb", "hsql":
		return HSQLDB
	case "sqlite", "sqlite3":
		return SQLite
	case "dm", "dm8", "dameng":
		return "dameng"
	case "kingbase", "kingbase8", "highgo", "opengauss", "gaussdb", "cockroachdb", "tibero", "altibase", "goldilocks",
		"cubrid", "tidb", "oceanbase", "db2", "derby", "sybase", "informix", "firebird", "clickhouse", "tdengine":
		return Dialect(word)
	}
	return ""
}

// Parse reads a user's choice. The empty name is no choice.
func Parse(name string) (Dialect, error) {
	if d := Named(name); name == "" || slices.Contains(Supported, d) {
		return d, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use one of %s", name, Join(Supported))
}

// Join lists dialects for a message.
func Join(dialects []Dialect) string {
	names := make([]string, len(dialects))
	for i, d := range dialects {
		names[i] = string(d)
	}
	return strings.Join(names, ", ")
}

// Family returns the dialect whose rules d follows.
func (d Dialect) Family() Dialect {
	switch d {
	case MariaDB, "tidb", "oceanbase", "cubrid", "clickhouse", "tdengine":
		return MySQL
	case "kingbase", "kingbase8", "highgo", "opengauss", "gaussdb", "cockroachdb":
		return PostgreSQL
	case "dameng", "tibero", "altibase", "goldilocks":
		return Oracle
	case "sybase":
		return SQLServer
	default:
		return d
	}
}

// Distance says how well d serves someone who wants the given dialects, best
// first. Smaller is better; no two supported dialects tie.
func (d Dialect) Distance(wanted []Dialect) int {
	preference := slices.Index(Supported, d)
	if preference < 0 {
		preference = len(Supported)
	}
	const step = 16
	for i, w := range wanted {
		if w == d {
			return 2 * i * step
		}
		if w.Family() == d.Family() && !slices.Contains(wanted[i:], d) {
			return (2*i+1)*step + preference
		}
	}
	return 2*len(wanted)*step + preference
}

// InPath returns the dialect that the last telling word of a path names.
func InPath(path string) Dialect {
	words := strings.FieldsFunc(path, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range slices.Backward(words) {
		if d := Named(word); d != "" {
			return d
		}
	}
	return ""
}

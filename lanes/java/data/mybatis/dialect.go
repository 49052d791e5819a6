package mybatis

import (
	"path"
	"slices"
	"strings"
)

// Names of databases as the paths of mapper files spell them. The long ones are also
// recognised inside a file's name, as in UserMapperOracle.xml.
var (
	longDialects = []string{
		"mysql", "mariadb", "postgresql", "postgres", "oracle", "sqlserver", "mssql", "sqlite", "hsqldb", "tibero",
		"altibase",
		"goldilocks", "cubrid", "kingbase", "dameng", "highgo", "opengauss", "gaussdb", "oceanbase", "clickhouse",
		"informix", "sybase",
	}
	shortDialects = []string{"maria", "pgsql", "pg", "h2", "hsql", "dm", "dm8", "db2", "derby", "tidb"}
)

// dialectInPath returns the last database that a path names, or "".
func dialectInPath(file string) string {
	file = strings.ToLower(file)
	if i := slices.IndexFunc(longDialects, func(name string) bool {
		return strings.Contains(path.Base(file), name)
	}); i >= 0 {
		return longDialects[i]
	}
	for _, word := range slices.Backward(strings.FieldsFunc(file, func(r rune) bool {
		return strings.ContainsRune("/._- ", r)
	})) {
		if slices.Contains(longDialects, word) || slices.Contains(shortDialects, word) {
			return word
		}
	}
	return ""
}

package mybatis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/boot"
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

// isPassedOver reports whether another variant of the statement is written for the project's very dialect.
// What this one would run or return then never happens. In every other case the core chooses.
func (d *definition) isPassedOver(out *link.Out) bool {
	variants := d.variants()
	if len(variants) < 2 {
		return false
	}
	dialect := longName(cmp.Or(out.Dialect, soleDialect(out.World, d.source.file.Module)))
	isForDialect := func(v *definition) bool { return v.database != "" && longName(v.database) == dialect }
	return !isForDialect(d) && slices.ContainsFunc(variants, isForDialect)
}

func longName(database string) string {
	name := strings.ToLower(database)
	return cmp.Or(longNames[name], name)
}

var longNames = map[string]string{
	"postgres": "postgresql", "pgsql": "postgresql", "pg": "postgresql", "mssql": "sqlserver", "hsql": "hsqldb",
	"maria": "mariadb",
}

// variants returns the statements that have d's id, d among them.
func (d *definition) variants() []*definition {
	return slices.DeleteFunc(slices.Clone(d.source.resolve(statementSort, d.name)), func(other *definition) bool {
		return other.id != d.id
	})
}

type soleDialectMemo struct{ module *layout.Module }

// soleDialect returns the dialect of every active data source of every application, or "" if they differ.
// It is "" too for a module that runs with none of them, since its own driver or schema may show another.
func soleDialect(w *model.World, module *layout.Module) string {
	return model.Memo(w, soleDialectMemo{module}, func() string {
		var dialects []string
		isConfigured := false
		for _, application := range boot.Applications(w) {
			runsModule := application == module || slices.Contains(application.Includes, module)
			for _, source := range w.Config.DataSources(application) {
				if !source.Inactive {
					dialects = union(dialects, source.Dialect)
					isConfigured = isConfigured || runsModule
				}
			}
		}
		if len(dialects) != 1 || !isConfigured {
			return ""
		}
		return dialects[0]
	})
}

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

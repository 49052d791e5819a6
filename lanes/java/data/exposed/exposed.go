// Package exposed reads the tables, queries and entities of Exposed, Kotlin's SQL library.
//
// A table is an object whose properties are its columns, so code names a column by naming a property.
// Each operation, such as selectAll or insert, becomes a statement with the columns that its chain of
// calls names. Conditions and row mappers are often functions of their own. What those name becomes
// a statement of that function, which its callers reach like any other.
package exposed

import (
	_ "embed"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

const rule = "exposed"

// The classes go by the names that they had before version 1, of which the newer ones are aliases.
const (
	tableClass    = "org.jetbrains.exposed.sql.Table"
	columnClass   = "org.jetbrains.exposed.sql.Column"
	columnSet     = "org.jetbrains.exposed.sql.ColumnSet"
	updateBuilder = "org.jetbrains.exposed.sql.statements.UpdateBuilder"
	entityClass   = "org.jetbrains.exposed.dao.Entity"
	finderClass   = "org.jetbrains.exposed.dao.EntityClass"
)

var (
	//go:embed classes.stub
	classes string
	// functions are top-level, and version 1 has them in a package for each driver.
	//
	//go:embed functions.stub
	functions string
)

// Framework returns the framework.
func Framework() link.Framework {
	var stubs strings.Builder
	stubs.WriteString(classes)
	for _, pkg := range []string{"sql", "v1.jdbc", "v1.r2dbc"} {
		stubs.WriteString(strings.ReplaceAll(functions, "$driver", "org.jetbrains.exposed."+pkg))
	}
	return link.Framework{Stubs: stubs.String(), Class: declareTable, Body: linkBody}
}

type inUseKey struct{}

// inUse reports whether the project has a table at all.
func inUse(w *model.World) bool {
	return model.Memo(w, inUseKey{}, func() bool { return w.Imports("org.jetbrains.exposed") })
}

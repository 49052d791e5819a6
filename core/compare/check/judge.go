package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

// judge decides whether a fault is certain, and looks for the name that was meant.
func (a *audit) judge(f *fault) {
	scope := a.scope(f.subject)
	f.Doubt, f.quiet = a.doubt(f, scope)
	if !f.quiet {
		f.Nearest = nearest(f, scope)
	}
}

func (a *audit) doubt(f *fault, scope *schema.Scope) (reason string, quiet bool) {
	p := f.problem
	isOpen := func(t *catalog.Table) bool { return t.Open }
	family := scope.Dialect().Family()
	switch {
	case p.Kind == lineage.Unmet && f.verdict.Status != need.Contradicted:
		return "the database may have what the schema files do not show", true
	case p.Quiet:
		return "the code may never name it", true
	case data.IsRoutine(f.Statement) && p.Kind != lineage.MissingValue:
		return "it is in a stored routine, where the name may be a variable's", true
	case p.Kind == lineage.NoColumn && slices.ContainsFunc(p.Tables, isOpen):
		return "the table's columns are not all known", !slices.ContainsFunc(p.Tables, isDeclared)
	case p.Kind == lineage.NoTable:
		if reason, quiet = a.doubtTable(f, scope); reason != "" {
			return reason, quiet
		}
	case p.Kind == lineage.Ambiguous && (family == dialect.H2 || family == dialect.HSQLDB || family == dialect.SQLServer):
		return "this database may settle the name by rules of its own", false
	}
	if p.Doubtful {
		return "it depends on a branch of the SQL, or on text that is only known at run time", false
	}
	if scope.Elsewhere() {
		return "it runs on a data source whose schema is not known", false
	}
	for _, d := range scope.Databases() {
		if d.Unsure != "" && p.Kind != lineage.Ambiguous {
			return d.Unsure, false
		}
	}
	return "", false
}

// doubtTable says why a table may exist although no schema file declares it.
func (a *audit) doubtTable(f *fault, scope *schema.Scope) (reason string, quiet bool) {
	t, databases := f.problem.Tables[0], scope.Databases()
	supplied := t.Origin == catalog.FromEntity
	switch {
	case a.created[strings.ToLower(t.Name.Name)]:
		return "the code creates this table itself", true
	case scope.Dropped(t.Name):
		return "", false
	case !slices.ContainsFunc(databases, hasDeclaredTables):
		return "there is no schema", true
	case t.Name.Schema != "" && !slices.ContainsFunc(databases,
		func(d *schema.Database) bool { return hasSchema(d, t.Name.Schema) }):
		return "no schema file describes " + t.Name.Schema, supplied
	}
	for _, d := range databases {
		if d.Partial != "" {
			return "the schema is partial: " + d.Partial, supplied
		}
	}
	for _, module := range []string{"", f.app} {
		missing, named := a.coverage(module)
		// An ORM may create its own tables, so the schema must be all but whole before an entity is blamed.
		if missing >= 3 && 4*missing > named || supplied && 10*missing > named {
			return fmt.Sprintf("the schema is partial: it lacks %d of the %d tables that the code names", missing, named),
				supplied
		}
	}
	return "", false
}

// coverage counts the tables that a module names, and those that no schema file
// declares. Scratch tables and those of other databases say nothing about the schema.
func (a *audit) coverage(module string) (missing, named int) {
	for name, t := range a.named[module] {
		if isDeclared(t) {
			named++
		} else if !a.created[name] && t.Name.Schema == "" {
			missing, named = missing+1, named+1
		}
	}
	return missing, named
}

func hasSchema(d *schema.Database, name string) bool {
	for _, t := range d.Catalog.Tables {
		if isDeclared(t) && catalog.SameName(t.Name.Schema, name) {
			return true
		}
	}
	return d.Catalog.Local(catalog.Name{Schema: name}).Schema == ""
}

func nearest(f *fault, scope *schema.Scope) string {
	var best string
	least := 0
	consider := func(wanted, name, shown string) {
		wanted, name = strings.ToLower(wanted), strings.ToLower(name)
		distance := levenshtein.ComputeDistance(wanted, name)
		near := 2*distance <= max(len(wanted), len(name)) || strings.Contains(name, wanted) ||
			len(name) > 3 && strings.Contains(wanted, name)
		if near && (best == "" || distance < least) {
			best, least = shown, distance
		}
	}
	switch f.problem.Kind {
	case lineage.NoColumn:
		for _, t := range f.problem.Tables {
			for _, c := range t.Columns {
				consider(f.column(), c.Name, t.Name.String()+"."+c.Name)
			}
		}
	case lineage.NoTable:
		for _, d := range scope.Databases() {
			if renamed := d.Catalog.Gone[d.Catalog.Key(f.problem.Tables[0].Name)]; renamed != "" {
				return renamed
			}
			for _, t := range slices.DeleteFunc(d.Catalog.Sorted(), func(t *catalog.Table) bool { return !isDeclared(t) }) {
				consider(f.problem.Name, t.Name.String(), t.Name.String())
			}
		}
	default:
	}
	return best
}

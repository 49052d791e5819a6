package schema

import (
	"cmp"
	"path"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
)

// A draft is a database whose units are still being gathered.
type draft struct {
	*Database
	units []*unit
	// tables holds what its units create, by name in lower case.
	tables map[string]declaration
}

// A declaration is the first CREATE of a table.
type declaration struct {
	unit  *unit
	table *catalog.Table
}

func (d *draft) has(change *catalog.Change) bool {
	return d.tables[databaseName(change.Table.Name)].unit != nil
}

// overlap counts a unit's changes to the draft's tables.
func (d *draft) overlap(u *unit) int {
	n := 0
	for change := range u.all {
		n += count(d.has(change))
	}
	return n
}

// rivals reports whether a unit gives a table of the draft other columns because it is for another database:
// each has a module of its own, or they share few tables and are two series, or two dumps side by side.
func (l *load) rivals(d *draft, u *unit) bool {
	var rival *unit
	shared := 0
	for change := range u.all {
		if other := d.tables[databaseName(change.Table.Name)]; change.Op == catalog.CreateTable && other.unit != nil {
			sameName := func(a, b catalog.Column) bool { return catalog.SameName(a.Name, b.Name) }
			if shared++; !slices.EqualFunc(other.table.Columns, change.Definition.Columns, sameName) {
				rival = other.unit
			}
		}
	}
	if rival == nil || u.role == upgrade || u.steps[0].entry.Explicit {
		return false
	}
	if l.serveDifferentModules(u.tables(), rival.tables()) {
		return true
	}
	a, b := u.steps[0].entry, rival.steps[0].entry
	if 3*shared > 2*min(u.created(), rival.created()) {
		return false
	}
	sideBySide := path.Dir(a.Path) == path.Dir(b.Path) && edition(a.Path) != edition(b.Path) && a.dialect == b.dialect
	return u.role == dump && rival.role == dump && sideBySide || isFlyway(u) && isFlyway(rival)
}

func (l *load) build(units []*unit) []*Database {
	if !l.explicit {
		l.rank(units)
	}
	var drafts []*draft
	for _, u := range units {
		fitting := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !l.belongs(u, d) })
		if len(fitting) == 0 {
			fitting = []*draft{{Database: &Database{}, tables: map[string]declaration{}}}
			drafts = append(drafts, fitting[0])
		}
		slices.MaxFunc(fitting, func(a, b *draft) int { return a.overlap(u) - b.overlap(u) }).add(u)
	}
	var databases []*Database
	for _, d := range drafts {
		d.Catalog, d.Stem = l.newCatalog(d), telling(d.units[0].steps[0].entry.Path)
		r := &replay{load: l, Database: d.Database}
		r.run(d.units)
		r.addLooseObjects(d)
		lineage.Finish(d.Catalog)
		databases = append(databases, d.Database)
	}
	return databases
}

// rank puts dumps first, the most trusted one ahead: the configured one, then
// that in the right dialect, the latest edition, the most used by the code, the largest.
func (l *load) rank(units []*unit) {
	type rank struct{ series, unconfigured, foreign, outdated, usage, size int }
	ranks := make(map[*unit]rank, len(units))
	editions := map[string]*unit{}
	for _, u := range units { // these come in natural order
		if u.role == dump {
			editions[edition(u.steps[0].entry.Path)] = u
		}
	}
	for _, u := range units {
		e := u.steps[0].entry
		r := rank{series: int(u.role), unconfigured: count(l.configured(e.Path) == nil)}
		if u.role == dump {
			r.foreign = count(u.dialect.Family() != e.assumed.Family()) * (1 + count(u.dialect != ""))
			r.outdated, r.usage, r.size = count(editions[edition(e.Path)] != u), l.usage(u), u.created()
		}
		ranks[u] = r
	}
	slices.SortStableFunc(units, func(x, y *unit) int {
		a, b := ranks[x], ranks[y]
		return cmp.Or(a.series-b.series, a.unconfigured-b.unconfigured, a.foreign-b.foreign,
			a.outdated-b.outdated, b.usage-a.usage, b.size-a.size)
	})
}

// belongs reports whether a unit describes the same database as a draft.
func (l *load) belongs(u *unit, d *draft) bool {
	if slices.ContainsFunc(d.Owners, func(owner string) bool { return !l.related(owner, u.owner) }) {
		return false
	}
	switch {
	case u.database != "" && d.Name != "":
		return u.database == d.Name || l.claimants[u.database] == nil && l.claimants[d.Name] == nil && d.repeats(u)
	case l.rivals(d, u):
		return false
	case u.database == d.Name:
		return u.owner == "" || slices.Contains(d.Owners, u.owner) || !slices.Contains(d.Owners, "") || d.touches(u)
	}
	own, _ := l.source(u.owner, "")
	if u.database == "" && l.claimants[d.Name] != nil && identity(own) != "" {
		return identity(own) == d.Name
	}
	return d.touches(u)
}

func (d *draft) add(u *unit) {
	d.units, d.Name = append(d.units, u), cmp.Or(d.Name, u.database)
	known := len(d.tables)
	for change := range u.all {
		if change.Op == catalog.CreateTable && !d.has(change) {
			d.tables[databaseName(change.Table.Name)] = declaration{u, change.Definition}
		}
	}
	// A module's copy of the project's schema does not make the database that module's own.
	if !slices.Contains(d.Owners, u.owner) && (len(d.tables) > known || !slices.Contains(d.Owners, "")) {
		d.Owners = append(d.Owners, u.owner)
	}
}

func (u *unit) all(yield func(*catalog.Change) bool) {
	for _, s := range u.steps {
		for i := range s.changes {
			if !yield(&s.changes[i]) {
				return
			}
		}
	}
}

// touches reports whether a unit alters a table of the draft, or mostly creates the same ones.
func (d *draft) touches(u *unit) bool {
	own := map[string]bool{}
	shared := 0
	for change := range u.all {
		name := databaseName(change.Table.Name)
		if change.Op == catalog.CreateTable {
			own[name], shared = true, shared+count(d.has(change))
		} else if d.has(change) && !own[name] && change.Op != catalog.DropTable {
			return true
		}
	}
	return 2*shared > min(len(own), len(d.tables)) && shared > count(len(own) > 1 && len(d.tables) > 1)
}

// repeats reports whether a dump is another edition of one in the draft, taken
// from a database of another name.
func (d *draft) repeats(u *unit) bool {
	e := u.steps[0].entry
	return d.touches(u) && slices.ContainsFunc(d.units, func(other *unit) bool {
		return other.steps[0].entry != e && edition(other.steps[0].entry.Path) == edition(e.Path)
	})
}

func (l *load) newCatalog(d *draft) *catalog.Catalog {
	var shown dialect.Dialect
	var defaults, schemas []string
	selected := d.Name
	for _, u := range d.units {
		shown = cmp.Or(shown, u.dialect)
		if name := u.steps[0].entry.defaultSchema; name != "" {
			defaults = append(defaults, name)
		}
		for change := range u.all {
			selected = cmp.Or(change.Database, selected)
			if change.Op == catalog.CreateTable && !slices.Contains(schemas, change.Table.Schema) {
				schemas = append(schemas, change.Table.Schema)
			}
		}
	}
	wanted := l.wanted(d.Owners[0])
	if d.units[0].dialect == "" && len(wanted) > 0 { // the most trusted file says nothing against the configuration
		shown = ""
	}
	fits := func(w dialect.Dialect) bool { return shown == "" || w.Family() == shown.Family() }
	if i := slices.IndexFunc(wanted, fits); i >= 0 && shown.Family() == shown {
		shown = wanted[i]
	}
	// Where no schema is the default by name, an export that qualifies every table with one shows which is.
	if family := shown.Family(); len(schemas) == 1 && schemas[0] != "" && family != dialect.PostgreSQL &&
		family != dialect.SQLServer {
		defaults = append(defaults, schemas[0])
	}
	if s, _ := l.source(d.Owners[0], ""); s.Schema != "" {
		defaults = append(defaults, s.Schema)
	}
	if shown.Family() == dialect.MySQL && selected != "" {
		defaults = append(defaults, selected)
	}
	return catalog.New(shown, defaults...)
}

package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Layout is the project's databases, and what decides who uses which.
type Layout struct {
	Settings  Settings
	Databases []*Database
}

// A Database is a catalog with the modules that declare it.
type Database struct {
	// Name is in lower case, and empty when nothing gives one.
	Name string
	// Stem is the most telling name in the path of its main schema file, if it has one.
	Stem    string
	Owners  []string
	Catalog *catalog.Catalog
	// Partial says why the catalog may lack tables, and Unsure why it may lack anything.
	Partial, Unsure string
	// Replayed lists the scripts whose every step was applied.
	Replayed []string
	// Outranked holds the DDL's version of each table that a lane's own schema file has replaced.
	Outranked []*catalog.Table
}

// A Mapping is a table as a lane declares it.
type Mapping struct {
	App, File string
	Table     *fact.Table
}

// Running returns the database whose series of migrations a file is in, or nil. The file need not change the schema.
func (l *Layout) Running(file string) *Database {
	folder, isSeries := seriesFolder(file)
	isSibling := func(replayed string) bool {
		other, _ := seriesFolder(replayed)
		return isSeries && other == folder && path.Ext(replayed) == path.Ext(file) &&
			isNumbered(path.Base(replayed)) == isNumbered(path.Base(file)) && DialectOf(replayed, "") == DialectOf(file, "")
	}
	for _, d := range l.Databases {
		if slices.Contains(d.Replayed, file) || slices.ContainsFunc(d.Replayed, isSibling) {
			return d
		}
	}
	return nil
}

// Clone returns a copy whose catalogs can be changed freely.
func (l *Layout) Clone() *Layout {
	clone := &Layout{Settings: l.Settings}
	for _, d := range l.Databases {
		copied := *d
		copied.Catalog = d.Catalog.Clone()
		clone.Databases = append(clone.Databases, &copied)
	}
	return clone
}

// With returns a copy that also has the lanes' tables: those of their own schema
// files in place of the DDL's, and those of entities where no DDL declares one.
func (l *Layout) With(mappings []Mapping) *Layout {
	clone := l.Clone()
	scopes := clone.Scopes()
	for _, authoritative := range []bool{true, false} {
		for _, m := range mappings {
			if m.Table.Authoritative == authoritative && m.Table.Name != "" {
				scopes.supply(m)
			}
		}
	}
	return clone
}

func (s *Scopes) supply(m Mapping) {
	scope := s.Of(m.App, m.Table.DataSource)
	name := catalog.ParseName(m.Table.Name)
	existing, database := scope.declared(name, m.Table)
	switch {
	case existing == nil && !m.Table.Authoritative && !m.Table.Managed && scope.Dropped(name):
	case existing == nil, m.Table.Authoritative && existing.Origin != catalog.FromLane:
		if existing == nil {
			database = s.home(scope)
		} else {
			name = existing.Name
		}
		t := &catalog.Table{
			Name: name, Comment: m.Table.Comment, Place: catalog.Place{File: m.File, Line: m.Table.Line},
			Origin: catalog.FromLane,
		}
		if !m.Table.Authoritative {
			t.Origin, t.Open = catalog.FromEntity, true
		}
		addColumns(t, m)
		if existing != nil {
			t.KeepConstraints(existing)
			database.Outranked = append(slices.Clip(database.Outranked), existing)
		}
		database.Catalog.Put(t)
	case existing.Origin == catalog.FromEntity, m.Table.Authoritative:
		addColumns(existing, m)
	case m.Table.Managed:
		existing.Open = true
		addColumns(existing, m)
	}
	if m.Table.Managed && database != nil {
		database.Partial = cmp.Or(database.Partial, "code that is not read keeps it up to date")
	}
}

// declared returns the table that a mapping is about. A table of another
// application counts only if it has all the mapped columns.
func (s *Scope) declared(name catalog.Name, mapped *fact.Table) (*catalog.Table, *Database) {
	for _, v := range s.visible {
		t := first(s.in(v.Database, name))
		if t == nil {
			continue
		}
		lacks := func(c fact.Column) bool { return t.Column(catalog.Unquote(c.Name)) == nil }
		if v.tier < tierForeign || t.Origin != catalog.FromEntity && !mapped.Authoritative && !s.hasOwn() &&
			!slices.ContainsFunc(mapped.Columns, lacks) {
			return t, v.Database
		}
	}
	return nil, nil
}

// home returns the database that takes the tables which a scope's entities supply.
func (s *Scopes) home(scope *Scope) *Database {
	if len(scope.visible) > 0 {
		nearest := scope.visible[0]
		exclusive := !slices.ContainsFunc(nearest.Owners, func(owner string) bool {
			return !s.project.related(owner, scope.module)
		})
		if nearest.tier == tierNamed || nearest.tier <= tierRelated && exclusive ||
			nearest.tier == tierShared && !scope.hasSource {
			return nearest.Database
		}
	}
	d := &Database{Name: scope.database, Owners: []string{scope.module}, Catalog: catalog.New(scope.shownDialect())}
	if scope.schema != "" {
		d.Catalog.Defaults = []string{strings.ToLower(scope.schema)}
	}
	s.layout.Databases = append(s.layout.Databases, d)
	for _, other := range s.known {
		other.see(d, s.project)
	}
	return d
}

func addColumns(t *catalog.Table, m Mapping) {
	for _, c := range m.Table.Columns {
		name := catalog.Unquote(c.Name)
		if name == "" || t.Column(name) != nil {
			continue
		}
		t.Columns = append(t.Columns, catalog.Column{
			Name: name, Type: c.Type, Comment: c.Comment, Place: catalog.Place{
				File: m.File, Line: cmp.Or(c.Line, m.Table.Line),
			},
			NotNull: c.NotNull, Primary: c.Primary, HasDefault: c.HasDefault,
			Generated: len(c.ComputedFrom) > 0, Inputs: c.ComputedFrom,
		})
		if c.References != nil {
			key := catalog.ForeignKey{Columns: []string{name}, Target: catalog.ParseName(c.References.Table)}
			key.OnDelete, key.OnUpdate = c.OnDelete, c.OnUpdate
			if c.References.Column != "" {
				key.TargetColumns = []string{catalog.Unquote(c.References.Column)}
			}
			t.ForeignKeys = append(t.ForeignKeys, key)
		}
	}
}

// Labels returns, for each database, the name that tells its tables from those of the others.
func (l *Layout) Labels() []string {
	p := newProject(l.Settings)
	labels := make([]string, len(l.Databases))
	for i, d := range l.Databases {
		owner := slices.Max(d.Owners)
		if claimants := p.claimants[d.Name]; owner == "" && len(claimants) == 1 {
			owner = claimants[0]
		}
		own := cmp.Or(d.Name, d.Stem, "project")
		labels[i] = cmp.Or(p.home(owner), own)
		for slices.Contains(labels[:i], labels[i]) {
			labels[i] += "/" + own
		}
	}
	return labels
}

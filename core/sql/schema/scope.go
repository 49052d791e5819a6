package schema

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A tier says how surely a database is the one that a module uses.
type tier uint8

const (
	tierOwn     tier = iota // the module declares it
	tierNamed               // the module's configuration names it
	tierRelated             // a module that runs with this one declares it
	tierShared              // the project's root declares it
	tierForeign             // another application declares it, and may share it
	tierHidden              // another application uses it, and this one a different one
)

// PatternMatches bounds the tables that a name with a hole in it is guessed to mean.
var PatternMatches = fact.Cap{Most: 8, Of: "tables that fit a name with a hole in it"}

// Scopes gives each module its view of a Layout. It is safe for concurrent use.
type Scopes struct {
	layout  *Layout
	project *project
	mu      sync.Mutex
	known   map[[2]string]*Scope
}

// Scopes starts answering for the layout as it is now.
func (l *Layout) Scopes() *Scopes {
	return &Scopes{layout: l, project: newProject(l.Settings), known: map[[2]string]*Scope{}}
}

// A Scope is the tables that one module sees through one data source.
type Scope struct {
	module, database, schema string
	// Application is the one that runs the module, or else the module.
	Application string
	// Wanted lists the dialects that the configuration asks for, the likeliest first.
	Wanted []dialect.Dialect
	// configured is the dialect of the active data source, or the user's choice.
	configured dialect.Dialect
	hasSource  bool
	// secondary says that the code chose a data source other than the default.
	secondary bool
	visible   []visible
	layout    *Layout
}

type visible struct {
	*Database
	tier tier
}

// Of returns a module's scope. The empty data source is its default one.
func (s *Scopes) Of(module, dataSource string) *Scope {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [2]string{module, dataSource}
	if s.known[key] == nil {
		p := s.project
		source, found := p.source(module, dataSource)
		source.Name = cmp.Or(dataSource, source.Name)
		scope := &Scope{
			module: module, database: identity(source), schema: source.Schema, Application: p.home(module),
			Wanted:     p.wanted(module),
			configured: cmp.Or(p.Dialect, dialect.Named(source.Dialect)), hasSource: found,
			secondary: !isDefault(source), layout: s.layout,
		}
		for _, d := range s.layout.Databases {
			scope.see(d, p)
		}
		scope.settle(p)
		s.known[key] = scope
	}
	return s.known[key]
}

// see adds a database to those visible, after the others of its tier.
func (s *Scope) see(d *Database, p *project) {
	if tier := s.tierOf(d, p); tier != tierHidden {
		at := sort.Search(len(s.visible), func(i int) bool { return s.visible[i].tier > tier })
		s.visible = slices.Insert(s.visible, at, visible{d, tier})
	}
}

func (s *Scope) tierOf(d *Database, p *project) tier {
	named := s.database != "" && d.Name == s.database
	otherName := s.database != "" && d.Name != "" && !named
	related := slices.ContainsFunc(d.Owners, func(owner string) bool {
		return owner != "" && p.related(owner, s.module)
	})
	claimants := p.claimants[d.Name]
	ownClaim := slices.ContainsFunc(claimants, func(m string) bool { return p.related(m, s.module) })
	switch {
	case otherName && claimants != nil && !ownClaim:
		return tierHidden
	case otherName && claimants != nil, s.secondary && !named && !s.Elsewhere():
		return tierForeign
	case slices.Contains(d.Owners, s.module) && !otherName:
		return tierOwn
	case named:
		return tierNamed
	case related && !otherName:
		return tierRelated
	case related || slices.Contains(d.Owners, "") && (claimants == nil || ownClaim) && !s.servesOthers(d, p):
		return tierShared
	}
	return tierForeign
}

// servesOthers reports whether a database is in another application's dialect and not in this one's.
func (s *Scope) servesOthers(d *Database, p *project) bool {
	family := d.Catalog.Dialect.Family()
	if s.configured == "" || family == "" || s.configured.Family() == family {
		return false
	}
	return slices.ContainsFunc(p.Modules, func(m Module) bool {
		source, found := p.source(m.Name, "")
		return found && m.UsesData && !p.related(m.Name, s.module) && dialect.Named(source.Dialect).Family() == family
	})
}

func (s *Scope) hasOwn() bool { return len(s.visible) > 0 && s.visible[0].tier == tierOwn }

// Database returns the name of the database that the configuration gives, if any.
func (s *Scope) Database() string { return s.database }

// Databases returns those that the module surely uses, the likeliest first.
func (s *Scope) Databases() []*Database {
	var list []*Database
	for _, v := range s.visible {
		if v.tier < tierForeign {
			list = append(list, v.Database)
		}
	}
	return list
}

// Catalogs returns those of Databases.
func (s *Scope) Catalogs() []*catalog.Catalog {
	var list []*catalog.Catalog
	for _, d := range s.Databases() {
		list = append(list, d.Catalog)
	}
	return list
}

// Dialect returns the dialect of the module's SQL.
func (s *Scope) Dialect() dialect.Dialect { return cmp.Or(s.shownDialect(), dialect.MySQL) }

// KnowsDialect reports whether Dialect rests on the configuration or the schema.
func (s *Scope) KnowsDialect() bool { return s.shownDialect() != "" }

func (s *Scope) shownDialect() dialect.Dialect {
	var ofSchema dialect.Dialect
	if len(s.visible) > 0 && s.visible[0].tier < tierForeign {
		ofSchema = s.visible[0].Catalog.Dialect
	}
	return cmp.Or(s.configured, ofSchema, first(s.Wanted))
}

// Elsewhere reports whether the code chose a data source that no schema is known to describe.
func (s *Scope) Elsewhere() bool {
	return s.secondary && !slices.ContainsFunc(s.layout.Databases, func(d *Database) bool {
		return d.Name == s.database
	})
}

// Dropped reports whether the migrations took away a table of this name.
func (s *Scope) Dropped(name catalog.Name) bool {
	return slices.ContainsFunc(s.Databases(), func(d *Database) bool {
		_, gone := d.Catalog.Gone[d.Catalog.Key(name)]
		return gone
	})
}

// Find returns the tables that a name may mean, and how sure that is.
func (s *Scope) Find(name catalog.Name) ([]*catalog.Table, graph.Grade) {
	if strings.Contains(name.Schema, query.HoleMark) {
		tables, grade := s.Find(catalog.Name{Name: name.Name})
		return tables, min(grade, graph.SoundSet)
	}
	if strings.Contains(name.Name, query.HoleMark) {
		if tables, grade := s.matching(name); !tooMany(tables, grade) {
			return tables, grade
		}
		return nil, graph.SoundSet
	}
	if tables, grade := s.nearest(name); tables != nil || name.Schema == "" {
		return tables, grade
	}
	bare, qualifier := catalog.Name{Name: name.Name}, databaseName(name.Schema)
	for _, d := range s.layout.Databases {
		if d.Name == qualifier && d.Catalog.Table(bare) != nil {
			return []*catalog.Table{d.Catalog.Table(bare)}, graph.Exact
		}
	}
	tables, grade := s.nearest(bare)
	switch family := s.Dialect().Family(); {
	case qualifier == s.database || catalog.SameName(name.Schema, s.schema):
		return tables, grade
	case family == dialect.Oracle || family == dialect.MySQL && s.database == "" &&
		!strings.HasSuffix(qualifier, "_schema"):
		return tables, min(grade, graph.SoundSet) // the qualifier may be the name of the default schema
	}
	return nil, graph.Exact
}

func (s *Scope) nearest(name catalog.Name) ([]*catalog.Table, graph.Grade) {
	var tables []*catalog.Table
	var found tier
	for _, v := range s.visible {
		if tables != nil && v.tier > found {
			break
		}
		tables, found = append(tables, s.in(v.Database, name)...), v.tier
	}
	if len(tables) > 1 || tables != nil && found == tierForeign {
		return tables, graph.SoundSet
	}
	return tables, graph.Exact
}

func (s *Scope) in(d *Database, name catalog.Name) []*catalog.Table {
	t := d.Catalog.Table(catalog.Name{Schema: cmp.Or(name.Schema, s.schema), Name: name.Name})
	if t == nil && name.Schema == "" {
		t = cmp.Or(d.Catalog.Table(name), d.Catalog.Search(d.Catalog.SearchPath, name.Name))
		if t == nil && !s.Dropped(name) {
			return d.Catalog.Elsewhere(name.Name)
		}
	}
	if t == nil {
		return nil
	}
	return []*catalog.Table{t}
}

// FitsTooMany reports whether Find gives nothing for a name because of PatternMatches.
func (s *Scope) FitsTooMany(name catalog.Name) bool { return tooMany(s.matching(name)) }

func tooMany(tables []*catalog.Table, grade graph.Grade) bool {
	return grade == graph.Heuristic && PatternMatches.Exceeded(len(tables))
}

// matching finds the tables for a name with one hole in it. Those that the hole
// only numbers, or that it adds nothing to, are a sound set.
func (s *Scope) matching(name catalog.Name) ([]*catalog.Table, graph.Grade) {
	fixed := strings.Split(strings.ToLower(name.Name), query.HoleMark)
	if len(fixed) != 2 || len(fixed[0])+len(fixed[1]) < 2 {
		return nil, graph.Exact
	}
	var numbered, others []*catalog.Table
	for _, d := range s.Databases() {
		for _, t := range d.Catalog.Sorted() {
			rest, starts := strings.CutPrefix(strings.ToLower(t.Name.Name), strings.TrimRight(fixed[0], "_"))
			filling, ends := strings.CutSuffix(rest, strings.TrimLeft(fixed[1], "_"))
			if starts && ends && strings.Trim(filling, "0123456789_") == "" {
				numbered = append(numbered, t)
			} else if starts && ends {
				others = append(others, t)
			}
		}
	}
	if numbered != nil {
		return numbered, graph.SoundSet
	}
	return others, graph.Heuristic
}

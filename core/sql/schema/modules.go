package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Module is an application or library, as far as it bears on databases. The
// one without a name stands for the project's root.
type Module struct {
	Name, Dir string
	Includes  []string
	Sources   []fact.DataSource
	// UsesData says that it has statements or entities.
	UsesData bool
	// Tables are those that they name, in order.
	Tables []string
}

// Settings are what the configuration and the user say about databases.
type Settings struct {
	// Modules are ordered by name.
	Modules []Module
	// Dialect is the user's choice, if any.
	Dialect dialect.Dialect
}

// A project answers questions about Settings.
type project struct {
	Settings
	byDir map[string]string
	// hosts maps a module to itself and to all that include it, at any depth.
	hosts map[string][]string
	// claimants maps a database to the modules whose active configuration names it.
	claimants map[string][]string
	// named remembers what namedBy returned.
	named map[string]tableSet
}

func newProject(settings Settings) *project {
	p := &project{
		Settings: settings, byDir: map[string]string{}, hosts: map[string][]string{},
		claimants: map[string][]string{}, named: map[string]tableSet{},
	}
	for _, m := range settings.Modules {
		if _, taken := p.byDir[m.Dir]; m.Dir != "" && (!taken || m.UsesData) {
			p.byDir[m.Dir] = m.Name
		}
		p.host(m.Name, m.Name)
		for _, s := range m.Sources {
			if name := identity(s); !s.Inactive && name != "" && !slices.Contains(p.claimants[name], m.Name) {
				p.claimants[name] = append(p.claimants[name], m.Name)
			}
		}
	}
	return p
}

func (p *project) host(outer, inner string) {
	if slices.Contains(p.hosts[inner], outer) {
		return
	}
	p.hosts[inner] = append(p.hosts[inner], outer)
	for _, name := range p.module(inner).Includes {
		p.host(outer, name)
	}
}

func (p *project) module(name string) Module {
	if i, found := slices.BinarySearchFunc(p.Modules, name,
		func(m Module, name string) int { return cmp.Compare(m.Name, name) }); found {
		return p.Modules[i]
	}
	return Module{Name: name}
}

// owner returns the module whose folder holds a file, and the file's path inside
// it. A module that runs with no data access, such as a parent build or a folder
// of migrations, holds its files for the whole project.
func (p *project) owner(file string) (module, inside string) {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if name, found := p.byDir[dir]; found {
			if inside = strings.TrimPrefix(file, dir+"/"); p.reachesData(name) {
				return name, inside
			}
			return "", inside
		}
		if dir == "." || dir == "/" {
			return "", file
		}
	}
}

func (p *project) reachesData(name string) bool {
	return slices.ContainsFunc(p.Modules, func(m Module) bool { return m.UsesData && p.related(name, m.Name) })
}

// related reports whether two modules can run in one application.
func (p *project) related(a, b string) bool {
	return a == "" || b == "" || slices.ContainsFunc(p.hosts[a], func(host string) bool {
		return slices.Contains(p.hosts[b], host)
	})
}

// home returns the application that runs a module, if there is just one.
func (p *project) home(module string) string {
	tops := slices.DeleteFunc(slices.Clone(p.hosts[module]), func(host string) bool { return len(p.hosts[host]) > 1 })
	if len(tops) == 1 {
		return tops[0]
	}
	return module
}

// sources returns the data sources that a module may run with, the likeliest first.
func (p *project) sources(module string) []fact.DataSource {
	type ranked struct {
		fact.DataSource
		rank int
	}
	var all []ranked
	for _, m := range p.Modules {
		distance := 2
		switch {
		case m.Name == module:
			distance = 0
		case slices.Contains(p.hosts[module], m.Name):
			distance = 1
		case !slices.Contains(p.hosts[m.Name], module) && module != "" && m.Name != "":
			continue
		}
		for _, s := range m.Sources {
			all = append(all, ranked{
				s, 8*count(s.Inactive)*(1+count(isEmbedded(s))) + 2*distance + count(!isDefault(s)),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	sources := make([]fact.DataSource, len(all))
	for i, s := range all {
		sources[i] = s.DataSource
	}
	return sources
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func isEmbedded(s fact.DataSource) bool {
	d := dialect.Named(s.Dialect)
	return d == dialect.H2 || d == dialect.HSQLDB
}

func isDefault(s fact.DataSource) bool {
	return s.Name == "" || s.Name == "master" || s.Name == "primary" || s.Name == "default"
}

// source returns the active data source that a module calls by this name. There
// is none when the applications that run the module disagree on the database.
func (p *project) source(module, name string) (fact.DataSource, bool) {
	sources := slices.DeleteFunc(p.sources(module), func(s fact.DataSource) bool {
		return s.Inactive || !strings.EqualFold(s.Name, name) && (name != "" || !isDefault(s))
	})
	if len(sources) == 0 {
		return fact.DataSource{}, false
	}
	chosen := sources[0]
	isOwn := slices.ContainsFunc(p.module(module).Sources, func(s fact.DataSource) bool {
		return !s.Inactive && s.Name == chosen.Name
	})
	for _, other := range sources[1:] {
		if !isOwn && (other.Database != chosen.Database || other.Schema != chosen.Schema) {
			chosen.Database, chosen.Schema = "", ""
		}
	}
	return chosen, true
}

// identity names the database behind a data source. An embedded one's name says
// nothing, since each application has its own.
func identity(s fact.DataSource) string {
	switch {
	case s.Database != "" && !isEmbedded(s):
		return databaseName(s.Database)
	case isDefault(s):
		return ""
	}
	return databaseName(s.Name)
}

func databaseName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

// wanted lists the dialects that a module's configuration asks for, the likeliest
// first. One with no configuration follows the rest of the project.
func (p *project) wanted(module string) []dialect.Dialect {
	if p.Dialect != "" {
		return []dialect.Dialect{p.Dialect}
	}
	var list []dialect.Dialect
	sources := slices.Concat(p.sources(module), p.sources(""))
	if len(p.sources(module)) == 0 || p.related(module, p.firstConfigured()) {
		slices.SortStableFunc(sources, func(a, b fact.DataSource) int { return count(a.Inactive) - count(b.Inactive) })
	}
	for _, s := range sources {
		if d := dialect.Named(s.Dialect); d != "" && !slices.Contains(list, d) {
			list = append(list, d)
		}
	}
	return list
}

// firstConfigured returns the first module that has an active data source.
func (p *project) firstConfigured() string {
	for _, m := range p.Modules {
		if slices.ContainsFunc(m.Sources, func(s fact.DataSource) bool { return !s.Inactive }) {
			return m.Name
		}
	}
	return ""
}

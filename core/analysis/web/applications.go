package web

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An application is the sum of what the shards say of one name.
type application struct {
	fact.Application
	includedBy []*application
}

// applications holds every application and library module that a shard names.
type applications struct {
	byName  map[string]*application
	byAlias map[string][]*application
	byDir   map[string]*application
	// servers are those that no other includes: what a request can arrive at.
	servers []*application
}

func newApplications(shards []*fact.Shard) *applications {
	a := &applications{byName: map[string]*application{}, byAlias: map[string][]*application{}, byDir: map[string]*application{}}
	var all []*application
	named := func(name string) *application {
		if a.byName[name] == nil {
			a.byName[name] = &application{Application: fact.Application{Name: name}}
			all = append(all, a.byName[name])
		}
		return a.byName[name]
	}
	for _, s := range shards {
		named(s.App)
		for i := range s.Applications {
			named(s.Applications[i].Name).absorb(&s.Applications[i])
		}
	}
	slices.SortFunc(all, func(x, y *application) int { return cmp.Compare(x.Name, y.Name) })
	for _, app := range all {
		a.include(app, app)
	}
	for _, app := range all {
		a.index(app)
	}
	return a
}

func (app *application) absorb(part *fact.Application) {
	app.Dir = cmp.Or(app.Dir, part.Dir)
	app.Includes = append(app.Includes, part.Includes...)
	app.Aliases = append(app.Aliases, part.Aliases...)
	app.Ports = append(app.Ports, part.Ports...)
	app.Proxies = append(app.Proxies, part.Proxies...)
	app.ViewPrefixes = append(app.ViewPrefixes, part.ViewPrefixes...)
	for _, context := range part.ContextPaths {
		app.ContextPaths = append(app.ContextPaths, strings.TrimSuffix(cleanPath(context), "/"))
	}
}

// include records that app serves all that module includes, at any depth.
func (a *applications) include(app, module *application) {
	for _, name := range module.Includes {
		if inner := a.byName[name]; inner != nil && inner != app && !slices.Contains(inner.includedBy, app) {
			inner.includedBy = append(inner.includedBy, app)
			a.include(app, inner)
		}
	}
}

func (a *applications) index(app *application) {
	if app.Dir != "" && a.byDir[app.Dir] == nil {
		a.byDir[app.Dir] = app
	}
	if app.serves() {
		a.servers = append(a.servers, app)
	}
	for _, alias := range append([]string{app.Name}, app.Aliases...) {
		alias = strings.ToLower(alias)
		for _, server := range app.hosts() {
			if !slices.Contains(a.byAlias[alias], server) {
				a.byAlias[alias] = append(a.byAlias[alias], server)
			}
		}
	}
}

// serves reports whether the application runs by itself. One that is included
// in another still does when it has a port or a service name of its own.
func (app *application) serves() bool {
	return len(app.includedBy) == 0 || len(app.Ports) > 0 || len(app.Aliases) > 0
}

// hosts returns the running applications that serve this module's facts.
func (app *application) hosts() []*application {
	var hosts []*application
	if app.serves() {
		hosts = append(hosts, app)
	}
	for _, outer := range app.includedBy {
		if outer.serves() {
			hosts = append(hosts, outer)
		}
	}
	return hosts
}

// home names the application in the ids of a module's nodes. A library that
// several applications share keeps its own name, and so has one set of nodes.
func (a *applications) home(module string) string {
	if hosts := a.byName[module].hosts(); len(hosts) == 1 {
		return hosts[0].Name
	}
	return module
}

// of returns the application that a shard names, or else the one whose folder holds its file.
func (a *applications) of(s *fact.Shard) *application {
	if s.App == "" {
		for dir := path.Dir(s.File); ; dir = path.Dir(dir) {
			if app := a.byDir[dir]; app != nil {
				return app
			}
			if dir == "." || dir == "/" {
				break
			}
		}
	}
	return a.byName[s.App]
}

// called returns the running applications known by this name.
func (a *applications) called(name string) []*application {
	if name == "" {
		return nil
	}
	return a.byAlias[strings.ToLower(name)]
}

// listening returns the running applications configured for this port.
func (a *applications) listening(port int) []*application {
	var found []*application
	for _, app := range a.servers {
		if slices.Contains(app.Ports, port) {
			found = append(found, app)
		}
	}
	return found
}

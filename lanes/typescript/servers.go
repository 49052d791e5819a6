package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/script/trpc"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/next"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/resolvers"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/router"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A package with a front end belongs to the front-end lane, whatever else it holds. This file says when it may hold a
// server too, so that this lane starts and visits it.

// readInCode are the server libraries that have a package of their own here, and so no row.
var readInCode = slices.Concat(router.Packages, resolvers.Packages, []string{trpc.Server, "@nestjs/core"})

// serverLibraries returns the names of the packages that only a server depends on. A name may end in "*".
func serverLibraries(table *library.Table) []string {
	names := slices.Concat(readInCode, databaseLibraries)
	for _, role := range []library.Role{library.SQL, library.Route, library.Listen, library.Unread} {
		for _, row := range table.All(role) {
			if row.Kind != "event" {
				names = append(names, row.Libraries()...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func starters() []lane.RootRule {
	var dependencies []string
	for _, name := range serverLibraries(library.NewTable(nil, builtIn())) {
		prefix, open := strings.CutSuffix(name, "*")
		if !open {
			prefix += `"`
		}
		dependencies = append(dependencies, `"`+prefix)
	}
	return []lane.RootRule{
		{Marker: "package.json", Containing: dependencies},
		{Marker: "**/app/**/route.{ts,tsx,js,jsx,mjs}"}, {Marker: "**/pages/api/**"},
	}
}

// mayServe chooses the scripts of a front end's package that can hold server code too.
func (l *Lane) mayServe(pkg *modules.Package, file string) bool {
	switch {
	case !modules.IsScript(file) || path.Ext(file) == ".vue":
		return false
	case l.profileModelsServers:
		return true
	case pkg.Inherited:
		return next.IsApp(pkg)
	}
	return pkg.Has("next") || slices.ContainsFunc(l.serverLibraries, func(name string) bool {
		prefix, open := strings.CutSuffix(name, "*")
		at, found := slices.BinarySearch(pkg.Dependencies, prefix)
		return found || open && at < len(pkg.Dependencies) && strings.HasPrefix(pkg.Dependencies[at], prefix)
	})
}

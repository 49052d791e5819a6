package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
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

// viewLibraries are those that only a page needs, unless a server renders it.
var viewLibraries = []string{"react", "react-dom", "preact", "vue", "@angular/core", "solid-js"}

// renderOnServer are the frameworks in which a page's own file may hold server code that imports nothing.
var renderOnServer = []string{
	"next", "nuxt", "@remix-run/react", "@react-router/dev", "@tanstack/react-start", "@solidjs/start", "waku", "vike",
}

// sideOf says whether a file of a front end's package belongs to its server.
func (l *Lane) sideOf(u *script.Unit, file string, text []byte, libraries []string) script.Side {
	switch pkg := u.PackageOf(file); {
	case l.profileModelsServers:
		return script.OwnSide
	// The owner links a test's calls and requests. Only this lane knows what it calls by name.
	case modules.Directive(text) == "use client", u.IsTest(file) && !pkg.Has(trpc.Server, "@nestjs/core", "hono"):
		return script.OnlyOtherSide
	case pkg.Has(renderOnServer...) || next.IsApp(pkg) || slices.ContainsFunc(libraries, l.isServerLibrary):
		return script.OwnSide
	case slices.ContainsFunc(libraries, func(name string) bool { return slices.Contains(viewLibraries, name) }):
		return script.OtherSide
	}
	return script.EitherSide
}

func (l *Lane) isServerLibrary(specifier string) bool {
	pkg := modules.PackageName(specifier)
	return slices.ContainsFunc(l.serverLibraries, func(name string) bool {
		prefix, open := strings.CutSuffix(name, "*")
		return pkg == name || open && strings.HasPrefix(pkg, prefix)
	})
}

package remix

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

const versionOne = "@remix-run/v1-route-convention"

// A convention reads a file's name below the routes folder, without its extension. It reports false for a file that
// is no route.
type convention func(name string) (module, bool)

// A module is what a file's name says.
type module struct {
	// segments keep their marks, such as "_layout", "$id_" and "[.]".
	segments []string
	index    bool
	// leaf is set when the module is no layout for the routes whose names continue its own.
	leaf bool
}

// usualConvention returns the convention of an application that lists no routes. Remix 1 nests folders, and has no
// file called _index.
func usualConvention(u *script.Unit, pkg *modules.Package, dir string) convention {
	has := func(pattern string) bool { return len(u.Glob(path.Join(dir, "routes", pattern))) > 0 }
	switch {
	case pkg.Has("remix-flat-routes"):
		return hybrid
	case pkg.Has(versionOne), !has("*_index*") && !has("*_index/*") && (has("index.*") || has("__*/*")):
		return nested
	}
	return flat
}

// flat is the default: dots separate segments, and a folder's route or index file stands for the folder.
func flat(name string) (module, bool) {
	folder, file, inFolder := strings.Cut(name, "/")
	return named(folder, "_index"), !inFolder || file == "route" || file == "index"
}

// hybrid is remix-flat-routes, in which a folder whose name ends in "+" is a prefix of its files.
func hybrid(name string) (module, bool) {
	name = strings.ReplaceAll(strings.ReplaceAll(name, "+/_.", "_+/"), "+/", "\x00")
	grouped := strings.Contains(name, "\x00")
	if folder, file := path.Split(name); folder != "" && !strings.HasSuffix(file, ".route") {
		isModule := slices.Contains([]string{"index", "route", "layout", "page"}, file) || strings.HasPrefix(file, "_")
		if !isModule {
			return module{}, false
		}
		name = strings.TrimSuffix(folder, "/")
	}
	name = strings.TrimSuffix(strings.ReplaceAll(name, "\x00", "."), ".route")
	if grouped {
		name = strings.TrimSuffix(name, "._layout")
	}
	return named(name, "index", "_index"), true
}

// automatic is react-router-auto-routes, in which folders count as dots, and only _layout nests.
func automatic(name string) (module, bool) {
	m := named(name, "index", "_index")
	if last := len(m.segments) - 1; last > 0 && m.segments[last] == "_layout" {
		m.segments = m.segments[:last]
	} else {
		m.leaf = last < 0 || m.segments[last] != "_layout"
	}
	return m, !strings.Contains("/"+name, "/+")
}

// nested is the convention of Remix 1, in which two underscores mark a layout without a path.
func nested(name string) (module, bool) { return named(name, "index"), true }

// named splits a name at the dots and slashes that no brackets protect.
func named(name string, indexNames ...string) (m module) {
	start, escaped := 0, false
	for i, r := range name + "." {
		switch {
		case r == '[' || r == ']':
			escaped = r == '['
		case (r == '.' || r == '/') && !escaped:
			m.segments, start = append(m.segments, name[start:i]), i+1
		}
	}
	if last := len(m.segments) - 1; last >= 0 && slices.Contains(indexNames, m.segments[last]) {
		m.index, m.leaf = true, true
	}
	return m
}

var escapes = strings.NewReplacer("[", "", "]", "")

// path spells the module's path in React Router's syntax.
func (m module) path() (text string) {
	for i, segment := range m.segments {
		if strings.HasPrefix(segment, "_") || m.index && i == len(m.segments)-1 {
			continue
		}
		segment = strings.TrimSuffix(segment, "_")
		inner, optional := strings.CutPrefix(segment, "(")
		if optional {
			segment = strings.TrimSuffix(inner, ")") + "?"
		}
		switch name, ok := strings.CutPrefix(segment, "$"); {
		case segment == "$":
			segment = "*"
		case ok:
			segment = ":" + name
		}
		text += "/" + escapes.Replace(segment)
	}
	return text
}

// byConvention adds the routes in a folder below a route.
func (f *finder) byConvention(read convention, folder string, parent *Route, prefix string) {
	dir := path.Join(f.dir, folder)
	ignored := settings(f.u, f.pkg, f.config, "ignoredRouteFiles")
	type found struct {
		module
		file string
	}
	var files []found
	for _, file := range f.u.Glob(dir + "/**/*.{tsx,jsx,ts,js}") {
		name := strings.TrimPrefix(file, dir+"/")
		if wire.Match(ignored, path.Join(folder, name)) || f.u.IsTest(file) || isForOneSide(name) {
			continue
		}
		if m, ok := read(idiom.Stem(name)); ok {
			files = append(files, found{m, file})
		}
	}
	slices.SortStableFunc(files, func(a, b found) int { return cmp.Compare(len(a.segments), len(b.segments)) })
	layouts := map[string]*Route{}
	for _, m := range files {
		r := &Route{App: f.pkg.App, File: m.file, Path: path.Join(prefix, m.path()), Parent: parent, Index: m.index}
		r.Pathless = !m.index && len(m.segments) > 0 && strings.HasPrefix(m.segments[len(m.segments)-1], "_")
		for length := range len(m.segments) {
			r.Parent = cmp.Or(layouts[strings.Join(m.segments[:length], "/")], r.Parent)
		}
		if !m.leaf {
			layouts[strings.Join(m.segments, "/")] = r
		}
		f.routes = append(f.routes, r)
	}
}

// isForOneSide recognises the files that only the server or only the browser loads, which no route module can be.
func isForOneSide(name string) bool {
	return strings.Contains(name, ".server.") || strings.Contains(name, ".client.") || strings.HasSuffix(name, ".d.ts")
}

package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/bundler"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// viewName returns a component file's path below its views folder, without the extension.
func viewName(file string) (string, bool) {
	if !slices.Contains([]string{".vue", ".tsx", ".jsx"}, path.Ext(file)) {
		return "", false
	}
	for _, folder := range []string{"/views/", "/pages/", "/view/"} {
		if _, name, ok := strings.Cut("/"+file, folder); ok {
			return idiom.Stem(name), true
		}
	}
	return "", false
}

func surveyImport(u *script.Unit, n ir.Node) {
	specifier := n.Text()
	if n.Kind() == ir.ImportCall {
		if specifier = n.Get(ir.Value).Text(); bundler.IsOpenImport(n) {
			u.Publish(importsKey, n)
			return
		}
	}
	if file := u.Resolve(u.File.Path, specifier).File; file != "" && !mentionsRouter(u.File.Path) {
		if _, ok := viewName(file); ok {
			u.Publish(importedKey+file, n)
		}
	}
}

func mentionsRouter(file string) bool { return strings.Contains(file, "/router/") }

// views returns a screen for each view that a router can load by name, unless
// it has a route in the source or is part of another view.
func views(u *script.Unit, routed []screen) (screens []screen) {
	taken := map[string]bool{}
	for _, s := range routed {
		for _, id := range s.shows {
			_, file, _ := strings.Cut(id, ":")
			file, _, _ = strings.Cut(file, "#")
			taken[file] = true
		}
	}
	for _, n := range u.Lookup(importsKey) {
		if len(u.Lookup(idiom.Key(u, n, dynamicKey))) == 0 {
			continue
		}
		for _, match := range bundler.Covered(u, n) {
			name, ok := viewName(match.File)
			if !ok || taken[match.File] || isPart(name) || len(u.Lookup(importedKey+match.File)) > 0 || u.IsTest(match.File) {
				continue
			}
			taken[match.File] = true
			if shows := idiom.Components(u, idiom.Custom(idiom.Lazy{Path: match.File})); len(shows) > 0 {
				screens = append(screens, screen{app: u.PackageOf(n.File.Path).App, file: match.File, line: 1, view: name, shows: shows})
			}
		}
	}
	return screens
}

func isPart(name string) bool { return strings.Contains("/"+name, "/components/") }

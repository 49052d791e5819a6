package routes

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/remix"
	"github.com/cascade-graph/cascade/lanes/script"
)

// moduleRoutes returns the screens that Remix and React Router make of route modules.
func moduleRoutes(u *script.Unit) (screens []screen) {
	routes := remix.Routes(u)
	codes := remix.Serve(u, routes)
	for _, r := range routes {
		code := codes[r]
		if len(code.Components) == 0 {
			continue
		}
		s := screen{app: r.App, file: r.File, line: 1, shows: code.Components, loads: code.InBrowser}
		for layout := r.Parent; layout != nil; layout = layout.Parent {
			s.around = slices.Concat(s.around, codes[layout].Components, codes[layout].InBrowser)
		}
		s.parent = r.Parent == nil || r.Pathless || slices.ContainsFunc(routes, func(child *remix.Route) bool {
			return child.Parent == r
		})
		// A layout is no page of its own where an index route takes its path.
		s.redirects = r.Parent == nil || r.Pathless ||
			slices.ContainsFunc(routes, func(child *remix.Route) bool { return child.Parent == r && child.Index })
		for _, s.path = range r.Patterns() {
			screens = append(screens, s)
		}
	}
	return screens
}

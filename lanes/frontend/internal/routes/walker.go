package routes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// These bound tables that mount one another over and over.
var (
	routeCap   = fact.Cap{Most: 100_000, Of: "routes of screens"}
	nestingCap = fact.Cap{Most: 64, Of: "nested lists of routes"}
)

// A place is where in the tree of routes the walk is.
type place struct {
	path string
	// base is where a path that starts with a slash starts: the routes that a page under "/orders/*" lists are its own.
	base string
	// unplaced is set below a route whose path is computed.
	unplaced bool
	// around lists what the enclosing routes run, and trail their nodes.
	around []string
	trail  []ir.Node
}

// A route is one record, however it was spelled.
type route struct {
	at    ir.Node
	path  *eval.Value
	title string
	// shows are its components, and loads its resolvers and loaders.
	shows, loads []string
	grade        fact.Grade
	// declares is set when it names a component, found or not.
	declares, redirects bool
	children            func(place)
}

type walker struct {
	u    *script.Unit
	root ir.Node
	// nested holds the records that some other root leads to.
	nested map[ir.Node]bool
	// owners holds the components that list routes, by id.
	owners  map[string][]ir.Node
	screens []screen
	walked  int
}

func (w *walker) list(table *eval.Value, at place) {
	for _, item := range table.Alternatives() {
		switch {
		case item.Kind == eval.Object:
			w.record(item, at)
		case item.Kind != eval.List || item.Node.Exists() && slices.Contains(at.trail, item.Node):
		case nestingCap.Exceeded(len(at.trail) + 1):
			w.capped(nestingCap, w.root)
		default:
			for _, element := range w.u.Elements(item) {
				inner := at
				inner.trail = append(slices.Clip(at.trail), item.Node)
				w.list(element, inner)
			}
		}
	}
}

// capped reports that the screens of n's application may be incomplete.
func (w *walker) capped(c fact.Cap, n ir.Node) {
	file := n.File.Path
	app := w.u.PackageOf(file).App
	shard := w.u.Shard("screens "+app+" "+file, file, app)
	if gap := c.Gap("", n.Line()); !slices.Contains(shard.Gaps, gap) {
		shard.Gaps = append(shard.Gaps, gap)
	}
}

func (w *walker) record(object *eval.Value, at place) {
	own := func(names ...string) *eval.Value {
		for _, name := range names {
			if v := idiom.Own(w.u.Evaluator, object, name); v != nil {
				return v
			}
		}
		return eval.Undefined
	}
	r := route{at: object.Node, path: w.u.Member(object, "path").Present(), redirects: !own("redirect", "redirectTo").Absent()}
	if !r.at.Exists() || !own("outlet").Absent() && r.path.Text == "" {
		return
	}
	if idiom.Property(r.at, "matcher").Exists() {
		r.path = eval.Anything
	}
	r.title, _ = cmp.Or(idiom.Own(w.u.Evaluator, own("meta"), "title"), own("title")).Constant()
	w.describe(&r, object)
	r.children = func(inner place) {
		w.list(own("children", "routes", "childRoutes"), inner)
		w.list(lazyChildren(w.u, own("loadChildren")), inner)
	}
	w.visit(r, w.underParent(own("getParentRoute"), at))
}

// underParent follows TanStack Router's links from a route up to its parent.
func (w *walker) underParent(link *eval.Value, at place) place {
	var visited []ir.Node
	for link.Kind == eval.Function && !slices.Contains(visited, link.Node) {
		visited = append(visited, link.Node)
		options := w.u.Arg(w.u.Call(link, eval.With()).Args, 0)
		segment, _ := w.u.Member(options, "path").Constant()
		at.path, link = path.Join("/", Pattern(segment), at.path), w.u.Member(options, "getParentRoute")
	}
	return at
}

// describe finds what a record, or the attributes of a route element, show and load.
func (w *walker) describe(r *route, object *eval.Value) {
	props, _ := w.u.Props(object)
	for _, prop := range props {
		switch {
		case slices.Contains(componentKeys, prop.Name):
			r.declares = true
			w.component(r, prop, object.Env)
		case prop.Name == "resolve":
			resolvers, _ := w.u.Props(w.u.Value(prop))
			for _, resolver := range resolvers {
				r.loads = append(r.loads, runs(w.u, w.u.Value(resolver), "resolve")...)
			}
		case prop.Name == "loader" || prop.Name == "action":
			r.loads = append(r.loads, runs(w.u, w.u.Value(prop), "")...)
		}
	}
}

// runs returns the code of a function, or of a class's method.
func runs(u *script.Unit, v *eval.Value, method string) (ids []string) {
	if v.Kind == eval.Class {
		v = u.Member(u.InstanceOf(v), method)
	}
	for _, fn := range idiom.Functions(v) {
		if fn.Node.Owner().Exists() {
			ids = append(ids, fn.Node.Symbol())
		}
	}
	return ids
}

func (w *walker) visit(r route, at place) {
	if slices.Contains(at.trail, r.at) {
		return
	}
	w.walked++
	if routeCap.Exceeded(w.walked) {
		w.capped(routeCap, w.root)
		return
	}
	w.nested[r.at] = w.nested[r.at] || r.at != w.root
	paths := r.path
	if paths.Kind == eval.List {
		paths = eval.OneOf(w.u.Elements(paths)...)
	}
	for _, segment := range paths.Alternatives() {
		full, known := join(at, segment)
		if strings.Contains(segment.Text, "://") {
			continue // a menu's link to another site
		}
		known = known && (!at.unplaced || strings.HasPrefix(segment.Text, "/"))
		before := len(w.screens)
		inner := place{
			path: strings.TrimSuffix(full, "/*"), base: at.base, unplaced: !known,
			around: slices.Concat(at.around, r.shows, r.loads), trail: append(slices.Clip(at.trail), r.at),
		}
		r.children(inner)
		listed, takesRest := len(w.screens), strings.HasSuffix(segment.Text, "*")
		if takesRest {
			inner.base = inner.path
		}
		w.descendants(r.shows, inner)
		// A page that lists only routes below it, as for its dialogs, is itself what its own path shows.
		isAtPage := func(s screen) bool { return s.path == inner.path || s.path == full }
		isOwnPage := takesRest && listed == before && len(w.screens) > listed && inner.path != "" &&
			!slices.ContainsFunc(w.screens[listed:], isAtPage) && slices.ContainsFunc(r.shows, w.showsMoreThanRoutes)
		if isOwnPage {
			full, takesRest = inner.path, false
		}
		// Inside a function, a record with an unknown path is made from data, such as a server's menu.
		if r.declares && (known || !r.at.Enclosing(ir.Function).Exists()) {
			w.screens = append(w.screens, screen{
				root: w.root, file: r.at.File.Path, app: w.u.PackageOf(w.root.File.Path).App, line: r.at.Line(),
				path: full, unplaced: !known, title: r.title, shows: r.shows, loads: r.loads, around: at.around,
				grade: r.grade, parent: len(w.screens) > before && !isOwnPage, redirects: r.redirects || takesRest,
			})
		}
	}
}

// join appends a route's own path to its parent's.
func join(at place, segment *eval.Value) (full string, known bool) {
	parent, text := at.path, segment.Text
	switch {
	case segment.Absent():
		text = ""
	case segment.Kind != eval.String:
		return parent, false
	case fact.StartsWithHole(text) && parent != "":
		// `${match.path}/edit` continues the enclosing route.
		_, text, _ = strings.Cut(text, "}")
		text = strings.TrimPrefix(text, "/")
	}
	if strings.HasPrefix(text, "/") {
		parent = at.base
	}
	return path.Join("/", parent, Pattern(text)), !fact.HasHole(text)
}

// Pattern spells a route's parameters as "{name}", without their constraints.
func Pattern(route string) string {
	var b strings.Builder
	depth, naming := 0, false
	for _, c := range strings.TrimSuffix(route, "/*") {
		isWord := c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
		if naming && !isWord {
			b.WriteByte('}')
			naming = false
		}
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth = max(depth-1, 0)
		case depth > 0, strings.ContainsRune("?*+", c) && strings.HasSuffix(b.String(), "}"):
		case c == ':' || c == '$':
			b.WriteByte('{')
			naming = true
		default:
			b.WriteRune(c)
		}
	}
	if naming {
		b.WriteByte('}')
	}
	return b.String()
}

// lazyChildren returns the routes that Angular's loadChildren gives, directly or through a module.
func lazyChildren(u *script.Unit, loader *eval.Value) *eval.Value {
	loaded := idiom.Resolved(u.Evaluator, loader)
	if loaded.Kind == eval.Module {
		loaded = u.Member(loaded, "default")
	}
	return routesOfModule(u, loaded, map[ir.Node]bool{})
}

func routesOfModule(u *script.Unit, v *eval.Value, seen map[ir.Node]bool) *eval.Value {
	if v.Is("@angular/router", "RouterModule.forChild()") {
		return u.Arg(v.Args, 0)
	}
	if v.Kind != eval.Class || seen[v.Node] {
		return v
	}
	seen[v.Node] = true
	var tables []*eval.Value
	for imports := range v.Node.Get(ir.Decorator).Find(ir.Property) {
		if imports.Text() == "imports" {
			for _, imported := range u.Elements(u.Eval(imports, nil)) {
				tables = append(tables, routesOfModule(u, imported, seen))
			}
		}
	}
	return eval.ListOf(tables...)
}

// Package remix reads the route modules of Remix, and of React Router used as a framework.
//
// A route module is a screen and a server at once: its component is shown at a path, its loader answers GET there, and
// its action answers POST. The routes come from file names, by one of several conventions, or from a list in
// routes.ts. Package routes makes the screens. This one finds the routes, declares their endpoints, and records the
// requests of forms and fetchers.
package remix

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Route is one module at its place in the tree.
type Route struct {
	App, File string
	// Path is whole, in React Router's own syntax: "/:lang?/files/*".
	Path string
	// Parent is nil for the root.
	Parent *Route
	// Pathless marks a layout that adds nothing to the path, and that no URL ends at.
	Pathless bool
	Index    bool
}

func isApplication(pkg *modules.Package) bool {
	return pkg.Has("@remix-run/dev", "@remix-run/react", "@react-router/dev")
}

// Routes returns the routes of every application, each after its parent.
func Routes(u *script.Unit) (routes []*Route) {
	for _, file := range u.Glob("**/root.{tsx,jsx,ts,js}") {
		pkg, dir := u.PackageOf(file), path.Dir(file)
		if !isApplication(pkg) || u.IsTest(file) || !isAppDirectory(u, pkg, dir) {
			continue
		}
		root := &Route{App: pkg.App, File: file, Path: "/"}
		f := &finder{u: u, pkg: pkg, dir: dir, routes: []*Route{root}}
		if config := u.Open(u.Resolve(file, "./routes").File); config != nil && path.Dir(config.Path) == dir {
			f.config = config
			f.listed(listIn(u, config), root, root.Path)
		} else {
			f.byConvention(usualConvention(u, pkg, dir), "routes", root, root.Path)
		}
		routes = append(routes, f.routes...)
	}
	return routes
}

// listIn returns the default export of routes.ts, without the type that it satisfies, which would say less.
func listIn(u *script.Unit, config *ir.File) *eval.Value {
	list := u.DefineExport(eval.ModuleOf(config), "default").Get(ir.Value)
	for list.Kind() == ir.Cast {
		list = list.Get(ir.Value)
	}
	return u.Eval(list, nil)
}

// isAppDirectory reports whether a folder is the one that the configuration names, or else "app".
func isAppDirectory(u *script.Unit, pkg *modules.Package, dir string) bool {
	stated := settings(u, pkg, nil, "appDirectory")
	return slices.ContainsFunc(append(stated, "app"), func(name string) bool { return path.Join(pkg.Dir, name) == dir })
}

// settings returns the text that the configuration files, and one more, give to an option.
func settings(u *script.Unit, pkg *modules.Package, also *ir.File, option string) (texts []string) {
	files := []*ir.File{also}
	for _, tool := range []string{"react-router", "remix", "vite"} {
		if slices.Contains(pkg.Tools, tool) {
			files = append(files, u.Open(u.Resolve(path.Join(pkg.Dir, "package.json"), "./"+tool+".config").File))
		}
	}
	for _, file := range files {
		if file == nil {
			continue
		}
		for property := range file.Root().Find(ir.Property) {
			if property.Text() == option {
				v := u.Eval(property, nil)
				texts = slices.Concat(texts, v.Constants(), eval.OneOf(u.Elements(v)...).Constants())
			}
		}
	}
	return texts
}

// A finder collects the routes of one application.
type finder struct {
	u   *script.Unit
	pkg *modules.Package
	// dir holds the root module, and config is the routes.ts there, if there is one.
	dir    string
	config *ir.File
	routes []*Route
}

const helpers = "@react-router/dev/routes"

// listed reads what routes.ts lists below a route, whose children's paths start with prefix.
func (f *finder) listed(list *eval.Value, parent *Route, prefix string) {
	u := f.u
	u.CheckStack()
	for _, v := range list.Alternatives() {
		if v.Kind == eval.External && v.Text == "[]" { // the elements of a spread
			v = v.Base
		}
		arg := func(position int) *eval.Value { return u.Arg(v.Args, position) }
		switch {
		case v.Absent():
		case v.Kind == eval.List:
			for _, element := range u.Elements(v) {
				f.listed(element, parent, prefix)
			}
		case v.Kind == eval.Object:
			entry := Route{Parent: parent, Index: u.Member(v, "index").Text == "true"}
			f.add(entry, prefix, u.Member(v, "path"), u.Member(v, "file"), u.Member(v, "children"), v.Node)
		case v.Is(helpers, "route()"):
			f.add(Route{Parent: parent}, prefix, arg(0), arg(1), lastList(u, v.Args), v.Node)
		case v.Is(helpers, "index()"):
			f.add(Route{Parent: parent, Index: true}, prefix, eval.Undefined, arg(0), eval.Undefined, v.Node)
		case v.Is(helpers, "layout()"):
			f.add(Route{Parent: parent}, prefix, eval.Undefined, arg(0), lastList(u, v.Args), v.Node)
		case v.Is(helpers, "prefix()") && arg(0).Constants() != nil:
			f.listed(arg(1), parent, path.Join(prefix, arg(0).Text))
		case v.Is("@react-router/fs-routes", "flatRoutes()"):
			f.byConvention(flat, folderOption(u, arg(0), "rootDirectory"), parent, prefix)
		case v.Is("react-router-auto-routes", "autoRoutes()") && u.Member(arg(0), "routesDir").Kind != eval.Object:
			f.byConvention(automatic, folderOption(u, arg(0), "routesDir"), parent, prefix)
		case v.From("@react-router/remix-routes-option-adapter") && f.pkg.Has("remix-flat-routes", versionOne):
			f.byConvention(usualConvention(u, f.pkg, f.dir), "routes", parent, prefix)
		default:
			f.report(v.Node, "these routes are computed in a way that could not be followed")
		}
	}
}

func folderOption(u *script.Unit, options *eval.Value, name string) string {
	if folder, ok := u.Member(options, name).Constant(); ok {
		return folder
	}
	return "routes"
}

// lastList returns the children of route() or layout(), which may follow an object of options.
func lastList(u *script.Unit, args *eval.Args) *eval.Value {
	all := u.AllArgs(args)
	if last := len(all) - 1; last > 0 && all[last].Kind != eval.String && all[last].Kind != eval.Object {
		return all[last]
	}
	return eval.Undefined
}

func (f *finder) add(r Route, prefix string, own, file, children *eval.Value, at ir.Node) {
	name, named := file.Constant()
	segment, placed := own.Constant()
	r.App, r.File = f.pkg.App, f.u.Resolve(f.config.Path, "./"+name).File
	r.Path, r.Pathless = path.Join(prefix, segment), own.Absent() && !r.Index
	if strings.HasPrefix(segment, "/") && strings.HasPrefix(segment, r.Parent.Path) && prefix == r.Parent.Path {
		r.Path = path.Clean(segment) // a child may repeat its parent's path
	}
	switch {
	case !named || !placed && !own.Absent():
		f.report(at, "the route's path or file is known only at run time")
	case r.File == "" && !strings.HasSuffix(name, ".mdx") && !strings.HasSuffix(name, ".md"):
		f.report(at, name+" is not in the project")
	case r.File != "":
		f.routes = append(f.routes, &r)
		f.listed(children, &r, r.Path)
	}
}

func (f *finder) report(at ir.Node, reason string) {
	file, line := f.config.Path, 1
	if at.Exists() {
		file, line = at.File.Path, at.Line()
	}
	shard := shardOf(f.u, f.pkg.App, file)
	shard.Gaps = append(shard.Gaps, fact.Gap{Kind: fact.GapRoute, Name: "route modules", Line: line, Reason: reason})
}

func shardOf(u *script.Unit, app, file string) *fact.Shard {
	return u.Shard("route module "+app+" "+file, file, app)
}

// optionalCap bounds the patterns of one route, which double with each optional segment.
var optionalCap = fact.Cap{Most: 5, Of: "optional parts of one route"}

// Patterns spells a route's path as the core does, once for each way to take its optional segments.
func (r *Route) Patterns() []string {
	patterns, optional := []string{""}, 0
	for segment := range strings.SplitSeq(strings.Trim(r.Path, "/"), "/") {
		segment, mayLack := strings.CutSuffix(segment, "?")
		if name, ok := strings.CutPrefix(segment, ":"); ok {
			name, extension, dotted := strings.Cut(name, ".")
			if segment = "{" + name + "}"; dotted {
				segment += "." + extension
			}
		} else if segment == "*" {
			segment = "**"
		}
		var without []string
		if mayLack {
			if optional++; !optionalCap.Exceeded(optional) {
				without = slices.Clone(patterns)
			}
		}
		for i := range patterns {
			patterns[i] += "/" + segment
		}
		patterns = append(without, patterns...)
	}
	for i := range patterns {
		patterns[i] = path.Clean("/" + patterns[i])
	}
	return patterns
}

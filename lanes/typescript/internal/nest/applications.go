package nest

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
)

// An application is what one package's bootstrap code says about its routes.
type application struct {
	name     string
	prefix   []route.Path
	excluded []exclusion
	// versioned is set for URI versioning.
	versioned      bool
	versionPrefix  string
	defaultVersion []route.Path
	// controllers holds, by symbol, the RouterModule path of each controller that its modules list.
	controllers map[string][]route.Path
}

type exclusion struct{ pattern, method string }

type applicationsKey struct{}

func applications(u *script.Unit) []*application {
	return script.Stable(u, applicationsKey{}, func(u *script.Unit) (apps []*application) {
		for _, create := range u.Lookup(bootstrapKey) {
			name := u.PackageOf(create.File.Path).App
			i := slices.IndexFunc(apps, func(app *application) bool { return app.name == name })
			if i < 0 {
				i, apps = len(apps), append(apps, &application{name: name, controllers: map[string][]route.Path{}})
			}
			apps[i].readModules(u, u.Eval(create.Get(ir.Arg), nil))
		}
		for _, setting := range u.Lookup(settingKey) {
			for _, app := range configuredBy(u, setting, apps) {
				app.apply(u, setting)
			}
		}
		return apps
	})
}

// configuredBy returns the applications that a call such as setGlobalPrefix applies to: that of
// its own package, or those whose bootstrap hands itself to the function around the call.
func configuredBy(u *script.Unit, setting ir.Node, apps []*application) (chosen []*application) {
	receiver := u.Eval(setting.Get(ir.Callee).Get(ir.Base), nil)
	if receiver.Kind != eval.Unknown && !receiver.From("@nestjs") {
		return nil
	}
	names := []string{u.PackageOf(setting.File.Path).App}
	for _, create := range u.Lookup(bootstrapKey) {
		for n := range create.File.Root().Find(ir.Call) {
			if n.File != setting.File && u.Define(n.Get(ir.Callee)).Contains(setting) {
				names = append(names, u.PackageOf(create.File.Path).App)
			}
		}
	}
	for _, app := range apps {
		if slices.Contains(names, app.name) {
			chosen = append(chosen, app)
		}
	}
	return chosen
}

func (app *application) apply(u *script.Unit, setting ir.Node) {
	args := &eval.Args{Call: setting}
	first := u.Arg(args, 0)
	if setting.Get(ir.Callee).Text() == "enableVersioning" {
		kind := u.Member(first, "type")
		app.versioned = kind.Absent() || kind.Text == "URI"
		app.defaultVersion, app.versionPrefix = versions(u, u.Member(first, "defaultVersion"), setting), "v"
		if prefix := u.Member(first, "prefix"); prefix.Text == "false" {
			app.versionPrefix = ""
		} else if texts := prefix.Constants(); texts != nil {
			app.versionPrefix = texts[0]
		}
		return
	}
	for _, p := range route.Prefix(u, app.name, route.Fold(u, first, args.Node(0))) {
		if !slices.Contains(app.prefix, p) {
			app.prefix = append(app.prefix, p)
		}
	}
	for _, excluded := range u.Elements(u.Member(u.Arg(args, 1), "exclude")) {
		method := "ALL"
		if excluded.Kind == eval.Object {
			excluded, method = u.Member(excluded, "path"), u.Member(excluded, "method").Text
		}
		for _, text := range excluded.Constants() {
			for _, pattern := range route.Patterns(text) {
				app.excluded = append(app.excluded, exclusion{pattern, method})
			}
		}
	}
}

func (app *application) excludes(method, path string) bool {
	return slices.ContainsFunc(app.excluded, func(e exclusion) bool {
		return (e.method == "ALL" || e.method == method) && route.Covers(e.pattern, route.Patterns(path)[0])
	})
}

// versions returns a route's versions; the neutral one has no text.
func versions(u *script.Unit, v *eval.Value, source ir.Node) (paths []route.Path) {
	if v.Absent() {
		return nil
	}
	listed := []*eval.Value{v}
	if v.Kind == eval.List {
		listed = u.Elements(v)
	}
	for _, version := range listed {
		if version.From(common) && strings.HasSuffix(version.Path, "VERSION_NEUTRAL") {
			version = eval.Undefined
		}
		paths = append(paths, route.Fold(u, version, source)...)
	}
	return paths
}

// A moduleWalk goes through the modules that an application imports.
type moduleWalk struct {
	u    *script.Unit
	seen map[ir.Node]bool
	// owners lists each controller with its module, and paths holds the modules' RouterModule paths.
	owners [][2]ir.Node
	paths  map[ir.Node][]route.Path
}

func (app *application) readModules(u *script.Unit, root *eval.Value) {
	w := moduleWalk{u: u, seen: map[ir.Node]bool{}, paths: map[ir.Node][]route.Path{}}
	w.module(root)
	for _, owner := range w.owners {
		paths, controller := w.paths[owner[1]], owner[0].Symbol()
		if paths == nil {
			paths = route.Root
		}
		app.controllers[controller] = append(app.controllers[controller], paths...)
	}
}

func (w *moduleWalk) module(v *eval.Value) {
	u := w.u
	for _, module := range v.Alternatives() {
		if !module.Node.Exists() || w.seen[module.Node] {
			continue
		}
		w.seen[module.Node] = true
		switch {
		case module.Kind == eval.Class:
			if metadata, ok := decorator.Of(u, module.Node, nil).Find(common, "Module"); ok {
				w.metadata(metadata.Arg(u, 0), module.Node)
			}
		case module.Kind == eval.Object:
			class := u.Member(module, "module")
			w.metadata(module, class.Node)
			w.module(class)
		case module.Is(common, "forwardRef()"):
			w.module(u.Call(u.Arg(module.Args, 0), eval.With()))
		case module.Is(core, "RouterModule.register()") || module.Is("nest-router", "RouterModule.forRoutes()"):
			w.routes(u.Arg(module.Args, 0), route.Root, module.Node, nil)
		case module.Is(configPackage, "ConditionalModule.registerWhen()"):
			w.module(u.Arg(module.Args, 0))
		}
	}
}

func (w *moduleWalk) metadata(metadata *eval.Value, module ir.Node) {
	for _, listed := range w.u.Elements(w.u.Member(metadata, "controllers")) {
		for _, controller := range listed.Alternatives() {
			if controller.Kind == eval.Class {
				w.owners = append(w.owners, [2]ir.Node{controller.Node, module})
			}
		}
	}
	for _, imported := range w.u.Elements(w.u.Member(metadata, "imports")) {
		w.module(imported)
	}
}

func (w *moduleWalk) routes(list *eval.Value, prefix []route.Path, source ir.Node, inside []ir.Node) {
	for _, entry := range w.u.Elements(list) {
		if entry.Kind == eval.Class {
			w.paths[entry.Node] = append(w.paths[entry.Node], prefix...)
		}
		if entry.Kind != eval.Object || slices.Contains(inside, entry.Node) {
			continue
		}
		paths := route.Join(prefix, route.Fold(w.u, w.u.Member(entry, "path"), source))
		if module := w.u.Member(entry, "module"); module.Kind == eval.Class {
			w.paths[module.Node] = append(w.paths[module.Node], paths...)
		}
		w.routes(w.u.Member(entry, "children"), paths, source, append(slices.Clip(inside), entry.Node))
	}
}

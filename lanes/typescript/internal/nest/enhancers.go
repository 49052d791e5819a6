package nest

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/middleware"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An enhancer is a sort of class that NestJS runs around a handler. It is put on a controller or a method by a
// decorator, and on a whole application by a call or a provider's token.
type enhancer struct{ kind, method, decorator, call, token string }

// enhancerKinds are in the order in which a request meets them.
var enhancerKinds = []enhancer{
	{"guard", "canActivate", "UseGuards", "useGlobalGuards", "APP_GUARD"},
	{"interceptor", "intercept", "UseInterceptors", "useGlobalInterceptors", "APP_INTERCEPTOR"},
	{"pipe", "transform", "UsePipes", "useGlobalPipes", "APP_PIPE"},
	{"filter", "catch", "UseFilters", "useGlobalFilters", "APP_FILTER"},
}

const passport = "@nestjs/passport"

// enhancers returns what the decorators of a class and of one of its methods put around that method.
func enhancers(u *script.Unit, lists ...decorator.List) (around []fact.Around) {
	for _, e := range enhancerKinds {
		for _, d := range slices.Concat(lists...) {
			if d.Name == e.decorator && d.From(common) {
				for _, given := range u.AllArgs(d.Args) {
					around = middleware.Add(around, e.kind, fact.Exact, e.code(u, given)...)
				}
			}
		}
	}
	for _, d := range slices.Concat(lists...) {
		if d.Name == "UseMiddleware" && d.From("type-graphql") {
			for _, given := range u.AllArgs(d.Args) {
				around = middleware.Add(around, "middleware", fact.Exact, middlewareCode(u, given, d.Node)...)
			}
		}
	}
	return around
}

// code returns the project's methods that run for a class or an instance.
func (e enhancer) code(u *script.Unit, given *eval.Value) (ids []string) {
	for _, v := range given.Alternatives() {
		if v.Kind == eval.Class {
			v = u.InstanceOf(v)
		}
		if v.Kind == eval.External {
			ids = append(ids, strategies(u, v)...)
		}
		if v.Kind != eval.Instance {
			continue
		}
		for _, name := range []string{e.method, "handleRequest"} {
			if method, _ := u.Holder(v, name); method.Exists() && (name == e.method || e.kind == "guard") {
				ids = append(ids, method.Symbol())
			}
		}
		if _, base := u.Ancestry(v); base != nil {
			ids = append(ids, strategies(u, base.Base)...)
		}
	}
	return ids
}

// strategies returns the validate methods that AuthGuard("jwt") leads to, or AuthGuard() by default.
func strategies(u *script.Unit, guard *eval.Value) (ids []string) {
	if guard == nil || !guard.Is(passport, "AuthGuard()") {
		return nil
	}
	names := eval.OneOf(listed(u, u.Arg(guard.Args, 0))...).Constants()
	if !guard.Args.Node(0).Exists() {
		for _, call := range ofOwnApplications(u, u.Lookup(passportKey)) {
			byDefault := u.Member(u.Eval(call.Get(ir.Arg), nil), "defaultStrategy")
			names = append(names, eval.OneOf(listed(u, byDefault)...).Constants()...)
		}
	}
	for _, name := range names {
		for _, class := range ofOwnApplications(u, u.Lookup(strategyKey+name)) {
			if method, _ := u.Holder(u.InstanceOf(u.Eval(class, nil)), "validate"); method.Exists() {
				ids = append(ids, method.Symbol())
			}
		}
	}
	return ids
}

// ofOwnApplications keeps the nodes in the applications that serve the unit's file, or else those in libraries.
func ofOwnApplications(u *script.Unit, nodes []ir.Node) []ir.Node {
	apps := applications(u)
	if len(apps) < 2 {
		return nodes
	}
	var own, all []string
	for _, app := range apps {
		all = append(all, app.name)
		if app.name == u.Package.App || app.listsControllerIn(u.File) {
			own = append(own, app.name)
		}
	}
	var inOwn, inLibraries []ir.Node
	for _, n := range nodes {
		switch name := u.PackageOf(n.File.Path).App; {
		case own == nil || slices.Contains(own, name):
			inOwn = append(inOwn, n)
		case !slices.Contains(all, name):
			inLibraries = append(inLibraries, n)
		}
	}
	if inOwn == nil {
		return inLibraries
	}
	return inOwn
}

func (app *application) listsControllerIn(file *ir.File) bool {
	for class := range file.Root().Find(ir.Class) {
		if _, isListed := app.controllers[class.Symbol()]; isListed {
			return true
		}
	}
	return false
}

// publishStrategies files each Passport strategy under its name. The default is taken from its package, as passport-jwt
// calls its own "jwt".
func publishStrategies(u *script.Unit) {
	for class := range u.File.Root().Find(ir.Class) {
		call := class.Get(ir.Extends).Get(ir.Base)
		if call.Get(ir.Callee).Text() != "PassportStrategy" {
			continue
		}
		args := &eval.Args{Call: call}
		name, named := u.Arg(args, 1).Constant()
		if !named {
			name = strings.TrimPrefix(u.Arg(args, 0).Package, "passport-")
			name, _, _ = strings.Cut(strings.TrimPrefix(name, "http-"), "-oauth")
			name = strings.TrimRight(name, "0123456789")
		}
		u.Publish(strategyKey+name, class)
	}
}

func middlewareCode(u *script.Unit, given *eval.Value, added ir.Node) []string {
	if given.Kind == eval.Class {
		return enhancer{method: "use"}.code(u, given)
	}
	return middleware.IDs(u, given, added)
}

// applicationWide adds what a file puts around all of an application's endpoints, or around those at some paths.
func applicationWide(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(common, core) {
		return
	}
	for n := range u.File.Root().Find(ir.Call) {
		callee, args := n.Get(ir.Callee), &eval.Args{Call: n}
		for _, e := range enhancerKinds {
			if callee.Text() == e.call {
				addWide(u, fact.Around{Kind: e.kind}, e.code(u, eval.OneOf(u.AllArgs(args)...)))
			}
		}
		switch {
		case callee.Text() == "forRoutes" && u.Eval(callee, nil).From(common):
			applied(u, u.Eval(n, nil))
		case callee.Text() == "use" && !n.Nth(ir.Arg, 1).Exists() && isContainer(u.Eval(callee.Get(ir.Base), nil)):
			addWide(u, fact.Around{Kind: "middleware"}, middleware.IDs(u, u.Arg(args, 0), n))
		}
	}
	for property := range u.File.Root().Find(ir.Property) {
		if property.Text() != "provide" {
			continue
		}
		for _, e := range enhancerKinds {
			if u.Eval(property, nil).Is(core, e.token) {
				addWide(u, fact.Around{Kind: e.kind}, e.code(u, product(u, property.Parent())))
			}
		}
	}
}

func addWide(u *script.Unit, around fact.Around, handlers []string) {
	for _, around.Handler = range handlers {
		u.Out.Arounds = append(u.Out.Arounds, around)
	}
}

// applied reads consumer.apply(…).exclude(…).forRoutes(…).
func applied(u *script.Unit, chain *eval.Value) {
	var handlers, except []string
	for v := chain.Base; v != nil; v = v.Base {
		for _, given := range u.AllArgs(v.Args) {
			if v.Base.Text == "apply" {
				handlers = append(handlers, middlewareCode(u, given, chain.Node)...)
			} else if paths, method := routesOf(u, given, chain.Node); method == "" {
				except = append(except, paths...) // one that is for a single method leaves the others in
			}
		}
	}
	for _, given := range u.AllArgs(chain.Args) {
		around := fact.Around{Kind: "middleware", Except: except}
		paths, method := routesOf(u, given, chain.Node)
		for _, path := range paths {
			if method == "" && given.Kind != eval.Class && !strings.HasSuffix(path, "**") {
				path = strings.TrimSuffix(path, "/") + "/**"
			}
			around.Paths = append(around.Paths, path)
		}
		if method != "" {
			around.Methods = []string{method}
		}
		if around.Paths == nil {
			around.Grade = fact.SoundSet
		}
		addWide(u, around, handlers)
	}
}

// routesOf returns the patterns that a path, a {path, method} or a controller stands for, under the application's
// prefix.
func routesOf(u *script.Unit, given *eval.Value, at ir.Node) (patterns []string, method string) {
	var paths []route.Path
	switch given.Kind {
	case eval.Class:
		paths = pathsOf(u, given.Node, at)
	case eval.Object:
		if method = u.Member(given, "method").Text; method == "ALL" || method == "undefined" {
			method = ""
		}
		paths = route.Fold(u, u.Member(given, "path"), at)
	default:
		paths = route.Fold(u, given, at)
	}
	for _, p := range paths {
		for _, pattern := range route.Patterns(p.Text) {
			if before, _, wild := strings.Cut(pattern, "{*"); wild {
				pattern = before + "**"
			}
			if p.Unknown == "" {
				patterns = append(patterns, prefixed(u, pattern)...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns))), method
}

// pathsOf returns those of a controller's own routes. Another controller may have routes below its path.
func pathsOf(u *script.Unit, class, at ir.Node) (paths []route.Path) {
	controller, _ := decorator.Of(u, class, nil).Find(common, "Controller")
	base := route.Fold(u, controller.Named(u, "path"), at)
	for _, m := range methods(u, class) {
		if mapping, ok := m.decorators.Find(common, mappings...); ok {
			paths = append(paths, route.Join(base, route.Fold(u, mapping.Arg(u, 0), at))...)
		}
	}
	return paths
}

func prefixed(u *script.Unit, pattern string) (patterns []string) {
	if pattern == "/**" {
		return []string{pattern}
	}
	for _, app := range applications(u) {
		if app.name != u.Package.App {
			continue
		}
		if app.versioned {
			return []string{"/**" + pattern}
		}
		for _, p := range app.complete("", "ALL", []route.Path{{Text: pattern}}, nil) {
			patterns = append(patterns, "/"+strings.Trim(p.Text, "/"))
		}
	}
	if patterns == nil {
		return []string{pattern}
	}
	return patterns
}

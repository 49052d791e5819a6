// Package next reads the route handlers, API pages and middleware of Next.js.
package next

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/binding"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/dto"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is Next.js.
var Framework = script.Framework{File: file}

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// IsApp reports whether a package is a Next.js application.
func IsApp(pkg *modules.Package) bool {
	return slices.Contains(pkg.Tools, "next") || pkg.Has("next") && !pkg.Inherited
}

func file(u *script.Unit) {
	if !IsApp(u.Package) || u.Out.Test {
		return
	}
	inside := strings.TrimPrefix(u.Package.Relative(u.File.Path), "src/")
	inside = strings.TrimSuffix(inside, path.Ext(inside))
	switch {
	case inside == "next.config":
		basePath(u)
	case inside == "middleware" || inside == "proxy":
		middlewareFile(u, inside)
	case strings.HasPrefix(inside, "pages/api/") && !strings.HasSuffix(inside, ".d"):
		export(u, "default", "ANY", strings.TrimSuffix(strings.TrimPrefix(inside, "pages"), "/index"))
	case strings.HasPrefix(inside, "app/") && path.Base(inside) == "route" && !strings.Contains(inside, "/_"):
		for _, method := range methods {
			export(u, method, method, strings.TrimPrefix(path.Dir(inside), "app"))
		}
	}
}

func basePath(u *script.Unit) {
	for property := range u.File.Root().Find(ir.Property) {
		if property.Text() == "basePath" {
			app := fact.Application{Name: u.Package.App, Dir: u.Package.Dir,
				ContextPaths: u.Eval(property, nil).Constants()}
			u.Out.Applications = append(u.Out.Applications, app)
		}
	}
}

// middlewareFile puts the application's one middleware around the paths that its matcher lists.
func middlewareFile(u *script.Unit, name string) {
	module := eval.ModuleOf(u.File)
	declared := cmp.Or(u.DefineExport(module, name), u.DefineExport(module, "default"))
	if !declared.Owner().Exists() {
		return
	}
	around := fact.Around{Handler: declared.Symbol(), Kind: "middleware"}
	matchers := []*eval.Value{u.Path(module, "config", "matcher")}
	if matchers[0].Kind == eval.List {
		matchers = u.Elements(matchers[0])
	}
	everywhere := false
	for _, matcher := range matchers {
		if matcher.Kind == eval.Object {
			matcher = u.Member(matcher, "source")
		}
		text, known := matcher.Constant()
		switch excluded := allBut.FindStringSubmatch(text); {
		case excluded != nil:
			everywhere = true
			for prefix := range strings.SplitSeq(excluded[1], "|") {
				if prefix = strings.TrimSuffix(prefix, "/"); !strings.ContainsAny(prefix, `\*()[]$`) {
					around.Except = append(around.Except, "/"+prefix+"/**")
				}
			}
		case known && !strings.Contains(strings.ReplaceAll(text, "(.*)", ""), "("):
			around.Paths = append(around.Paths, route.Patterns(text)...)
		case u.DefineExport(module, "config").Exists():
			everywhere, around.Grade = true, fact.SoundSet
		}
	}
	if everywhere {
		around.Paths = nil
		if len(matchers) > 1 { // another matcher may take back what one leaves out
			around.Except, around.Grade = nil, fact.SoundSet
		}
	}
	u.Out.Arounds = append(u.Out.Arounds, around)
}

// allBut recognises the usual matcher for all paths but some: /((?!api|_next/static).*).
var allBut = regexp.MustCompile(`^/\(\(\?!(.*)\)\.\*\)$`)

func export(u *script.Unit, name, method, folder string) {
	module := eval.ModuleOf(u.File)
	declared := u.DefineExport(module, name)
	if !declared.Exists() || u.Member(module, name).From("hono") { // a Hono application lists its own routes
		return
	}
	// A wrapped handler's own declaration reaches both the wrapper and what it wraps.
	handlers := []string{declared.Symbol()}
	if declared.Declaration() == nil || declared.Kind() == ir.Part || declared.Get(ir.Value).Kind() == ir.Ident ||
		declared.Get(ir.Value).Kind() == ir.Member {
		if found := route.Handlers(u, u.Member(module, name), declared.Get(ir.Value)); found != nil {
			handlers = found
		}
	}
	endpoint := fact.Endpoint{Method: method, Path: pattern(folder), Line: 1, Rule: "next-file-route"}
	if declared.File == u.File {
		endpoint.Line = declared.Line()
	}
	for _, handler := range handlers {
		endpoint.Handler = handler
		u.Out.Endpoints = append(u.Out.Endpoints, endpoint)
	}
	handler := u.Member(module, name)
	needs := dto.RequiredByHelpers(u, route.Unwrapped(u, handler))
	binding.Require(u, u.Out.Endpoints[len(u.Out.Endpoints)-len(handlers):], needs)
	if name == "default" {
		byMethod(u, handler, endpoint, needs)
		connected(u, endpoint)
	}
}

// byMethod adds an endpoint for each method that an API page tests for. Its
// handler is a copy without the branches for other methods.
func byMethod(u *script.Unit, handler *eval.Value, endpoint fact.Endpoint, needs dto.Needs) {
	fn := route.Unwrapped(u, handler)
	for _, method := range methods {
		if !testsFor(fn.Node, method) {
			continue
		}
		request := eval.Merge(eval.Library("next", "NextApiRequest#"))
		request.Fields = []eval.Prop{eval.NewProp("method", eval.Text(method))}
		u.From = u.File.ID() + " " + method
		args := &eval.Args{Values: []*eval.Value{request, eval.Library("next", "NextApiResponse#")}, Certain: true}
		if endpoint.Method, endpoint.Handler = method, u.Copy(fn, args); endpoint.Handler != "" {
			u.Out.Endpoints = append(u.Out.Endpoints, endpoint)
			if method != "GET" { // which is mostly answered before anything is validated
				binding.Require(u, []fact.Endpoint{endpoint}, needs)
			}
		}
	}
	u.From = u.File.ID()
}

// connected adds the handlers that an API page gives to a next-connect router.
func connected(u *script.Unit, endpoint fact.Endpoint) {
	for call := range u.File.Root().Find(ir.Call) {
		callee, args := call.Get(ir.Callee), slices.Collect(call.All(ir.Arg))
		method := strings.ToUpper(callee.Text())
		if args == nil || !slices.Contains(methods, method) || !u.Eval(callee, nil).From("next-connect") {
			continue
		}
		last := args[len(args)-1]
		for _, endpoint.Handler = range route.Handlers(u, u.Eval(last, nil), last) {
			for _, endpoint.Method = range []string{method, "ANY"} {
				u.Out.Endpoints = append(u.Out.Endpoints, endpoint)
			}
		}
	}
}

func testsFor(fn ir.Node, method string) bool {
	for property := range fn.Find(ir.Property) {
		if property.Text() == method {
			return true
		}
	}
	for literal := range fn.Find(ir.String) {
		if kind := literal.Parent().Kind(); literal.Text() == method && (kind == ir.Case || kind == ir.Binary) {
			return true
		}
	}
	return false
}

func pattern(folder string) string {
	var segments []string
	for segment := range strings.SplitSeq(folder, "/") {
		switch name := strings.Trim(segment, "[]"); {
		case strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, ")"), strings.HasPrefix(segment, "@"):
		case strings.HasPrefix(name, "..."):
			segments = append(segments, "{*"+name[len("..."):]+"}")
		case name != segment:
			segments = append(segments, "{"+name+"}")
		default:
			segments = append(segments, segment)
		}
	}
	return path.Clean("/" + strings.Join(segments, "/"))
}

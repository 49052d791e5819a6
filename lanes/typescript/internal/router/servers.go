package router

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
)

// A server is one of the libraries.
type server string

const (
	express server = "express"
	koa     server = "koa"
	hono    server = "hono"
	fastify server = "fastify"
)

// Packages are those that routers come from.
var Packages = []string{"express", "koa", "koa-router", "@koa/router", "hono", "@hono/zod-openapi", "fastify"}

var (
	verbs = []string{"get", "post", "put", "patch", "delete", "del", "head", "options", "all"}
	// routeMethods may declare a route, and setupMethods may mount a router or add middleware.
	routeMethods = append([]string{"route", "on", "openapi", "register", "use"}, verbs...)
	setupMethods = []string{"use", "all", "route", "register", "prefix", "addHook"}
	// chainMethods return their router, or something that stands for it.
	chainMethods = slices.Concat(routeMethods, setupMethods, []string{
		"set", "enable", "disable", "param", "routes", "middleware", "callback", "basePath", "onError", "notFound",
		"doc",
		"doc31", "withTypeProvider", "decorate", "decorateRequest", "setErrorHandler", "setNotFoundHandler",
		"setValidatorCompiler", "setSerializerCompiler",
	})
)

// recognise returns the router that a library's value is, before any call on it.
func recognise(u *script.Unit, v *eval.Value) (r router, ok bool) {
	option := func(names ...string) *eval.Value {
		if v.Args == nil {
			return eval.Undefined
		}
		return u.Path(u.Arg(v.Args, 0), names...)
	}
	switch {
	case v.Is("express", "()", "Express#", "Application#"),
		v.Is("express-serve-static-core", "Express#", "Application#"):
		r.server, r.application = express, true
		r.ignoresCase, r.strict = !turnsOn(v.Node, "case sensitive routing"), turnsOn(v.Node, "strict routing")
	case v.Is("express", "Router()", "Router#", "IRouter#"), v.Is("express-serve-static-core", "Router#"),
		v.Is("express-promise-router", "()", "#"):
		r.server, r.ignoresCase, r.strict = express, option("caseSensitive").Text != "true",
			option("strict").Text == "true"
	case v.Is("koa", "#"):
		r.server, r.application = koa, true
	case v.Is("koa-router", "#", "()"), v.Is("@koa/router", "#", "()", "Router#"):
		r.server, r.ignoresCase, r.strict = koa, option("sensitive").Text != "true", option("strict").Text == "true"
		r.base = prefixOf(u, option("prefix"), v.Node)
	case v.From("hono") && (v.Path == "Hono#" || v.Path == "createFactory().createApp()"),
		v.Is("@hono/zod-openapi", "OpenAPIHono#"):
		r.server, r.application, r.strict = hono, true, option("strict").Text != "false"
	case v.Is("fastify", "()", "fastify()", "FastifyInstance#"):
		lenient := option("ignoreTrailingSlash").Text == "true" ||
			option("routerOptions", "ignoreTrailingSlash").Text == "true"
		r.server, r.application, r.strict = fastify, v.Args != nil, !lenient
		r.ignoresCase = option("caseSensitive").Text == "false" ||
			option("routerOptions", "caseSensitive").Text == "false"
	default:
		return r, false
	}
	return r, true
}

// turnsOn reports whether the file that makes an Express application turns on a setting.
func turnsOn(made ir.Node, setting string) bool {
	if !made.Exists() {
		return false
	}
	for literal := range made.File.Root().Find(ir.String) {
		if call := literal.Parent(); literal.Text() == setting {
			return call.Get(ir.Callee).Text() == "enable" || call.Nth(ir.Arg, 1).Text() == "true"
		}
	}
	return false
}

// prefixOf folds a prefix that is written at source. The profile may settle what the source leaves open.
func prefixOf(u *script.Unit, v *eval.Value, source ir.Node) []route.Path {
	if v.Absent() || !source.Exists() {
		return route.Root
	}
	return route.Prefix(u, u.PackageOf(source.File.Path).App, route.Fold(u, v, source))
}

// nextPosition is that of a handler's parameter which passes a request on.
func (s server) nextPosition() int {
	if s == express {
		return 2
	}
	return 1
}

var (
	honoConstraint = regexp.MustCompile(`(:\w+)\{((?:[^{}]|\{[^{}]*\})*)\}`)
	openAPIName    = regexp.MustCompile(`(^|[^$])\{(\w+)\}`)
)

// inExpressSyntax respells paths in the syntax that package route reads.
func (s server) inExpressSyntax(paths []route.Path) []route.Path {
	paths = slices.Clone(paths)
	for i := range paths {
		text := &paths[i].Text
		switch s {
		case hono:
			*text = honoConstraint.ReplaceAllStringFunc(*text, func(parameter string) string {
				parts := honoConstraint.FindStringSubmatch(parameter)
				if strings.HasPrefix(parts[2], ".") { // it takes slashes too
					return parts[1] + "*"
				}
				return parts[1] + "(" + parts[2] + ")"
			})
			*text = openAPIName.ReplaceAllString(*text, "$1:$2")
		case fastify:
			*text = strings.ReplaceAll(*text, "::", `\:`)
		default:
		}
	}
	return paths
}

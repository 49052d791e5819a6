// Package attached follows the objects that middleware leaves on a request for the handlers after it, as in
// req.order = await Order.findByPk(id), ctx.state.user = … or res.locals.account = ….
//
// Which middleware ran before a handler is not asked, so a name stands for all that the project puts under it, but
// for the middleware of other servers. Only objects with methods are followed: plain data leads to no code and to no
// query.
package attached

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/servers"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
)

// Framework gives those objects to the requests of Express and Koa.
var Framework = script.Framework{Survey: survey, Given: given, LibraryMember: member}

const key = "attached to a request:"

var (
	libraries = []string{"express", "koa", "@koa/router", "koa-router"}
	makers    = []servers.Maker{
		{Library: "express", Kind: ir.Call, Paths: []string{"()"}}, {Library: "koa", Kind: ir.New, Paths: []string{"#"}},
	}
)

// requests end the paths of a handler's first parameter, and of the types for it.
var requests = []string{"<0>", "Request#", "Context#"}

// isStore recognises the members that the servers keep for an application's own use.
func isStore(name string) bool { return name == "state" || name == "locals" }

// isInput recognises the members that hold what the client sent. One route's middleware may replace them, but that
// says nothing of the other routes.
func isInput(name string) bool { return name == "body" || name == "query" || name == "params" }

func survey(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(libraries...) {
		return
	}
	servers.Survey(u, makers...)
	for assignment := range u.File.Root().Find(ir.Assign) {
		name, param := placeOf(assignment.Get(ir.Target))
		if param.Exists() && !isInput(name) {
			u.Publish(key+name, assignment)
		}
	}
	for param := range u.File.Root().Find(ir.Parameter) {
		if param.Position() < 2 && isMiddleware(param) {
			publishHelpers(u, param)
		}
	}
	for call := range u.File.Root().Find(ir.Call) {
		if route.LooksLikeRoute(call) {
			publishHandlers(u, call)
		}
	}
}

// handlerKey marks, alone, that a route has a handler written apart from it; and before a parameter's key, that one.
const handlerKey = "handler apart from its route:"

// publishHandlers marks the parameters of a route's handlers that neither a type nor their place explains.
func publishHandlers(u *script.Unit, call ir.Node) {
	for arg := range call.All(ir.Arg) {
		if arg.Kind() != ir.Ident && arg.Kind() != ir.Member {
			continue
		}
		handler := route.Unwrapped(u, u.Briefly(arg, nil))
		for param := range handler.Node.All(ir.Param) {
			if handler.Kind == eval.Function && param.Position() < 2 && !param.Get(ir.Type).Exists() {
				u.Publish(handlerKey, ir.Node{})
				u.Publish(handlerKey+parameterKey(param), ir.Node{})
			}
		}
	}
}

// given says what such a parameter is, if the handler reads something of it that may have been left there.
func given(u *script.Unit, param ir.Node) *eval.Value {
	if param.Get(ir.Type).Exists() || param.Position() > 1 || !u.IsPublished(handlerKey) ||
		!u.IsPublished(handlerKey+parameterKey(param)) {
		return nil
	}
	for use := range param.Uses() {
		read := use.Parent()
		if isStore(read.Text()) {
			read = read.Parent()
		}
		if name, holder := placeOf(read); holder == param && u.IsPublished(key+name) {
			v := eval.Library("express", []string{"Request#", "Response#"}[param.Position()])
			if !u.PackageOf(param.File.Path).Has("express") {
				v = eval.Library("koa", "Context#")
			}
			v.Open = eval.ParameterBit(param.Parent(), param.Position())
			return v
		}
	}
	return nil
}

// publishHelpers marks the parameters of the functions that middleware hands its request to.
func publishHelpers(u *script.Unit, request ir.Node) {
	for use := range request.Uses() {
		if use.Role() != ir.Arg {
			continue
		}
		for _, helper := range u.Briefly(use.Parent().Get(ir.Callee), nil).Alternatives() {
			if param := helper.Node.Nth(ir.Param, use.Position()); helper.Kind == eval.Function && param.Exists() {
				u.Publish(helperKey(param), ir.Node{})
			}
		}
	}
}

func helperKey(param ir.Node) string { return "given a request:" + parameterKey(param) }

func parameterKey(param ir.Node) string { return param.File.Path + ":" + strconv.Itoa(int(param.At)) }

// assignmentsTo returns those that middleware, or a helper of it, makes to a member of the request.
func assignmentsTo(u *script.Unit, name string) (assignments []ir.Node) {
	for _, assignment := range u.Lookup(key + name) {
		if _, param := placeOf(assignment.Get(ir.Target)); isMiddleware(param) || u.IsPublished(helperKey(param)) {
			assignments = append(assignments, assignment)
		}
	}
	return assignments
}

// placeOf reads request.name and request.store.name, where the request is a parameter.
func placeOf(member ir.Node) (name string, param ir.Node) {
	if member.Kind() != ir.Member {
		return "", ir.Node{}
	}
	name, holder := member.Text(), member.Get(ir.Base)
	if holder.Kind() == ir.Member && isStore(holder.Text()) {
		name, holder = holder.Text()+"."+name, holder.Get(ir.Base)
	}
	if holder.Kind() != ir.Ident || holder.Definition().Kind() != ir.Parameter {
		return "", ir.Node{}
	}
	return name, holder.Definition()
}

// isMiddleware reports whether a function calls a later parameter than this one, as it does to pass a request on.
func isMiddleware(request ir.Node) bool {
	for param := range request.Parent().All(ir.Param) {
		for use := range param.Uses() {
			if param.Position() > request.Position() && use.Role() == ir.Callee {
				return true
			}
		}
	}
	return false
}

func member(u *script.Unit, v *eval.Value, name string) *eval.Value {
	if !slices.Contains(libraries, v.Package) {
		return nil
	}
	if isStore(v.Text) {
		return objectsAt(u, v.Text+"."+name)
	}
	if slices.ContainsFunc(requests, func(end string) bool { return strings.HasSuffix(v.Path, end) }) {
		return objectsAt(u, name)
	}
	return nil
}

// Guess returns what an expression would be if the parameter that it reads were a request, or nil.
func Guess(u *script.Unit, n ir.Node) *eval.Value {
	if name, param := placeOf(n); param.Exists() && param.Position() < 2 {
		return objectsAt(u, name)
	}
	return nil
}

func objectsAt(u *script.Unit, name string) *eval.Value {
	var all []*eval.Value
	hasMethods := false
	for _, assignment := range servers.Own(u, assignmentsTo(u, name)) {
		for _, v := range u.Eval(assignment.Get(ir.Value), nil).Present().Alternatives() {
			if v.Kind == eval.Instance || v.Kind == eval.Custom || v.From("objection") {
				closed := *v
				closed.Open = 0 // the middleware's parameters are not those of the code that asks
				all, hasMethods = append(all, &closed), true
			} else {
				all = append(all, eval.Anything)
			}
		}
	}
	if !hasMethods {
		return nil
	}
	return eval.OneOf(all...)
}

package express

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// What surveys publish: the use() calls that mount a router, and the arguments
// that may hand one to a parameter.
const (
	mountKey  = "express mount:"
	handedKey = "express handed:"
	// abstractKey lists the mounts of routers that are known only by an interface.
	abstractKey = "express abstract mount"
)

// A router is an application or a Router, known by the call that made it. One
// that is known only by its type has no such call.
type router struct {
	made        ir.Node
	application bool
}

func isApplication(r router) bool { return r.application }

func nodeKey(n ir.Node) string { return n.File.Path + ":" + strconv.Itoa(int(n.At)) }

// asRouter recognises a router, also at the end of a chain such as Router().use(…).
func asRouter(v *eval.Value) (router, bool) {
	for v.Kind == eval.External && v.Args != nil && (v.Base.Text == "use" || v.Base.Text == "set" || v.Base.Text == "disable" || slices.Contains(verbs, v.Base.Text)) {
		v = v.Base.Base
	}
	switch {
	case v.Is("express", "()"):
		return router{v.Node, true}, true
	case v.Is("express", "Router()", "Router#") || v.Is("express-promise-router", "()", "#"):
		return router{made: v.Node}, true
	case v.Is("express", "Express#", "Application#", "IRouter#") || v.Is("express-serve-static-core", "Express#", "Application#", "Router#"):
		return router{application: !strings.Contains(v.Path, "Router")}, true
	}
	return router{}, false
}

// routers returns what an expression may be. A parameter is whatever callers hand to it.
func routers(u *script.Unit, n ir.Node, env *eval.Env) []router {
	return routersBehind(u, n, env, map[ir.Node]bool{})
}

func routersBehind(u *script.Unit, n ir.Node, env *eval.Env, visited map[ir.Node]bool) (found []router) {
	for n.Kind() == ir.Call && (n.Get(ir.Callee).Text() == "use" || slices.Contains(verbs, n.Get(ir.Callee).Text())) && n.Get(ir.Callee).Kind() == ir.Member {
		n = n.Get(ir.Callee).Get(ir.Base)
	}
	value := u.Eval(n, env)
	if param := parameterBehind(n); param.Exists() && value.Open != 0 {
		if visited[param] {
			return nil
		}
		visited[param] = true
		for _, arg := range u.Lookup(handedKey + nodeKey(param)) {
			found = append(found, routersBehind(u, arg, nil, visited)...)
		}
		if found != nil {
			return found
		}
	}
	for _, v := range value.Alternatives() {
		if r, ok := asRouter(v); ok {
			found = append(found, r)
		}
	}
	return found
}

// parameterBehind returns the parameter that a name is, or that a field is made from.
func parameterBehind(n ir.Node) ir.Node {
	definition := n.Definition()
	if n.Kind() == ir.Member && n.Get(ir.Base).Kind() == ir.This {
		for param := range eval.ConstructorOf(n.Enclosing(ir.Class)).All(ir.Param) {
			if param.Text() == n.Text() {
				definition = param
			}
		}
	}
	if definition.Kind() != ir.Parameter {
		return ir.Node{}
	}
	return definition
}

func survey(u *script.Unit) {
	if u.Out.Test || !mayUse(u) {
		return
	}
	for _, kind := range []ir.Kind{ir.Call, ir.New} {
		for call := range u.File.Root().Find(kind) {
			if call.Get(ir.Callee).Text() == "use" {
				publishMounts(u, call)
			} else {
				publishHandings(u, call)
			}
		}
	}
}

func publishMounts(u *script.Unit, call ir.Node) {
	for arg := range call.All(ir.Arg) {
		if r, ok := asRouter(u.Eval(arg, nil)); ok && !r.made.Exists() && arg.Kind() == ir.Member {
			u.Publish(abstractKey, call)
		}
	}
	var published []ir.Node
	for _, env := range u.Iterations(call, nil) {
		for _, r := range mounted(u, &eval.Args{Call: call, Env: env}) {
			if !slices.Contains(published, r.made) {
				published = append(published, r.made)
				u.Publish(mountKey+nodeKey(r.made), call)
			}
		}
	}
}

// mounted returns the routers among the arguments of use().
func mounted(u *script.Unit, args *eval.Args) (found []router) {
	for _, arg := range slices.Concat(u.AllArgs(args), implemented(u, args)) {
		if arg.Kind == eval.List {
			arg = eval.OneOf(u.Elements(arg)...)
		}
		for _, v := range arg.Alternatives() {
			if v.Kind == eval.Module {
				v = u.Member(v, "default")
			}
			if r, ok := asRouter(v); ok && r.made.Exists() {
				found = append(found, r)
			}
		}
	}
	return found
}

// implemented returns what an argument such as route.router is in each class that route may be.
func implemented(u *script.Unit, args *eval.Args) (values []*eval.Value) {
	for arg := range args.Call.All(ir.Arg) {
		if holder := u.Eval(arg.Get(ir.Base), args.Env); holder.Kind == eval.Instance && !holder.Exact {
			for _, class := range u.Subtypes(holder.Node) {
				values = append(values, u.Member(u.InstanceOf(u.Eval(class, nil)), arg.Text()))
			}
		}
	}
	return values
}

func publishHandings(u *script.Unit, call ir.Node) {
	for arg := range call.All(ir.Arg) {
		if !mayBeRouter(u, arg) {
			continue
		}
		for _, callee := range u.Eval(call.Get(ir.Callee), nil).Alternatives() {
			fn := callee.Node
			if callee.Kind == eval.Class {
				fn = eval.ConstructorOf(fn)
			}
			if param := fn.Nth(ir.Param, arg.Position()); param.Exists() {
				u.Publish(handedKey+nodeKey(param), arg)
			}
		}
	}
}

func mayBeRouter(u *script.Unit, arg ir.Node) bool {
	if arg.Kind() != ir.Ident && arg.Get(ir.Base).Kind() != ir.This {
		return false
	}
	v := u.Eval(arg, nil)
	_, is := asRouter(v)
	return is || v.Kind == eval.Unknown && arg.Definition().Kind() == ir.Parameter
}

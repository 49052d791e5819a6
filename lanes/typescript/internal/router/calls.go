package router

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var wrapperCap = fact.Cap{Most: 5, Of: "functions between a route and its router"}

// A call is one on a router, in a context that knows its arguments.
type call struct {
	*eval.Args
	on router
	// methods are the names that it may be called by; none if those are not known.
	methods []string
	// trail holds the calls that lead to it through the project's wrappers, itself last.
	trail []ir.Node
}

func (c call) is(method string) bool { return slices.Equal(c.methods, []string{method}) }

func (c call) order() (steps []fact.Step) {
	for _, n := range c.trail {
		steps = append(steps, stepOf(n))
	}
	return steps
}

func (c call) isConditional() bool {
	first := c.trail[0]
	return first.Enclosing(ir.If).Exists() || first.Enclosing(ir.Case).Exists()
}

// A reader finds the calls on routers that one written call makes.
type reader struct {
	u *script.Unit
	// wanted are the methods of interest.
	wanted []string
	visit  func(call)
	// entered, if set, is told of each wrapper that is followed.
	entered func(fn ir.Node)
}

func (r reader) read(n ir.Node) {
	if !r.mayBeOnRouter(n) && !looksLikeWrapper(n) {
		return
	}
	fn := n.Enclosing(ir.Function)
	if entered := r.isEntered(fn); (entered || fn.Has(ir.Method)) && isFromCaller(r.u, n) &&
		(entered || onlyPassesOn(r.u, n)) {
		return // the callers of the function declare it
	}
	for _, context := range contexts(r.u, n) {
		r.follow(n, context, nil)
	}
}

// onlyPassesOn reports whether a call in a method takes its whole path from that method's callers, and so is no route
// while there are none.
func onlyPassesOn(u *script.Unit, n ir.Node) bool {
	path := u.Briefly(n.Get(ir.Arg), nil)
	if path.Kind == eval.Object {
		path = u.Member(path, "path")
	}
	isWhole := path.Kind == eval.Unknown || path.Kind == eval.String && fact.ParseText(path.Text).Known() == ""
	return isWhole && n.Get(ir.Callee).Text() != "use" && n.Enclosing(ir.Function).Text() != "constructor"
}

func (r reader) isEntered(fn ir.Node) bool {
	for ; fn.Exists(); fn = fn.Enclosing(ir.Function) {
		if r.u.IsPublished(wrapperKey + nodeKey(fn)) {
			return true
		}
	}
	return false
}

func (r reader) mayBeOnRouter(n ir.Node) bool {
	callee := n.Get(ir.Callee)
	return n.Get(ir.Arg).Exists() &&
		(callee.Kind() == ir.Index || callee.Kind() == ir.Member && slices.Contains(r.wanted, callee.Text()))
}

// contexts returns the subclasses that a call in a base class runs for, or else no context at all.
func contexts(u *script.Unit, n ir.Node) (envs []*eval.Env) {
	class := n.Enclosing(ir.Class)
	if !class.Exists() || !argumentsUseThis(n) {
		return []*eval.Env{nil}
	}
	for _, sub := range u.Subtypes(class) {
		if sub.Kind() != ir.Class || sub.Has(ir.Abstract|ir.Interface) {
			continue
		}
		instance := *u.InstanceOf(u.Eval(sub, nil))
		instance.Exact, instance.Args = true, eval.With()
		if eval.ConstructorOf(sub).Get(ir.Param).Exists() {
			instance.Args = nil
		}
		frames, _ := u.Ancestry(&instance)
		if at := slices.IndexFunc(frames, func(frame *eval.Env) bool { return frame.Node == class }); at >= 0 {
			envs = append(envs, frames[at])
		}
	}
	if envs == nil {
		return []*eval.Env{nil}
	}
	return envs
}

// argumentsUseThis reports whether what a call is given may depend on the receiver, itself or through a loop.
func argumentsUseThis(n ir.Node) bool {
	for arg := range n.All(ir.Arg) {
		for range arg.Find(ir.This) {
			return true
		}
	}
	return n.Enclosing(ir.ForEach).Exists() || n.Enclosing(ir.Function).Role() == ir.Arg
}

func (r reader) follow(n ir.Node, context *eval.Env, trail []ir.Node) {
	u, callee := r.u, n.Get(ir.Callee)
	trail = append(slices.Clip(trail), n)
	for _, env := range u.Iterations(n, context) {
		args := &eval.Args{Call: n, Env: env}
		var on []router
		if r.mayBeOnRouter(n) {
			on = routers(u, callee.Get(ir.Base), env)
		}
		for _, router := range on {
			r.visit(call{args, router, methodsOf(u, callee, env), trail})
		}
		if on == nil && (len(trail) > 1 || looksLikeWrapper(n) && isGivenCode(u, args)) {
			r.enter(args, trail)
		}
	}
}

func methodsOf(u *script.Unit, callee ir.Node, env *eval.Env) []string {
	if callee.Kind() == ir.Index {
		return u.Eval(callee.Get(ir.Key), env).Constants()
	}
	return []string{callee.Text()}
}

// enter follows a call into the project's function, to the calls there whose path it gives.
func (r reader) enter(args *eval.Args, trail []ir.Node) {
	for _, fn := range r.u.Eval(args.Call.Get(ir.Callee), args.Env).Alternatives() {
		if fn.Kind != eval.Function || slices.ContainsFunc(trail, fn.Node.Contains) {
			continue
		}
		env := eval.Enter(fn, args)
		for inner := range fn.Node.Find(ir.Call) {
			if !inner.Nth(ir.Arg, 1).Exists() && !r.mayBeOnRouter(inner) && inner.Get(ir.Arg).Kind() != ir.Object {
				continue
			}
			if !isFromCaller(r.u, inner) || !eval.Reachable(inner, env) {
				continue
			}
			if r.entered != nil {
				r.entered(fn.Node)
			}
			if !wrapperCap.Exceeded(len(trail)) {
				r.follow(inner, env, trail)
			} else if r.mayBeOnRouter(inner) {
				r.u.Exceed(wrapperCap, trail[0].Line())
			}
		}
	}
}

// isFromCaller reports whether a call's path comes from a parameter of a function around it.
func isFromCaller(u *script.Unit, n ir.Node) bool {
	if base := n.Get(ir.Callee).Get(ir.Base); base.Get(ir.Callee).Text() == "route" {
		n = base
	}
	first, second := n.Get(ir.Arg), n.Nth(ir.Arg, 1)
	isOpen := func(v *eval.Value) bool { return v.Open&^eval.Receiver != 0 }
	v := u.Briefly(first, nil)
	switch {
	case first.Kind() == ir.Object:
		return isOpen(u.Member(v, "path")) || isOpen(u.Member(v, "url"))
	case first.Kind() == ir.String && slices.Contains(verbs, strings.ToLower(first.Text())):
		return isOpen(u.Briefly(second, nil))
	}
	return isOpen(v) && v.Kind != eval.Function && (v.Kind != eval.External || second.Exists())
}

// looksLikeWrapper recognises, by form alone, a call that may declare a route through the project's own function.
func looksLikeWrapper(n ir.Node) bool {
	several := n.Nth(ir.Arg, 1).Exists()
	if several && slices.Contains(routeMethods, n.Get(ir.Callee).Text()) {
		return true
	}
	for arg := range n.All(ir.Arg) {
		if arg.Kind() == ir.Template {
			arg = arg.Get(ir.Item)
		}
		text := arg.Text()
		if several && arg.Kind() == ir.String && (strings.HasPrefix(text, "/") ||
			slices.Contains(verbs, strings.ToLower(text))) {
			return true
		}
		if arg.Kind() == ir.Object && hasProperty(arg, "path", "url") && hasProperty(arg, "method", "handler") {
			return true
		}
	}
	return false
}

func hasProperty(object ir.Node, names ...string) bool {
	for property := range object.Children() {
		if slices.Contains(names, property.Text()) {
			return true
		}
	}
	return false
}

// isGivenCode tells a route from a request, whose arguments are data.
func isGivenCode(u *script.Unit, args *eval.Args) (given bool) {
	isCode := func(v *eval.Value) bool {
		return v.Kind == eval.Function || v.Kind == eval.External && v.Package != eval.Global && v.Args != nil
	}
	u.Ignoring(^eval.LimitAllowance, func() {
		for arg := range args.Call.All(ir.Arg) {
			parts := []ir.Node{arg}
			if arg.Kind() == ir.Object || arg.Kind() == ir.Array {
				parts = slices.Collect(arg.Children())
			}
			for _, part := range parts {
				given = given || slices.ContainsFunc(u.Briefly(part, args.Env).Alternatives(), isCode)
			}
		}
	})
	return given
}

package dto

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// helperDepth is how many calls below a route's function a request is followed.
const helperDepth = 2

// A routeCode reads one of a route's functions, and those that it hands the request to.
type routeCode struct {
	u     *script.Unit
	chain []*eval.Value
	// isUnderstood says that a schema was found to be applied to some part of the request.
	isUnderstood bool
}

// RequiredByHelpers returns the keys that are demanded by the functions to which a handler gives its request.
func RequiredByHelpers(u *script.Unit, handler *eval.Value) (needs Needs) {
	if handler.Kind != eval.Function {
		return nil
	}
	r := &routeCode{u: u, chain: []*eval.Value{handler}}
	env := eval.Enter(handler, eval.With(serverRequest, eval.Anything))
	u.Ignoring(^eval.LimitAllowance, func() {
		for call := range handler.Node.Own(ir.Call) {
			if callee := takerOfRequest(u, call, env); callee.Kind == eval.Function {
				needs = needs.With(notFilled(u, r.requiredByHelper(call, callee, env, 0), r.chain, call))
			}
		}
	})
	return needs
}

func (r *routeCode) required(env *eval.Env, depth int) (needs Needs) {
	add := func(own Needs, at ir.Node) {
		if depth == 0 {
			own = notFilled(r.u, own, r.chain, at)
		}
		needs = needs.With(own)
	}
	for call := range env.Node.Own(ir.Call) {
		add(r.requiredByCall(call, env, depth), call)
	}
	for statement := range env.Node.Own(ir.If) {
		for _, a := range guardOf(r.u, statement, env) {
			if name, isSent := r.sentKey(a, env); isSent {
				add(Needs{name: a.need}, statement)
			}
		}
	}
	return needs
}

func (r *routeCode) requiredByCall(call ir.Node, env *eval.Env, depth int) Needs {
	u := r.u
	if v, isValidation := validationAt(u, call, env); isValidation {
		input := u.Eval(call.Nth(ir.Arg, v.input), env)
		_, isOtherPart := input.Behaviour.(requestPart)
		own := requiredOf(u, v.schema, input)
		if r.isUnderstood = r.isUnderstood || len(own) > 0 || isOtherPart; len(own) == 0 {
			return nil
		}
		return own.AtMost(v.need())
	}
	callee := takerOfRequest(u, call, env)
	if callee.Kind == eval.Function {
		return r.requiredByHelper(call, callee, env, depth)
	}
	if input, own := requiredByOtherLibrary(u, call, callee, env); len(own) > 0 && isSentPart(u, u.Eval(input, env)) {
		return own
	}
	return nil
}

// takerOfRequest returns what a call runs, if it is given the request or a part that a client sends.
func takerOfRequest(u *script.Unit, call ir.Node, env *eval.Env) *eval.Value {
	for arg := range call.All(ir.Arg) {
		name := values.Bare(arg).Text()
		isOtherMember := arg.Kind() == ir.Member && name != "req" && name != "request" &&
			!slices.Contains(sentParts, name)
		if isOtherMember || !isFromParameter(arg) {
			continue
		}
		given := u.Briefly(arg, env)
		part, isPart := given.Behaviour.(requestPart)
		if isPart && (part == "" || part == ".req" || part == ".request") || isSentPart(u, given) {
			return u.Eval(call.Get(ir.Callee), env).Present()
		}
	}
	return eval.Anything
}

// requiredByHelper is never certain, since the caller may get over the helper's failure.
func (r *routeCode) requiredByHelper(call ir.Node, helper *eval.Value, env *eval.Env, depth int) Needs {
	if depth == helperDepth {
		return nil
	}
	own := r.required(eval.Enter(helper, &eval.Args{Call: call, Env: env}), depth+1)
	if len(own) == 0 {
		return nil
	}
	return own.AtMost(min(flow.Likely, validation{u: r.u, call: call, env: env}.reach(call)))
}

// sentKey returns the key of the request whose absence is tested, if it is one.
func (r *routeCode) sentKey(a absence, env *eval.Env) (string, bool) {
	object, key := a.operand, a.key
	if key == "" {
		object, key = plainRead(a.operand)
	}
	return key, key != "" && isSentPart(r.u, r.u.Briefly(object, env))
}

// plainRead returns the object and the key that an expression reads, unless something may stand in for that key.
func plainRead(n ir.Node) (object ir.Node, key string) {
	n = values.Bare(n)
	binding, _ := n.Binding()
	switch definition := n.Definition(); {
	case binding.Reassigned:
	case definition.Kind() == ir.Part && !definition.Get(ir.Value).Exists() && !definition.Has(ir.Rest):
		return definition.Parent().Parent(), definition.Text()
	case definition.Kind() == ir.Var && definition.At < n.At && !definition.Contains(n):
		return plainRead(definition.Get(ir.Value))
	case n.Kind() == ir.Member:
		return n.Get(ir.Base), n.Text()
	case n.Kind() == ir.Index && n.Get(ir.Key).Kind() == ir.String:
		return n.Get(ir.Base), n.Get(ir.Key).Text()
	}
	return ir.Node{}, ""
}

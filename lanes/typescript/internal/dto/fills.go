package dto

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
)

// This file finds the keys that a server puts into a request itself, and that a client therefore need not send.

// notFilled allows for the keys that some functions put into the request themselves, before a call if they have it.
func notFilled(u *script.Unit, needs Needs, chain []*eval.Value, call ir.Node) Needs {
	if len(needs) == 0 {
		return nil
	}
	return needs.supplied(filledBy(u, chain, call))
}

func filledBy(u *script.Unit, chain []*eval.Value, call ir.Node) (names []string, mayFillAny bool) {
	f := &fills{u: u, before: call}
	for _, fn := range chain {
		if fn = withoutWrapper(u, fn); fn.Kind == eval.Function {
			f.read(eval.Enter(fn, eval.With(serverRequest, eval.Anything, eval.Anything)), 0)
		}
	}
	return f.names, f.mayBeAny
}

type fills struct {
	u *script.Unit
	// before, if it exists, is where the function that has it is read up to.
	before   ir.Node
	names    []string
	mayBeAny bool
}

// mergers are what libraries call the functions that put keys into their first argument.
var mergers = []string{"assign", "assignIn", "defaults", "defaultsDeep", "extend", "merge", "set"}

// read takes a function, and the helpers that it gives the request to.
func (f *fills) read(env *eval.Env, depth int) {
	u, fn := f.u, env.Node
	isLater := func(n ir.Node) bool { return fn.Contains(f.before) && (n.At > f.before.At || n.Contains(f.before)) }
	isSent := func(n ir.Node) bool { return isSentPart(u, u.Briefly(n, env)) }
	for assignment := range fn.Find(ir.Assign) {
		switch target, value := assignment.Get(ir.Target), assignment.Get(ir.Value); {
		case isLater(assignment) || !target.Get(ir.Base).Exists():
		case target.Kind() == ir.Member && isSent(target.Get(ir.Base)):
			// As in body.email = body.email?.trim(), a key may only be tidied.
			if !readsKey(value, target.Text(), isSent) {
				f.names = append(f.names, target.Text())
			}
		case isSent(target.Get(ir.Base)):
			f.mayBeAny = true
		case isSent(target):
			f.replace(u.Briefly(value, env))
		}
	}
	for call := range fn.Find(ir.Call) {
		if isLater(call) {
			continue
		}
		helper := takerOfRequest(u, call, env)
		if helper.Kind == eval.Function && depth < helperDepth {
			f.read(eval.Enter(helper, &eval.Args{Call: call, Env: env}), depth+1)
		} else if slices.Contains(mergers, values.Bare(call.Get(ir.Callee)).Text()) && isSent(call.Get(ir.Arg)) {
			f.mayBeAny = true
		}
	}
}

// replace is for a new body. One that a schema has parsed gains only the keys that have a default.
func (f *fills) replace(body *eval.Value) {
	if !isSchema(body) {
		f.mayBeAny = true
		return
	}
	for ; body != nil; body = body.Base {
		if !slices.Contains(parsers, body.Text) {
			continue
		}
		own := keysOf(f.u, body.Base, schemaDepth)
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if mayDefault(own[name].schema) {
				f.names = append(f.names, name)
			}
		}
		return
	}
}

func mayDefault(schema *eval.Value) bool {
	for ; schema != nil; schema = schema.Base {
		if slices.Contains([]string{"default", "_default", "prefault", "catch"}, schema.Text) {
			return true
		}
	}
	return false
}

// readsKey recognises a method that is called on a key of the request.
func readsKey(value ir.Node, key string, isSent func(ir.Node) bool) bool {
	for value.Kind() == ir.Call {
		value = value.Get(ir.Callee).Get(ir.Base)
	}
	return value.Kind() == ir.Member && value.Text() == key && isSent(value.Get(ir.Base))
}

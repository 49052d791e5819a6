package dto

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells how surely a function turns away a request that fails one of its schemas. To be certain it must come
// to the schema on each way that does not end in a refusal, and a failure must end in one too.

var parsers = strings.Fields(`parse parseAsync safeParse safeParseAsync validate validateAsync validateSync
	attempt assert`)

// A validation is a call that holds a value to a schema, in the context of its function.
type validation struct {
	u    *script.Unit
	call ir.Node
	env  *eval.Env

	schema *eval.Value
	// input is the position of the value among the arguments.
	input int
	// reports is set if a failure is returned and not thrown, and promises if it comes later.
	reports, promises bool
}

func validationAt(u *script.Unit, call ir.Node, env *eval.Env) (v validation, ok bool) {
	written := call.Get(ir.Callee)
	name := written.Text()
	if !slices.Contains(parsers, name) || written.Get(ir.Base).Text() == "JSON" {
		return v, false
	}
	callee := u.Eval(written, env)
	if !isSchema(callee) {
		return v, false
	}
	v = validation{u: u, call: call, env: env, schema: callee.Base}
	v.reports = strings.HasPrefix(name, "safe") || name == "validate" && isJoi(callee)
	v.promises = strings.HasSuffix(name, "Async") || name == "validate" && isYup(callee)
	switch isMethod := strings.Contains(callee.Path, "()"); {
	case isJoi(callee) && !isMethod:
		v.schema = u.Eval(call.Nth(ir.Arg, 1), env)
	case !isMethod && call.Nth(ir.Arg, 1).Exists():
		v.schema, v.input = u.Eval(call.Get(ir.Arg), env), 1
	}
	if last := call.Nth(ir.Arg, max(count(call)-1, 1)); isJoi(callee) && last.Exists() {
		v.schema = withPreferences(v.schema, u.Eval(last, env))
	}
	return v, true
}

func count(call ir.Node) (arguments int) {
	for range call.All(ir.Arg) {
		arguments++
	}
	return arguments
}

// need says how surely the function refuses what the schema does.
func (v validation) need() flow.Need {
	need, result := v.reach(v.call), v.call.Parent()
	if result.Kind() == ir.Unary && result.Text() == "await" {
		result = result.Parent()
	} else if v.promises {
		return min(need, flow.Likely) // whatever is chained to the promise may catch the failure
	}
	switch {
	case !v.reports:
		return need
	case result.Kind() == ir.Var:
		return min(need, v.check(result))
	}
	return min(need, flow.Likely)
}

// reach says how surely a function comes to a node unless it refuses, and refuses if that throws.
func (v validation) reach(n ir.Node) flow.Need {
	fn, need := n.Enclosing(ir.Function), flow.Certain
	for at := n; at != fn && at.Exists(); at = at.Parent() {
		need = min(need, v.reachInParent(at))
	}
	for exit := range fn.Own(ir.Return) {
		if exit.At >= n.At || exit.Contains(n) || !eval.Reachable(exit, v.env) || (refusal{u: v.u}).leaves(exit) {
			continue
		}
		// The exit may be a refusal in a form that is not known, unless its branch has a schema of its own.
		if need = min(need, flow.Likely); v.hasOtherSchema(exit.Enclosing(ir.If)) {
			need = min(need, flow.Possible)
		}
	}
	return need
}

func (v validation) hasOtherSchema(branch ir.Node) bool {
	for call := range branch.Find(ir.Call) {
		if _, validates := validationAt(v.u, call, v.env); validates && call != v.call {
			return true
		}
	}
	return false
}

// reachInParent is reach for the code directly around a node.
func (v validation) reachInParent(n ir.Node) flow.Need {
	var mayBeSkipped bool
	parent := n.Parent()
	switch test := parent.Get(ir.Test); {
	case (n.Role() == ir.Then || n.Role() == ir.Else) && !eval.Reachable(n, v.env):
		return flow.Needless
	case n.Role() == ir.Then:
		schema := v.call.Get(ir.Callee).Get(ir.Base)
		asksForSchema := v.schema != nil && test.Kind() != ir.Unary && test.Source() == schema.Source()
		mayBeSkipped = eval.Decide(test, v.env) != eval.Yes && !asksForSchema
	case n.Role() == ir.Else:
		mayBeSkipped = eval.Decide(test, v.env) != eval.No
	case parent.Kind() != ir.Other:
		mayBeSkipped = n.Role() == ir.Right || n.Kind() == ir.Case || n.Role() == ir.Body && parent.Kind() == ir.ForEach
	case parent.Text() == "try":
		return v.whenCaught(parent.Nth(ir.Item, 1))
	default:
		mayBeSkipped = true
	}
	if mayBeSkipped {
		return flow.Possible
	}
	return flow.Certain
}

func (v validation) whenCaught(catch ir.Node) flow.Need {
	caught := catch.Get(ir.Item)
	r := refusal{u: v.u, isFailure: func(n ir.Node) bool { return caught.Exists() && n.Definition() == caught }}
	switch {
	case catch.Text() != "catch", v.reports, r.refuses(catch.Get(ir.Body)):
		return flow.Certain
	case onlyLogs(catch.Get(ir.Body)):
		return flow.Needless
	}
	return flow.Likely
}

// check says how surely a function refuses when a result, which it keeps in a variable, is a failure.
func (v validation) check(result ir.Node) flow.Need {
	isFailure := func(key string) bool { return key == "error" || key == "issues" }
	r := refusal{u: v.u, isFailure: func(n ir.Node) bool { return isFailure(keyOfResult(n, result)) }}
	need, isTested := flow.Needless, false
	for branch := range result.Parent().Own(ir.If) {
		test, isNegated := withoutNegation(branch.Get(ir.Test))
		key := keyOfResult(test, result)
		if key != "success" && !isFailure(key) {
			continue
		}
		onFailure := []ir.Node{branch.Get(ir.Then)}
		if isNegated != (key == "success") {
			onFailure = slices.Collect(branch.Parent().Children())
			onFailure = onFailure[slices.Index(onFailure, branch):]
			onFailure[0] = branch.Get(ir.Else)
		}
		if isTested = true; r.refuses(onFailure...) {
			need = max(need, v.reach(branch))
		} else if !onlyLogs(onFailure...) {
			need = max(need, flow.Likely)
		}
	}
	if !isTested {
		return flow.Likely
	}
	return need
}

func withoutNegation(test ir.Node) (inner ir.Node, isNegated bool) {
	switch {
	case test.Kind() == ir.Unary && test.Text() == "!":
		return test.Get(ir.Value), true
	case test.Kind() == ir.Binary && strings.HasPrefix(test.Text(), "==") && test.Get(ir.Right).Text() == "false":
		return test.Get(ir.Left), true
	}
	return test, false
}

// onlyLogs reports whether some statements go on as if nothing had failed.
func onlyLogs(statements ...ir.Node) bool {
	for _, n := range statements {
		if n.Kind() == ir.Block {
			if !onlyLogs(slices.Collect(n.Children())...) {
				return false
			}
			continue
		}
		levels := []string{"log", "trace", "debug", "info", "warn", "error", "captureException"}
		callee := n.Get(ir.Callee)
		isLogger := callee.Kind() == ir.Member && callee.Get(ir.Base).Definition().Kind() != ir.Parameter
		if n.Exists() && (n.Kind() != ir.Call || !isLogger || !slices.Contains(levels, callee.Text())) {
			return false
		}
	}
	return true
}

// keyOfResult returns the key that an expression reads from a variable, or that the variable's pattern gave it.
func keyOfResult(n, variable ir.Node) string {
	if part := n.Definition(); part.Kind() == ir.Part && part.Parent().Parent() == variable {
		return part.Text()
	}
	if n.Kind() == ir.Member && n.Get(ir.Base).Definition() == variable {
		return n.Text()
	}
	return ""
}

// mentions reports whether some code spells one of the names, by itself or as a member.
func mentions(code ir.Node, names ...string) bool {
	for _, kind := range []ir.Kind{ir.Ident, ir.Member} {
		for n := range code.Find(kind) {
			if slices.Contains(names, n.Text()) {
				return true
			}
		}
	}
	return false
}

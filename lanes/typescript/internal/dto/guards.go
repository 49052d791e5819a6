package dto

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file reads the checks that are written by hand, as in: if (!body.title) throw new BadRequest().

// An absence is a condition that holds where a value, or one of its keys, is not there.
type absence struct {
	operand ir.Node
	key     string
	need    flow.Need
}

func demandByGuard(w *values.Writer, statement ir.Node) {
	for _, a := range guardOf(w.Unit, statement, w.Env()) {
		v := w.Value(a.operand)
		if a.key != "" {
			v = v.Field(a.key)
		}
		if isInCallback(statement) {
			a.need = flow.Possible
		}
		w.Check(v, a.need, statement.Line())
	}
}

// guardOf returns the arguments, and parts of them, without which an if statement turns its caller away.
func guardOf(u *script.Unit, statement ir.Node, env *eval.Env) []absence {
	test, then := statement.Get(ir.Test), statement.Get(ir.Then)
	found := absences(test, flow.Certain)
	if otherwise := statement.Get(ir.Else); found == nil && otherwise.Exists() {
		found, then = presences(values.Bare(test), flow.Certain), otherwise
	}
	found = slices.DeleteFunc(found, func(a absence) bool { return !isFromParameter(a.operand) })
	if len(found) == 0 || !(refusal{u: u}).refuses(then) {
		return nil
	}
	v := validation{u: u, call: test, env: env}
	for range then.Own(ir.Return) {
		v.reports = true
	}
	reach := v.reach(statement)
	for i := range found {
		found[i].need = min(found[i].need, reach)
	}
	return slices.DeleteFunc(found, func(a absence) bool { return a.need == flow.Needless })
}

func absences(test ir.Node, most flow.Need) []absence {
	left, right := values.Bare(test.Get(ir.Left)), values.Bare(test.Get(ir.Right))
	isTypeOf := left.Kind() == ir.Unary && left.Text() == "typeof" && right.Kind() == ir.String
	switch operator := test.Text(); {
	case test.Kind() == ir.Unary && operator == "!":
		return presences(values.Bare(test.Get(ir.Value)), most)
	case test.Kind() != ir.Binary:
	case operator == "&&":
		most = min(most, flow.Possible)
		fallthrough
	case operator == "||":
		return append(absences(left, most), absences(right, most)...)
	case operator == "==" || operator == "===":
		if isTypeOf && right.Text() == "undefined" {
			return []absence{{operand: left.Get(ir.Value), need: most}}
		}
		if right.Kind() != ir.String && (right.Text() == "undefined" || right.Text() == "null" && operator == "==") {
			return []absence{{operand: withoutTidying(left), need: most}}
		}
	case isTypeOf && right.Text() != "undefined" && (operator == "!=" || operator == "!=="):
		return []absence{{operand: left.Get(ir.Value), need: most}}
	}
	return nil
}

// presences returns what must be there for a condition to hold.
func presences(test ir.Node, most flow.Need) []absence {
	left, right := values.Bare(test.Get(ir.Left)), values.Bare(test.Get(ir.Right))
	switch operator := test.Text(); {
	case test.Kind() == ir.Call && slices.Contains(typeTests, test.Get(ir.Callee).Source()):
		return []absence{{operand: test.Get(ir.Arg), need: most}}
	case test.Kind() != ir.Binary:
		return []absence{{operand: withoutTidying(test), need: most}}
	case operator == "in" && left.Kind() == ir.String:
		return []absence{{right, left.Text(), most}}
	case operator == "||":
		most = min(most, flow.Possible)
		fallthrough
	case operator == "&&":
		return append(presences(left, most), presences(right, most)...)
	}
	return nil
}

// typeTests are false for undefined.
var typeTests = []string{"Array.isArray", "Number.isInteger", "Number.isFinite"}

// withoutTidying returns the value whose length is taken, or that is trimmed.
func withoutTidying(n ir.Node) ir.Node {
	for {
		switch n = values.Bare(n); {
		case n.Kind() == ir.Member && n.Text() == "length":
			n = n.Get(ir.Base)
		case n.Kind() == ir.Call && n.Get(ir.Callee).Kind() == ir.Member && n.Get(ir.Callee).Text() == "trim":
			n = n.Get(ir.Callee).Get(ir.Base)
		default:
			return n
		}
	}
}

// isFromParameter reports, by syntax alone, whether an expression may be a parameter or a part of one. It spares the
// evaluator most of a project's conditions and calls.
func isFromParameter(n ir.Node) bool {
	const mostSteps = 16 // variables may be defined by each other
	for range mostSteps {
		switch n = values.Bare(n); n.Kind() {
		case ir.Parameter:
			return true
		case ir.Ident:
			n = n.Definition()
		case ir.Var:
			n = n.Get(ir.Value)
		case ir.Part:
			n = n.Parent().Parent()
		case ir.Member, ir.Index:
			n = n.Get(ir.Base)
		case ir.Binary:
			n = n.Get(ir.Left)
		case ir.Object:
			n = firstSpread(n)
		case ir.Call, ir.New:
			n = sourceOfCall(n)
		default:
			return false
		}
	}
	return false
}

func firstSpread(object ir.Node) ir.Node {
	for entry := range object.Children() {
		if entry.Kind() == ir.Spread {
			return entry.Get(ir.Value)
		}
	}
	return ir.Node{}
}

// sourceOfCall returns what a call reads or parses, as in request.json(), form.get("title") and new URL(request.url).
func sourceOfCall(call ir.Node) ir.Node {
	callee, first := call.Get(ir.Callee), call.Get(ir.Arg)
	switch name := callee.Text(); {
	case !first.Exists(), first.Kind() == ir.String, name == "catch":
		return callee.Get(ir.Base)
	case name == "URL", name == "parse", name == "fromEntries":
		return first
	}
	return ir.Node{}
}

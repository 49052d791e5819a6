package eval

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

func (e *Evaluator) conditional(n ir.Node, env *Env) *Value {
	switch Decide(n.Get(ir.Test), env) {
	case Yes:
		return e.Eval(n.Get(ir.Then), env)
	case No:
		return e.Eval(n.Get(ir.Else), env)
	default:
		return OneOf(e.Eval(n.Get(ir.Then), env), e.Eval(n.Get(ir.Else), env))
	}
}

func (e *Evaluator) binary(n ir.Node, env *Env) *Value {
	left, right := n.Get(ir.Left), n.Get(ir.Right)
	switch n.Text() {
	case "+":
		return e.add(e.Eval(left, env), left, e.Eval(right, env), right)
	case "||", "??":
		return e.Eval(left, env).each(func(v *Value) *Value {
			switch {
			case v.Absent() || n.Text() == "||" && (v.Kind == String && v.Text == "" || v.Kind == Literal && v.Text == "false"):
				return e.Eval(right, env).opened(v.Open)
			case truthy(v):
				return v
			}
			return OneOf(v, e.Eval(right, env))
		})
	case "&&":
		if Decide(left, env) == No {
			return Undefined
		}
		return OneOf(e.Eval(right, env), Undefined)
	case ",":
		return e.Eval(right, env)
	}
	return primitive
}

// truthy reports whether v is a value and not merely a type that may be absent.
func truthy(v *Value) bool {
	switch v.Kind {
	case String:
		return !strings.HasPrefix(v.Text, "${")
	case Object, List:
		return v.Node.Exists()
	case Instance, External:
		return v.Args != nil && v.Node.Kind() != ir.Call
	default:
		return v.Kind == Class || v.Kind == Function && v.Node.Get(ir.Body).Exists()
	}
}

func (e *Evaluator) add(left *Value, leftNode ir.Node, right *Value, rightNode ir.Node) *Value {
	if (left.Kind == Literal || left == primitive) && (right.Kind == Literal || right == primitive) {
		return primitive
	}
	return e.charged(Concat(spell(left, leftNode), spell(right, rightNode)))
}

func (e *Evaluator) template(n ir.Node, env *Env) *Value {
	text := Text("")
	for part := range n.Children() {
		text = e.charged(Concat(text, spell(e.Eval(part, env), part)))
	}
	return text
}

// charged counts the work of building strings, which no step shows.
func (e *Evaluator) charged(text *Value) *Value {
	for _, spelling := range text.Alternatives() {
		cost := 1 + len(spelling.Text)/bytesPerStep
		e.steps, e.allowance = e.steps+cost, e.allowance-cost
	}
	return text
}

// Bounds on strings.
const (
	maxSpellings = 32
	bytesPerStep = 256
	maxText      = 1 << 16
)

// spell turns every alternative into a String.
func spell(v *Value, source ir.Node) *Value {
	return v.Present().each(func(alternative *Value) *Value { return alternative.asText(source) })
}

// narrow keeps the longest spellings, which hold the most optional parts, the
// shortest, and a hole for the others.
func narrow(v *Value, limit int) *Value {
	if len(v.Alternatives()) <= limit {
		return v
	}
	longest := slices.SortedStableFunc(slices.Values(v.Items), func(a, b *Value) int { return len(b.Text) - len(a.Text) })
	shortest := len(longest) - 1
	for shortest > 0 && strings.HasPrefix(longest[shortest].Text, "${") {
		shortest-- // what an earlier narrowing left
	}
	return OneOf(append(longest[:limit-2], longest[shortest], unknown("", v.Open).asText(ir.Node{}))...)
}

// Concat joins two Strings, or unions of them.
func Concat(left, right *Value) *Value {
	right = narrow(right, maxSpellings)
	left = narrow(left, max(4, maxSpellings/len(right.Alternatives())))
	return left.each(func(l *Value) *Value {
		return right.each(func(r *Value) *Value {
			if len(l.Text)+len(r.Text) > maxText {
				return unknown("", l.Open|r.Open).asText(ir.Node{})
			}
			return &Value{Kind: String, Text: l.Text + r.Text, Open: l.Open | r.Open}
		})
	})
}

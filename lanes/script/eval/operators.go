package eval

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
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
		return !fact.StartsWithHole(v.Text)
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
	return e.concat(spell(left, leftNode), spell(right, rightNode))
}

func (e *Evaluator) template(n ir.Node, env *Env) *Value {
	text := Text("")
	for part := range n.Children() {
		text = e.concat(text, spell(e.Eval(part, env), part))
	}
	return text
}

// concat is Concat, but notes the caps that it reaches and counts its work, which no step shows.
func (e *Evaluator) concat(left, right *Value) *Value {
	text, reached := concat(left, right)
	e.reached |= reached
	for _, spelling := range text.Alternatives() {
		cost := 1 + len(spelling.Text)/bytesPerStep
		e.steps, e.allowance = e.steps+cost, e.allowance-cost
	}
	return text
}

const (
	// A text longer than longText is taken for a query, of which fewSpellings are enough.
	longText     = 100
	fewSpellings = 8
	bytesPerStep = 256
)

// spell turns every alternative into a String.
func spell(v *Value, source ir.Node) *Value {
	return v.Present().each(func(alternative *Value) *Value { return alternative.asText(source) })
}

// Concat joins two Strings, or unions of them. A hole stands for the spellings that are too many.
func Concat(left, right *Value) *Value {
	text, _ := concat(left, right)
	return text
}

func concat(left, right *Value) (text *Value, reached Limits) {
	if len(right.Alternatives()) > maxChoices && !slices.ContainsFunc(right.Items, isPhrase) {
		path := sharedPath(right.Items)
		if path == "" {
			reached |= limitChoices
		}
		right = joined(Text(path), unknown("", right.Open).asText(ir.Node{}))
	}
	lefts, rights := left.Alternatives(), right.Alternatives()
	if longest(lefts)+longest(rights) > maxText {
		reached |= limitText
	}
	pairs := len(lefts) * len(rights)
	long := len(lefts[0].Text)+len(rights[0].Text) > longText
	if pairs > maxSpellings || long && pairs > max(len(lefts), len(rights), fewSpellings) {
		text = pairUp(left, right, !long)
		if max(len(lefts), len(rights)) > maxSpellings || !long && sharedPath(text.Alternatives()) == "" {
			reached |= limitSpellings
		}
		return text, reached
	}
	return left.each(func(l *Value) *Value {
		return right.each(func(r *Value) *Value { return joined(l, r) })
	}), reached
}

func longest(spellings []*Value) (length int) {
	for _, v := range spellings {
		length = max(length, len(v.Text))
	}
	return length
}

// sharedPath returns the start of a URL whose spellings differ only in their query.
func sharedPath(spellings []*Value) string {
	shared := ""
	for _, v := range spellings {
		switch path, _, found := strings.Cut(v.Text, "?"); {
		case found && (shared == "" || shared == path+"?"):
			shared = path + "?"
		case found || !fact.StartsWithHole(v.Text): // a leading hole is what pairUp left
			return ""
		}
	}
	return shared
}

// isPhrase tells a piece of a query from a single name.
func isPhrase(v *Value) bool { return strings.ContainsAny(v.Text, " \n") }

func joined(left, right *Value) *Value {
	if len(left.Text)+len(right.Text) > maxText {
		return unknown("", left.Open|right.Open).asText(ir.Node{})
	}
	return &Value{Kind: String, Text: left.Text + right.Text, Open: left.Open | right.Open}
}

// pairUp stands in for a product that is too large: it uses each spelling of
// either side, short with short and long with long. That is enough for a query,
// whose parts matter one by one. A path must be whole, so a hole marks the rest.
func pairUp(left, right *Value, whole bool) *Value {
	byLength := func(a, b *Value) int { return len(a.Text) - len(b.Text) }
	lefts := slices.SortedStableFunc(slices.Values(left.Alternatives()), byLength)
	rights := slices.SortedStableFunc(slices.Values(right.Alternatives()), byLength)
	needed := max(len(lefts), len(rights))
	count := min(needed, maxSpellings)
	spellings := make([]*Value, count, count+1)
	for i := range spellings {
		spellings[i] = joined(lefts[i*(len(lefts)-1)/(count-1)], rights[i*(len(rights)-1)/(count-1)])
	}
	if count < needed || whole && min(len(lefts), len(rights)) > 1 {
		spellings = append(spellings, unknown("", left.Open|right.Open).asText(ir.Node{}))
	}
	return OneOf(spellings...)
}

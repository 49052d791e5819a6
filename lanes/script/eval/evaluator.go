package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A Host resolves modules and lets frameworks give values to what the source
// alone does not explain. Every method but Import may return nil.
type Host interface {
	// Import returns the project's file, or else the name of the package.
	Import(from *ir.File, specifier string) (file *ir.File, pkg string)
	// Result replaces the External that a library's call or new gives.
	Result(call *Value) *Value
	// Global gives the value of an Ident that nothing declares, and of import.meta.
	Global(name ir.Node) *Value
	// This gives the receiver of a function that is no member of a class.
	This(fn ir.Node) *Value
	// Missing gives a member that a project's value lacks.
	Missing(v *Value, name string) *Value
	// Injected gives the value of a decorated Parameter or Field, and of a
	// constructor's Parameter in a decorated class.
	Injected(n ir.Node) *Value
}

// Bounds on one question, far above what real code needs.
const (
	maxSteps   = 50_000
	briefSteps = 1_000
	maxDepth   = 400
	maxReentry = 3
)

// An Evaluator remembers its answers. It serves one goroutine.
type Evaluator struct {
	host    Host
	memo    map[place]*Value
	members map[memberOf]*Value
	changed map[ir.Node][]ir.Node
	// cuts counts the evaluations that were refused.
	cuts                int
	active              map[ir.Node]int
	depth, steps, limit int
	// allowance is what is left for all questions together.
	allowance int
	// reading is the Member being evaluated.
	reading ir.Node
}

type place struct {
	node ir.Node
	env  *Env
}

// New returns an Evaluator that takes at most allowance steps in all.
func New(host Host, allowance int) *Evaluator {
	return &Evaluator{
		host: host, memo: map[place]*Value{}, members: map[memberOf]*Value{}, changed: map[ir.Node][]ir.Node{},
		active: map[ir.Node]int{}, limit: maxSteps, allowance: allowance,
	}
}

// Allow sets how many more steps the Evaluator may take.
func (e *Evaluator) Allow(steps int) { e.allowance = steps }

// Exhausted reports whether the allowance is used up, so that every answer is now Unknown.
func (e *Evaluator) Exhausted() bool { return e.allowance <= 0 }

// descend accounts for one step. When it allows the step, ascend must follow.
func (e *Evaluator) descend() bool {
	if e.depth == 0 {
		e.steps = 0
	}
	if e.depth >= maxDepth || e.steps >= e.limit || e.allowance <= 0 {
		e.cuts++
		return false
	}
	e.depth++
	e.steps++
	e.allowance--
	return true
}

func (e *Evaluator) ascend() { e.depth-- }

// once computes a value for a place a single time. A cycle sees Anything.
func (e *Evaluator) once(n ir.Node, env *Env, compute func() *Value) *Value {
	at := place{n, env}
	if v, ok := e.memo[at]; v != nil {
		return v
	} else if ok {
		e.cuts++
		return Anything
	}
	e.memo[at] = nil
	v := compute()
	if e.steps >= e.limit {
		delete(e.memo, at) // cut short; a later question may get further
	} else {
		e.memo[at] = v
	}
	return v
}

// guarded runs compute unless n is already being evaluated limit times.
func (e *Evaluator) guarded(n ir.Node, limit int, compute func() *Value) *Value {
	if e.active[n] >= limit || !e.descend() {
		e.cuts++
		return Anything
	}
	e.active[n]++
	v := compute()
	e.active[n]--
	e.ascend()
	return v
}

func (e *Evaluator) remembered(n ir.Node, env *Env) *Value {
	if kind := n.Kind(); kind != ir.Template && kind != ir.Binary {
		return e.Eval(n, env)
	}
	return e.once(n, env, func() *Value { return e.Eval(n, env) })
}

// Briefly is Eval with far less patience, for questions that are asked of every name.
func (e *Evaluator) Briefly(n ir.Node, env *Env) *Value {
	outer := e.limit
	e.limit = briefSteps
	v := e.Eval(n, env)
	e.limit = outer
	return v
}

// Eval returns the value of an expression or of a declaring node. The zero
// Node is Undefined.
func (e *Evaluator) Eval(n ir.Node, env *Env) *Value {
	if !e.descend() {
		return Anything
	}
	v := e.eval(n, env)
	e.ascend()
	return v
}

func (e *Evaluator) eval(n ir.Node, env *Env) *Value {
	switch n.Kind() {
	case ir.None:
		return Undefined
	case ir.Ident:
		return e.name(n, env)
	case ir.This:
		return e.Self(n, env)
	case ir.Super:
		return e.superclass(n.Enclosing(ir.Class), env)
	case ir.Meta:
		return cmp.Or(e.host.Global(n), Library(Global, "import.meta"))
	case ir.String:
		return Text(n.Text())
	case ir.Literal:
		return &Value{Kind: Literal, Text: n.Text()}
	case ir.Template:
		return e.template(n, env)
	case ir.Member:
		return e.once(n, env, func() *Value { return e.memberAt(n, env) })
	case ir.Index:
		return e.index(e.Eval(n.Get(ir.Base), env), e.Eval(n.Get(ir.Key), env))
	case ir.Call, ir.New:
		return e.once(n, env, func() *Value { return e.callAt(n, env) })
	case ir.ImportCall:
		return e.load(n.File, e.Eval(n.Get(ir.Value), env), e.Import)
	case ir.Object, ir.Enum, ir.Namespace:
		return &Value{Kind: Object, Node: n, Env: env}
	case ir.Array:
		return &Value{Kind: List, Node: n, Env: env}
	case ir.Function:
		return &Value{Kind: Function, Node: n, Env: env.around(n)}
	case ir.Class:
		return &Value{Kind: Class, Node: n, Env: env.around(n)}
	default:
		return e.operation(n, env)
	}
}

func (e *Evaluator) operation(n ir.Node, env *Env) *Value {
	switch n.Kind() {
	case ir.Binary:
		return e.binary(n, env)
	case ir.Unary:
		if n.Text() == "await" {
			return e.Eval(n.Get(ir.Value), env)
		}
		return primitive
	case ir.Conditional:
		return e.conditional(n, env)
	case ir.Assign, ir.Default, ir.Property:
		return e.Eval(n.Get(ir.Value), env)
	case ir.Cast:
		return Typed(e.Eval(n.Get(ir.Value), env), e.Type(n.Get(ir.Type), env))
	case ir.Var, ir.Parameter, ir.Part, ir.Specifier:
		return e.variable(n, env)
	case ir.Field:
		return e.Member(e.ownReceiver(n.Parent(), n.Has(ir.Static), env), n.Text())
	case ir.Element:
		return Library(Global, "JSX#")
	default:
		return Anything
	}
}

// primitive is a number or boolean of which nothing more is known.
var primitive = Library(Global, "Number#")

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

// narrow keeps the longest spellings, which hold the most optional parts, and a hole for the others.
func narrow(v *Value, limit int) *Value {
	if len(v.Alternatives()) <= limit {
		return v
	}
	longest := slices.SortedStableFunc(slices.Values(v.Items), func(a, b *Value) int { return len(b.Text) - len(a.Text) })
	return OneOf(append(longest[:limit-1], unknown("", v.Open).asText(ir.Node{}))...)
}

// Concat joins two Strings, or unions of them.
func Concat(left, right *Value) *Value {
	right = narrow(right, maxSpellings)
	left = narrow(left, max(2, maxSpellings/len(right.Alternatives())))
	return left.each(func(l *Value) *Value {
		return right.each(func(r *Value) *Value {
			if len(l.Text)+len(r.Text) > maxText {
				return unknown("", l.Open|r.Open).asText(ir.Node{})
			}
			return &Value{Kind: String, Text: l.Text + r.Text, Open: l.Open | r.Open}
		})
	})
}

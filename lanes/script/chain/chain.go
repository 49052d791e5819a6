package chain

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A Library says how one library's builders are made and run.
type Library struct {
	// Starts reports whether calling a library's value makes a builder.
	Starts func(callee *eval.Value) bool
	// Ends reports whether a method returns something other than a builder.
	Ends func(method string) bool
	// Forks lists the methods that return another builder, such as a subquery or a clone.
	Forks []string
	// Nests reports whether a method gives a builder to its callbacks. Nil means that every method does.
	Nests func(method string) bool
	// Splices reports whether a library's function makes a builder that it is given part of another query.
	Splices func(callee *eval.Value) bool
	// Thenable says that awaiting a builder runs it. That is then a step named Await, and the last.
	Thenable bool
}

// Await names the step that awaits a builder.
const Await = "await"

// A Chain is all that is done to one builder.
type Chain struct {
	// Origin is the result of the library's call that made the builder.
	Origin *eval.Value
	// Start is the call, in the code being linked, that the chain is reported at.
	Start ir.Node
	Steps Steps
	// Lost holds the places where the builder goes out of sight, so that steps may be missing.
	Lost []ir.Node
	// Spliced is set when the builder becomes part of another query, and Forked when its steps lie in several
	// expressions, so that not all of them need to apply at once.
	Spliced, Forked bool
}

// First returns the call that made the builder, as a step.
func (c Chain) First() Step { return Step{Name: Name(c.Origin.Base), Args: c.Origin.Args} }

// A Step is one call on a builder.
type Step struct {
	Name string
	Args *eval.Args
	// Optional is set when the step is taken on only some of the paths from the start.
	Optional bool
	// Inner holds the steps on the builder that this one returns, if it forks, or gives to its callbacks.
	Inner Steps
}

// Steps are in source order.
type Steps []Step

// Has reports whether any step has one of the names.
func (steps Steps) Has(names ...string) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return slices.Contains(names, s.Name) })
}

// Last returns the last step that has one of the names. Its Args are nil if there is none.
func (steps Steps) Last(names ...string) Step {
	for _, s := range slices.Backward(steps) {
		if slices.Contains(names, s.Name) {
			return s
		}
	}
	return Step{}
}

// Name returns the name of a library's function or method, which is empty for one that a call returned.
func Name(callee *eval.Value) string {
	if callee.Base == nil && !strings.HasSuffix(callee.Path, "#") {
		return callee.Path[strings.LastIndexByte(callee.Path, '.')+1:]
	}
	return callee.Text
}

// Behind returns the calls that a library's value is the result of, innermost first. It suits
// a short chain that is one expression, such as text('name').notNull().
func Behind(v *eval.Value) (steps Steps) {
	for ; v != nil && v.Kind == eval.External && v.Base != nil; v = v.Base {
		if v.Args != nil && v.This == nil {
			steps = append(steps, Step{Name: Name(v.Base), Args: v.Args})
		}
	}
	slices.Reverse(steps)
	return steps
}

// Origin returns the result of the call that made a builder, given that builder
// or one of its methods. For any other value it returns nil.
func (l *Library) Origin(v *eval.Value) *eval.Value {
	for ; v != nil && v.Kind == eval.External; v = v.Base {
		switch {
		case v.Base == nil:
		case v.Args == nil && v.Base.Args == nil && v.Base.Text != "":
			return nil // a member of a member is in the rows, since a builder has only methods
		case v.Args == nil:
		case l.Starts(v.Base):
			return v
		case l.Ends(v.Base.Text):
			return nil
		}
	}
	return nil
}

// At returns the chains that are reported at a call: one for each builder that
// may be meant, and none where the call is a later step or concerns no builder.
func (l *Library) At(u *script.Unit, site *script.Site) (chains []Chain) {
	if site.Callee.Kind != eval.External || site.Node.Kind() != ir.Call {
		return nil
	}
	env, source, start := site.Args.Env, site.Node, site.Node
	switch {
	case l.Starts(site.Callee):
	case l.Origin(site.Callee) == nil:
		return nil
	default:
		source = l.foreignSource(u, site.Node.Get(ir.Callee).Get(ir.Base), env)
	}
	if source.Kind() == ir.Call {
		start = source
	}
	for _, v := range u.Eval(source, env).Alternatives() {
		origin := l.Origin(v)
		if origin == nil || v.Args == nil || source != site.Node && isPassedThrough(origin, source) ||
			slices.ContainsFunc(chains, func(c Chain) bool { return c.Origin == origin }) {
			continue
		}
		c := Chain{Origin: origin, Start: start}
		w := walker{Library: l, u: u, source: source, seen: map[visit]bool{}, chain: &c}
		if made := origin.Args; made.Call != source {
			w.follow(made.Call, frame{env: made.Env, entry: made.Call, steps: &c.Steps})
		}
		w.follow(source, frame{env: env, entry: source, steps: &c.Steps})
		chains = append(chains, c)
	}
	return chains
}

// From returns the chain of the builder that a call makes, into the callers that origin.Args know.
// It serves for a builder that is given to another as a subquery.
func (l *Library) From(u *script.Unit, origin *eval.Value) Chain {
	made := origin.Args
	c := Chain{Origin: origin, Start: made.Call}
	w := walker{Library: l, u: u, seen: map[visit]bool{}, chain: &c}
	w.follow(made.Call, frame{env: made.Env, entry: made.Call, steps: &c.Steps})
	return c
}

// Within returns what a callback does to the builder that a library gives it. Args may be nil.
func (l *Library) Within(u *script.Unit, fn *eval.Value, args *eval.Args) Chain {
	var c Chain
	w := walker{Library: l, u: u, seen: map[visit]bool{}, chain: &c}
	w.callbacks(fn, args, frame{steps: &c.Steps})
	return c
}

// OnReceiver returns what a method that a project adds to a builder does to that builder.
func (l *Library) OnReceiver(u *script.Unit, method *eval.Value, args *eval.Args) Chain {
	var c Chain
	w := walker{Library: l, u: u, seen: map[visit]bool{}, chain: &c}
	if inside, ok := w.enter(method, args, frame{steps: &c.Steps}); ok {
		for _, kind := range []ir.Kind{ir.This, ir.Super} {
			for receiver := range method.Node.Own(kind) {
				w.follow(receiver, inside)
			}
		}
	}
	return c
}

// foreignSource returns the expression that brings a receiver in from other code:
// the call of a project's function, a field or an import. A parameter has none,
// because its steps belong to the caller's chain.
func (l *Library) foreignSource(u *script.Unit, receiver ir.Node, env *eval.Env) ir.Node {
	n := l.unwrap(receiver)
	if definition := n.Definition(); definition.Kind() == ir.Var {
		n = l.unwrap(definition.Get(ir.Value))
	}
	isHelper := n.Kind() == ir.Call && u.Eval(n.Get(ir.Callee), env).Present().Alternatives()[0].Kind == eval.Function
	if isHelper || n.Kind() == ir.Member || n.Definition().Kind() == ir.Specifier {
		return n
	}
	return ir.Node{}
}

func (l *Library) unwrap(n ir.Node) ir.Node {
	for n.Kind() == ir.Cast || n.Kind() == ir.Unary && !l.Thenable {
		n = n.Get(ir.Value)
	}
	return n
}

// isPassedThrough reports whether a helper returns a builder that it was given, and did not make.
func isPassedThrough(origin *eval.Value, source ir.Node) bool {
	if source.Kind() != ir.Call {
		return false
	}
	for made := origin.Args; made != nil; made = made.Env.Caller() {
		if caller := made.Env.Caller(); caller != nil && caller.Call == source {
			return false
		}
	}
	return source.Get(ir.Arg).Exists()
}

package chain

import (
	"slices"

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
}

// A Chain is all that is done to one builder.
type Chain struct {
	// Origin is the result of the library's call that made the builder.
	Origin *eval.Value
	// Start is the call, in the code being linked, that the chain is reported at.
	Start ir.Node
	Steps Steps
	// Lost holds the places where the builder goes out of sight, so that steps may be missing.
	Lost []ir.Node
}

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

// Origin returns the result of the call that made a builder, given that builder
// or one of its methods. For any other value it returns nil.
func (l *Library) Origin(v *eval.Value) *eval.Value {
	for ; v != nil && v.Kind == eval.External; v = v.Base {
		switch {
		case v.Args == nil || v.Base == nil:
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
		source = foreignSource(u, site.Node.Get(ir.Callee).Get(ir.Base), env)
	}
	if source.Kind() == ir.Call {
		start = source
	}
	for _, v := range u.Eval(source, env).Alternatives() {
		origin := l.Origin(v)
		if origin == nil || source != site.Node && isPassedThrough(origin, source) {
			continue
		}
		w := walker{Library: l, u: u, source: source, seen: map[visit]bool{}}
		c := Chain{Origin: origin, Start: start}
		if made := origin.Args; made.Call != source {
			w.follow(made.Call, frame{env: made.Env, entry: made.Call, steps: &c.Steps})
		}
		w.follow(source, frame{env: env, entry: source, steps: &c.Steps})
		c.Lost = w.lost
		chains = append(chains, c)
	}
	return chains
}

// foreignSource returns the expression that brings a receiver in from other code:
// the call of a project's function, a field or an import. A parameter has none,
// because its steps belong to the caller's chain.
func foreignSource(u *script.Unit, receiver ir.Node, env *eval.Env) ir.Node {
	n := unwrap(receiver)
	if definition := n.Definition(); definition.Kind() == ir.Var {
		n = unwrap(definition.Get(ir.Value))
	}
	isHelper := n.Kind() == ir.Call && u.Eval(n.Get(ir.Callee), env).Kind == eval.Function
	if isHelper || n.Kind() == ir.Member || n.Definition().Kind() == ir.Specifier {
		return n
	}
	return ir.Node{}
}

func unwrap(n ir.Node) ir.Node {
	for n.Kind() == ir.Cast || n.Kind() == ir.Unary {
		n = n.Get(ir.Value)
	}
	return n
}

// isPassedThrough reports whether a helper returns a builder that it was given, and did not make.
func isPassedThrough(origin *eval.Value, source ir.Node) bool {
	if source.Kind() != ir.Call {
		return false
	}
	for made := origin.Args; made != nil && made.Env != nil; made = made.Env.Args {
		if made.Env.Args != nil && made.Env.Args.Call == source {
			return false
		}
	}
	return source.Get(ir.Arg).Exists()
}

package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// arguments are a call's expressions, or only the types that a method reference is given.
type arguments struct {
	nodes    []ir.ID
	types    []*symbols.Type
	anyCount bool
}

func (b *Binder) arguments(c *Callee) arguments { return arguments{nodes: c.Args} }

func (a arguments) count() int { return len(a.nodes) + len(a.types) }

// The compiler tries overloads in three rounds, and stops at the first that finds one.
type round uint8

const (
	roundStrict round = iota
	roundBoxing
	roundSpread
)

type option struct {
	method *symbols.Method
	spread bool
	fit    symbols.Fit
}

// choose settles c on one of the candidates, and reports whether any fits.
func (b *Binder) choose(c *Callee, candidates []*symbols.Method, args arguments) bool {
	if len(candidates) == 1 && !candidates[0].IsVariadic() && candidates[0].Arity() == args.count() &&
		(candidates[0].IsLibrary() || !c.Receiver.Erasure().IsOpen()) {
		c.Method = candidates[0]
		return true
	}
	var options []option
	for r := roundStrict; r <= roundSpread && !slices.ContainsFunc(options, option.isCertain); r++ {
		for _, m := range candidates {
			if !b.canAccess(m) || slices.ContainsFunc(options, func(o option) bool { return o.method == m }) {
				continue
			}
			if f := b.applies(c.Receiver, m, args, r); f != symbols.No {
				options = append(options, option{m, r == roundSpread, f})
			}
		}
	}
	if len(options) == 0 {
		return false
	}
	options = b.mostSpecific(c.Receiver, options, args)
	c.Method, c.Spread = options[0].method, options[0].spread
	for _, overload := range options[1:] {
		c.Alternatives = append(c.Alternatives, overload.method)
	}
	return true
}

func (o option) isCertain() bool { return o.fit == symbols.Yes }

func (b *Binder) canAccess(m *symbols.Method) bool { return !m.Has(ir.Private) || m.Source() == b.file }

func (b *Binder) applies(receiver *symbols.Type, m *symbols.Method, args arguments, r round) symbols.Fit {
	count, spread := args.count(), r == roundSpread
	switch {
	case args.anyCount:
		return symbols.Maybe
	case spread && (!m.IsVariadic() || count < m.Arity()-1), !spread && count != m.Arity() && !m.HasDefaultsFrom(count):
		return symbols.No
	}
	result := symbols.Yes
	for i := 0; i < count && result != symbols.No; i++ {
		parameter := m.ParameterAt(i, spread)
		if !m.Has(ir.Constructor) || receiver.Args != nil {
			parameter = receiver.Member(m.Class, parameter)
		}
		if args.nodes == nil {
			result = min(result, b.w.Converts(args.types[i], parameter, r != roundStrict))
		} else {
			result = min(result, b.accepts(parameter, args.nodes[i], r != roundStrict))
		}
	}
	// An unknown argument is far more often an element than the array itself.
	if result == symbols.Maybe && m.IsVariadic() && !spread && len(args.nodes) > 0 &&
		b.shallowType(args.nodes[count-1]).Dimensions() == 0 &&
		b.shallowType(args.nodes[count-1]) != b.w.Builtin.Null {
		return symbols.No
	}
	return result
}

func (b *Binder) accepts(parameter *symbols.Type, n ir.ID, boxing bool) symbols.Fit {
	kind := b.Kind(n)
	if kind != ir.Lambda && kind != ir.MethodRef {
		return b.convertsWithArguments(b.shallowType(n), parameter, boxing)
	}
	class := parameter.Erasure()
	function := class.FunctionalMethod()
	switch {
	case parameter == nil:
		return symbols.Maybe
	case function == nil:
		outside := class != nil && class.Raw().Primitive() == 0 && class.IsLibrary()
		return min(symbols.Maybe, symbols.FitIf(outside && (class.Source() == nil || class.Has(ir.Interface))))
	case kind == ir.MethodRef:
		return b.acceptsReference(function, n)
	}
	return symbols.FitIf(b.position(b.Last(n)) == function.Arity() && b.hasShapeOf(n, function))
}

// convertsWithArguments also rules out List<A> for List<B>, which erasure alone lets through.
func (b *Binder) convertsWithArguments(from, to *symbols.Type, boxing bool) symbols.Fit {
	result := b.w.Converts(from, to, boxing)
	if result != symbols.Yes || to == nil || to.Args == nil {
		return result
	}
	given := from.AsClass(to.Class)
	for i, wanted := range to.Args {
		if !b.w.Related(given.Arg(i), wanted) {
			return symbols.No
		}
	}
	return symbols.Yes
}

// hasShapeOf reports whether a lambda's body suits a method that does or does not return a value.
func (b *Binder) hasShapeOf(lambda ir.ID, function *symbols.Method) bool {
	body, void := b.Last(lambda), function.Result().Primitive() == symbols.Void
	switch b.Kind(body) {
	case ir.Block:
		return void == (len(b.Results(lambda)) == 0) || (!void && b.Kind(b.Last(body)) == ir.Throw)
	case ir.Call:
		return void || !b.isPlainlyVoid(lambda, body)
	case ir.New, ir.Assign, ir.Unary:
		return true
	}
	return !void
}

// isPlainlyVoid looks only where the answer cannot depend on the overload being chosen.
func (b *Binder) isPlainlyVoid(lambda, call ir.ID) bool {
	return call == lambda+1 && b.Callee(call).Method.Result().Primitive() == symbols.Void
}

func (b *Binder) acceptsReference(function *symbols.Method, n ir.ID) symbols.Fit {
	left := b.meaning(n + 1)
	candidates := left.typ.Erasure().MethodsNamed(b.Text(n))
	if len(candidates) == 0 {
		return symbols.Maybe
	}
	return symbols.FitIf(slices.ContainsFunc(candidates, func(m *symbols.Method) bool {
		arity := m.Arity()
		if left.role == roleType && !m.Has(ir.Static) {
			arity++
		}
		return (m.IsVariadic() || arity == function.Arity()) &&
			(m.Result().Primitive() != symbols.Void || function.Result().Primitive() == symbols.Void)
	}))
}

// mostSpecific drops each option that a more specific one surely beats, and puts the likeliest first.
func (b *Binder) mostSpecific(receiver *symbols.Type, options []option, args arguments) []option {
	beats := func(x, y option) bool {
		return x.method != y.method && b.moreSpecific(receiver, x, y, args) && !b.moreSpecific(receiver, y, x, args)
	}
	kept := slices.DeleteFunc(slices.Clone(options), func(o option) bool {
		return slices.ContainsFunc(options, func(better option) bool {
			fitsAsWell := better.fit == symbols.Yes ||
				o.fit == symbols.Maybe && b.sameWhereUnsure(receiver, better, o, args)
			return fitsAsWell && beats(better, o)
		})
	})
	if len(kept) == 0 {
		return options
	}
	for i := range kept {
		// Against one that surely fits, a closer overload is the likelier only for an argument of no known type.
		if kept[i].fit == kept[0].fit && beats(kept[i], kept[0]) ||
			kept[i].fit != kept[0].fit && kept[i].isCertain() != b.anyUnknown(args) {
			kept[0], kept[i] = kept[i], kept[0]
		}
	}
	return kept
}

func (b *Binder) anyUnknown(args arguments) bool {
	return slices.ContainsFunc(args.nodes, func(n ir.ID) bool {
		t := b.shallowType(n)
		return !b.isFunction(n) && (t == nil || t.IsOpaque())
	})
}

// sameWhereUnsure reports whether x fits whenever y does: they agree on every argument in doubt.
func (b *Binder) sameWhereUnsure(receiver *symbols.Type, x, y option, args arguments) bool {
	for i, n := range args.nodes {
		p, q := x.method.ParameterAt(i, x.spread), y.method.ParameterAt(i, y.spread)
		if !b.w.SameErasure(p, q) && b.accepts(receiver.Member(x.method.Class, p), n, true) != symbols.Yes {
			return false
		}
	}
	return args.nodes != nil
}

func (b *Binder) moreSpecific(receiver *symbols.Type, x, y option, args arguments) bool {
	if x.spread != y.spread || args.anyCount {
		return y.spread
	}
	for i := range max(args.count(), x.method.Arity(), y.method.Arity()) {
		p := receiver.Member(x.method.Class, x.method.ParameterAt(i, x.spread))
		q := receiver.Member(y.method.Class, y.method.ParameterAt(i, y.spread))
		if p == nil {
			p = b.w.Builtin.Object
		}
		// A parameter of the argument's very class is below any other that the argument fits.
		exact := i < len(args.nodes) && p.Primitive() == 0 && b.shallowType(args.nodes[i]) != nil &&
			b.w.SameErasure(p, b.shallowType(args.nodes[i]))
		if !exact && b.w.Converts(p, q, false) != symbols.Yes && !returnsMore(p, q) {
			return false
		}
	}
	return true
}

// returnsMore is the rule that prefers Callable to Runnable for a lambda that suits both.
func returnsMore(p, q *symbols.Type) bool {
	f, g := p.Erasure().FunctionalMethod(), q.Erasure().FunctionalMethod()
	return f != nil && g != nil && f.Result().Primitive() != symbols.Void && g.Result().Primitive() == symbols.Void
}

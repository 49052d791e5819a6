package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// arguments are a call's expressions, or only the types that a method reference is given.
type arguments struct {
	nodes    []ir.ID
	types    []*Type
	anyCount bool
}

func (b *binder) arguments(c *callee) arguments { return arguments{nodes: c.args} }

func (a arguments) count() int { return len(a.nodes) + len(a.types) }

// The compiler tries overloads in three rounds, and stops at the first that finds one.
type round uint8

const (
	roundStrict round = iota
	roundBoxing
	roundSpread
)

type option struct {
	method *Method
	spread bool
	fit    fit
}

// choose settles c on one of the candidates, and reports whether any fits.
func (b *binder) choose(c *callee, candidates []*Method, args arguments) bool {
	if len(candidates) == 1 && !candidates[0].variadic && candidates[0].arity == args.count() &&
		(candidates[0].IsLibrary() || !c.receiver.Erasure().isOpen()) {
		c.method = candidates[0]
		return true
	}
	var options []option
	for r := roundStrict; r <= roundSpread && !slices.ContainsFunc(options, option.isCertain); r++ {
		for _, m := range candidates {
			if !b.canAccess(m) || slices.ContainsFunc(options, func(o option) bool { return o.method == m }) {
				continue
			}
			if f := b.applies(c.receiver, m, args, r); f != no {
				options = append(options, option{m, r == roundSpread, f})
			}
		}
	}
	if len(options) == 0 {
		return false
	}
	options = b.mostSpecific(c.receiver, options, args)
	c.method, c.spread = options[0].method, options[0].spread
	for _, overload := range options[1:] {
		c.alternatives = append(c.alternatives, overload.method)
	}
	return true
}

func (o option) isCertain() bool { return o.fit == yes }

func (b *binder) canAccess(m *Method) bool { return m.flags&ir.Private == 0 || m.file == b.file }

// parameterAt returns the declared type of what argument i is passed as.
func (m *Method) parameterAt(i int, spread bool) *Type {
	parameters := m.resolve().parameters
	switch last := len(parameters) - 1; {
	case spread && i >= last:
		return parameters[last].Element()
	case i > last:
		return nil
	}
	return parameters[i]
}

func (b *binder) applies(receiver *Type, m *Method, args arguments, r round) fit {
	count, spread := args.count(), r == roundSpread
	switch {
	case args.anyCount:
		return maybe
	case spread && (!m.variadic || count < m.arity-1), !spread && count != m.arity && !m.hasDefaultsFrom(count):
		return no
	}
	result := yes
	for i := 0; i < count && result != no; i++ {
		parameter := m.parameterAt(i, spread)
		if m.flags&ir.Constructor == 0 || receiver.Args != nil {
			parameter = receiver.Member(m.Class, parameter)
		}
		if args.nodes == nil {
			result = min(result, b.w.converts(args.types[i], parameter, r != roundStrict))
		} else {
			result = min(result, b.accepts(parameter, args.nodes[i], r != roundStrict))
		}
	}
	// An unknown argument is far more often an element than the array itself.
	if result == maybe && m.variadic && !spread && len(args.nodes) > 0 && b.shallowType(args.nodes[count-1]).dims() == 0 &&
		b.shallowType(args.nodes[count-1]) != b.w.builtin.null {
		return no
	}
	return result
}

func (b *binder) accepts(parameter *Type, n ir.ID, boxing bool) fit {
	kind := b.Kind(n)
	if kind != ir.Lambda && kind != ir.MethodRef {
		return b.convertsWithArguments(b.shallowType(n), parameter, boxing)
	}
	class := parameter.Erasure()
	function := class.functionalMethod()
	switch {
	case parameter == nil:
		return maybe
	case function == nil:
		return min(maybe, fitIf(class != nil && class.primitive == 0 && class.IsLibrary() && (class.file == nil || class.flags&ir.Interface != 0)))
	case kind == ir.MethodRef:
		return b.acceptsReference(function, n)
	}
	return fitIf(b.position(b.Last(n)) == function.arity && b.hasShapeOf(n, function))
}

// convertsWithArguments also rules out List<A> for List<B>, which erasure alone lets through.
func (b *binder) convertsWithArguments(from, to *Type, boxing bool) fit {
	result := b.w.converts(from, to, boxing)
	if result != yes || to == nil || to.Args == nil {
		return result
	}
	given := from.AsClass(to.Class)
	for i, wanted := range to.Args {
		if !b.w.related(given.Arg(i), wanted) {
			return no
		}
	}
	return yes
}

// related reports whether two type arguments can be the same. Either may be a wildcard's bound.
func (w *World) related(a, b *Type) bool {
	return a == nil || b == nil || a.isOpaque() || a == w.builtin.null || a.Var != nil || b.Var != nil ||
		w.isSubtype(a, b) != no || w.isSubtype(b, a) != no
}

// hasShapeOf reports whether a lambda's body suits a method that does or does not return a value.
func (b *binder) hasShapeOf(lambda ir.ID, function *Method) bool {
	body, void := b.Last(lambda), function.Result().primitive() == primVoid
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
func (b *binder) isPlainlyVoid(lambda, call ir.ID) bool {
	return call == lambda+1 && b.callee(call).method.Result().primitive() == primVoid
}

func (b *binder) acceptsReference(function *Method, n ir.ID) fit {
	left := b.meaning(n + 1)
	candidates := left.typ.Erasure().MethodsNamed(b.Text(n))
	if len(candidates) == 0 {
		return maybe
	}
	return fitIf(slices.ContainsFunc(candidates, func(m *Method) bool {
		arity := m.arity
		if left.role == roleType && m.flags&ir.Static == 0 {
			arity++
		}
		return (m.variadic || arity == function.arity) && (m.Result().primitive() != primVoid || function.Result().primitive() == primVoid)
	}))
}

// mostSpecific drops each option that a more specific one surely beats, and puts the likeliest first.
func (b *binder) mostSpecific(receiver *Type, options []option, args arguments) []option {
	beats := func(x, y option) bool {
		return x.method != y.method && b.moreSpecific(receiver, x, y, args) && !b.moreSpecific(receiver, y, x, args)
	}
	kept := slices.DeleteFunc(slices.Clone(options), func(o option) bool {
		return slices.ContainsFunc(options, func(better option) bool {
			return (better.fit == yes || o.fit == maybe && b.sameWhereUnsure(receiver, better, o, args)) && beats(better, o)
		})
	})
	if len(kept) == 0 {
		return options
	}
	for i := range kept {
		// Against one that surely fits, a closer overload is the likelier only for an argument of no known type.
		if kept[i].fit == kept[0].fit && beats(kept[i], kept[0]) || kept[i].fit != kept[0].fit && kept[i].isCertain() != b.anyUnknown(args) {
			kept[0], kept[i] = kept[i], kept[0]
		}
	}
	return kept
}

func (b *binder) anyUnknown(args arguments) bool {
	return slices.ContainsFunc(args.nodes, func(n ir.ID) bool {
		t := b.shallowType(n)
		return !b.isFunction(n) && (t == nil || t.isOpaque())
	})
}

// sameWhereUnsure reports whether x fits whenever y does: they agree on every argument in doubt.
func (b *binder) sameWhereUnsure(receiver *Type, x, y option, args arguments) bool {
	for i, n := range args.nodes {
		p, q := x.method.parameterAt(i, x.spread), y.method.parameterAt(i, y.spread)
		if !b.w.sameErasure(p, q) && b.accepts(receiver.Member(x.method.Class, p), n, true) != yes {
			return false
		}
	}
	return args.nodes != nil
}

func (b *binder) moreSpecific(receiver *Type, x, y option, args arguments) bool {
	if x.spread != y.spread || args.anyCount {
		return y.spread
	}
	for i := range max(args.count(), x.method.arity, y.method.arity) {
		p := receiver.Member(x.method.Class, x.method.parameterAt(i, x.spread))
		q := receiver.Member(y.method.Class, y.method.parameterAt(i, y.spread))
		if p == nil {
			p = b.w.builtin.object
		}
		// A parameter of the argument's very class is below any other that the argument fits.
		exact := i < len(args.nodes) && p.primitive() == 0 && b.shallowType(args.nodes[i]) != nil && b.w.sameErasure(p, b.shallowType(args.nodes[i]))
		if !exact && b.w.converts(p, q, false) != yes && !returnsMore(p, q) {
			return false
		}
	}
	return true
}

// returnsMore is the rule that prefers Callable to Runnable for a lambda that suits both.
func returnsMore(p, q *Type) bool {
	f, g := p.Erasure().functionalMethod(), q.Erasure().functionalMethod()
	return f != nil && g != nil && f.Result().primitive() != primVoid && g.Result().primitive() == primVoid
}

package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// An argument is an expression of a Kotlin call, or only the type that a reference will be given.
type argument struct {
	node ir.ID
	typ  *symbols.Type
	name string
	// spread marks "*array", and trailing a lambda after the parentheses.
	spread, trailing bool
}

func (b *Binder) kotlinArguments(call ir.ID) []argument {
	nodes := b.Args(call)
	args := make([]argument, len(nodes))
	for i, n := range nodes {
		args[i] = argument{node: n, trailing: b.Kind(n) == ir.Lambda && b.Nodes[n].Op == ir.Trailing}
	}
	for label := range b.Each(call, ir.ArgName) {
		if node := &b.Nodes[label]; node.Op == ir.Spread {
			args[node.Ref].spread = true
		} else {
			args[node.Ref].name = b.Text(label)
		}
	}
	return args
}

// A match is a candidate with the parameter that each argument goes to.
type match struct {
	method              *symbols.Method
	dispatch, extension object
	// positions and parameters have an item for each argument. An element of a variadic parameter has the
	// element's type.
	positions  []int
	parameters []*symbols.Type
	defaults   int
	// gathers says that arguments are gathered into an array, and unsure that the receiver only may fit.
	Gathers, Unsure bool
	fit             symbols.Fit
}

// declared returns a type from the method's signature as it reads on the receiver.
func (m *match) declared(t *symbols.Type) *symbols.Type {
	if m.dispatch.typ == nil || m.method.Has(ir.Constructor|ir.Static) && m.dispatch.typ.Args == nil {
		return t
	}
	return m.dispatch.typ.Member(m.method.Class, t)
}

// pair gives each argument its parameter, and reports whether that leaves none of either over.
func (s *search) pair(m *match) bool {
	if s.anyArguments {
		return true
	}
	method, first := m.method, 0
	if m.extension.exists() {
		first = 1
	}
	next, variadic := first, method.VariadicAt()
	if len(s.args) > method.Arity()-first && variadic < 0 {
		return false
	}
	m.positions, m.parameters, m.Gathers = make([]int, len(s.args)), make([]*symbols.Type, len(s.args)), variadic >= 0
	for i, arg := range s.args {
		at := next
		switch {
		case arg.name != "":
			at = slices.IndexFunc(method.ParameterNodes(), func(n ir.ID) bool {
				return method.Source().Tree().Text(n) == arg.name
			})
		case arg.trailing:
			at = method.Arity() - 1
		}
		if at < first || at >= method.Arity() || at != variadic && slices.Contains(m.positions[:i], at) {
			return false
		}
		m.positions[i], m.parameters[i] = at, m.declared(method.ParameterTypes()[at])
		if next = at; at != variadic {
			next++
		} else if arg.spread || arg.name != "" {
			m.Gathers = false
		} else {
			m.parameters[i] = m.parameters[i].Element()
		}
	}
	for at := first; at < method.Arity(); at++ {
		if at != variadic && !slices.Contains(m.positions, at) {
			if m.defaults++; !method.HasDefault(at) {
				return false
			}
		}
	}
	return true
}

func (s *search) argumentsFit(m *match) symbols.Fit {
	result := symbols.Yes
	for i := 0; i < len(m.parameters) && result != symbols.No; i++ {
		result = min(result, s.argumentFit(s.args[i], m.parameters[i]))
	}
	if s.anyArguments || s.lenient {
		return symbols.Maybe
	}
	return result
}

func (s *search) argumentFit(arg argument, parameter *symbols.Type) symbols.Fit {
	b, class := s.b, parameter.Erasure()
	if parameter == nil || class == b.w.Builtin.Object.Class {
		return symbols.Yes
	}
	if b.isFunction(arg.node) {
		return b.functionFit(arg.node, parameter)
	}
	given, wanted := s.argumentType(arg), b.w.Boxed(parameter)
	switch {
	case b.isIntegerLiteral(arg.node) && wanted.Erasure().Named("java.lang.Long", "java.lang.Short", "java.lang.Byte"):
		return symbols.Yes
	case given.Erasure().IsFunction() && class.Has(ir.Interface) && !class.IsFunction():
		return min(symbols.Maybe, symbols.FitIf(class.FunctionalMethod() != nil))
	case given.Erasure().IsFunction() && class.IsFunction():
		return symbols.FitIf(len(given.Args) == len(wanted.Args))
	}
	result := b.convertsWithArguments(given, wanted, true)
	if declared := b.objectDeclared(arg.node); declared != nil {
		result = max(result, b.convertsWithArguments(declared, wanted, true))
	}
	return result
}

func (b *Binder) objectDeclared(n ir.ID) *symbols.Type {
	if n == 0 {
		return nil
	}
	return b.objectAt(n).declared
}

func (s *search) argumentType(arg argument) *symbols.Type {
	if arg.node == 0 {
		return s.b.w.ValueType(arg.typ)
	}
	return s.b.w.ValueType(s.b.TypeOf(arg.node))
}

// isIntegerLiteral recognises a number that takes the integer type which its place asks for.
func (b *Binder) isIntegerLiteral(n ir.ID) bool {
	if b.Kind(n) == ir.Unary || b.Kind(n) == ir.Binary {
		return b.isIntegerLiteral(n+1) && b.isIntegerLiteral(b.Last(n))
	}
	return b.Kind(n) == ir.Literal && b.Nodes[n].Op == ir.LiteralInt
}

// functionFit judges a lambda by the number of its parameters alone, since its body depends on the choice.
func (b *Binder) functionFit(n ir.ID, parameter *symbols.Type) symbols.Fit {
	class := parameter.Erasure()
	function := class.FunctionalMethod()
	switch {
	case function == nil:
		return min(symbols.Maybe, symbols.FitIf(class != nil && class.Raw().Primitive() == 0 && class.Source() == nil))
	case b.Kind(n) == ir.MethodRef:
		return symbols.Yes
	}
	wanted, written := function.Arity(), 0
	if takesReceiver(class, function) {
		wanted--
	}
	for variable := range b.Each(n, ir.Var) {
		switch b.Nodes[variable].Op {
		case ir.It:
			return symbols.FitIf(wanted <= 1)
		case ir.Receiver:
		default:
			written++
		}
	}
	return symbols.FitIf(written == wanted)
}

func takesReceiver(class *symbols.Class, function *symbols.Method) bool {
	return class.IsReceiverFunction() || function.Has(ir.Extension)
}

// mostSpecific drops each match that another surely beats, and puts the likeliest first.
func (s *search) mostSpecific(matches []match) []match {
	if len(matches) == 1 {
		return matches
	}
	kept := slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		return slices.ContainsFunc(matches, func(other match) bool { return s.beats(&other, &m) })
	})
	if len(kept) == 0 {
		return matches
	}
	slices.SortStableFunc(kept, func(x, y match) int { return int(y.fit) - int(x.fit) })
	return kept
}

func (s *search) beats(x, y *match) bool {
	if x.method == y.method {
		return false
	}
	forwards, backwards := s.isAsSpecific(x, y), s.isAsSpecific(y, x)
	switch {
	case forwards && !backwards:
		return x.fit == symbols.Yes
	case !forwards:
		// Two that both surely fit would not compile, unless one were more specific.
		return x.fit == symbols.Yes && y.fit == symbols.Maybe && !backwards
	case x.Gathers != y.Gathers:
		return y.Gathers
	case x.defaults != y.defaults:
		return x.defaults < y.defaults
	}
	return len(x.method.TypeVariables()) == 0 && len(y.method.TypeVariables()) > 0
}

func (s *search) isAsSpecific(x, y *match) bool {
	if x.extension.exists() && !s.isBelow(x.method.ParameterAt(0, false), y.method.ParameterAt(0, false)) {
		return false
	}
	for i := range x.parameters {
		if !s.isBelow(x.parameters[i], y.parameters[i]) {
			return false
		}
	}
	return !s.anyArguments || x.method.Arity() == y.method.Arity()
}

func (s *search) isBelow(p, q *symbols.Type) bool {
	w := s.b.w
	switch {
	case q == nil:
		return true
	case p == nil:
		p = w.Builtin.Object
	case w.Unboxed(p) == symbols.Int && w.Unboxed(q) != 0: // the choice for a literal
		return true
	case p.Erasure().IsFunction() && q.Erasure().Has(ir.Interface) && !q.Erasure().IsFunction():
		return true
	case p.Class == q.Class && p.Arg(0).IsVariable() && q.Arg(0) != nil && !q.Arg(0).IsVariable():
		return false
	}
	return s.b.convertsWithArguments(w.Boxed(p), w.Boxed(q), true) == symbols.Yes
}

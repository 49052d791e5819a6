package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// An ImpliedCall is one that Kotlin makes for an operator, a loop or a delegate, and that has no node of its own.
type ImpliedCall struct {
	Method *symbols.Method
	// Receiver is the type whose subtypes may override the method, or nil if none of the project's can.
	Receiver       *symbols.Type
	IsOneOfSeveral bool
}

// implied returns the calls that the search finds on an object, unless they stay within a library.
func (s *search) implied(o object) (calls []ImpliedCall) {
	if !s.on(o) {
		return nil
	}
	for _, m := range s.found {
		call := ImpliedCall{Method: m.method, IsOneOfSeveral: len(s.found) > 1}
		if !m.method.Has(ir.Static) && m.dispatch.typ.Erasure() != nil &&
			(s.dispatchesInLibrary || !m.dispatch.typ.Erasure().IsLibrary()) {
			call.Receiver = m.dispatch.typ
		}
		if call.Receiver != nil || !m.method.IsLibrary() {
			calls = append(calls, call)
		}
	}
	return calls
}

// result returns the type that the function found gives, or nil.
func (s *search) result() *symbols.Type {
	if s.found == nil {
		return nil
	}
	return s.b.w.ValueType(s.found[0].declared(s.found[0].method.Result()))
}

// ImpliedCalls returns those of the loop, comparison, label of a when, or assignment at n.
func (b *Binder) ImpliedCalls(n ir.ID) []ImpliedCall {
	switch b.Kind(n) {
	case ir.ForEach:
		calls, _ := b.iteration(n)
		return calls
	case ir.Binary:
		if b.Text(n) != "==" && b.Text(n) != "!=" || b.Nodes[n].Op == ir.SameObject {
			return nil
		}
		return b.equality(n+1, b.Last(n))
	case ir.Label:
		if b.Text(n) != "" { // "is" or "in"
			return nil
		}
		when := b.Nodes[b.Nodes[n].Parent].Parent
		return b.equality(when+1, n+1)
	}
	if k := b.meaning(n).kotlin; k != nil {
		return k.operator
	}
	return nil
}

// equality returns the call that comparing two values makes. It is always that of equals(Any?), never an overload.
func (b *Binder) equality(left, right ir.ID) []ImpliedCall {
	if b.Kind(right) == ir.Literal && b.Nodes[right].Op == ir.LiteralNull {
		return nil
	}
	receiver := b.objectAt(left).typ
	if b.Kind(left) == ir.Var {
		receiver = b.w.ValueType(b.variableType(left))
	}
	if receiver.Erasure() == nil || receiver.Erasure().IsLibrary() {
		return nil
	}
	anything := b.w.Builtin.Object.Class // an interface does not inherit from it
	for _, m := range slices.Concat(receiver.Erasure().MethodsNamed("equals"), anything.MethodsNamed("equals")) {
		if m.Arity() == 1 && !m.Has(ir.Static|ir.Extension) && m.ParameterTypes()[0].Erasure() == anything {
			return []ImpliedCall{{Method: m, Receiver: receiver}}
		}
	}
	return nil
}

// iteration returns the calls of the for loop at n, and the type that its iterator gives.
func (b *Binder) iteration(n ir.ID) (calls []ImpliedCall, element *symbols.Type) {
	iterable := b.objectAt(n + 1)
	if iterable.typ.Erasure() == nil || iterable.typ.Erasure().IsLibrary() && iterable.typ.Is("java.lang.Iterable") {
		return nil, nil
	}
	s := &search{b: b, node: n + 1, name: "iterator"}
	if calls = s.implied(iterable); calls == nil {
		return nil, nil
	}
	iterator := object{typ: s.result()}
	for _, name := range [...]string{"hasNext", "next"} {
		s = &search{b: b, node: n + 1, name: name}
		calls = append(calls, s.implied(iterator)...)
	}
	if element = s.result(); element.IsGeneric() { // an extension's own type parameter is not inferred
		return calls, nil
	}
	return calls, element
}

type delegateKey struct {
	file *symbols.File
	node ir.ID
	name string
}

// ProviderCalls returns the provideDelegate that the declaration of a delegated property or local calls, if any.
func (b *Binder) ProviderCalls(declaration ir.ID) []ImpliedCall {
	value := b.Value(declaration)
	if value == 0 {
		return nil
	}
	calls, _ := b.provide(value)
	return calls
}

// provide returns the delegate that the expression after "by" leads to, and the calls on the way.
func (b *Binder) provide(value ir.ID) (calls []ImpliedCall, delegate object) {
	if delegate = b.objectAt(value); delegate.typ.Erasure() == nil {
		return nil, delegate
	}
	provider := &search{b: b, node: value, name: "provideDelegate", anyArguments: true}
	provider.dispatchesInLibrary = b.isOwnCall(value)
	if calls = provider.implied(delegate); calls != nil {
		delegate = object{typ: provider.result()}
	}
	return calls, delegate
}

// isOwnCall reports whether n calls the project's function, which may give its own class as a library's interface.
func (b *Binder) isOwnCall(n ir.ID) bool {
	return b.Kind(n) == ir.Call && !b.Callee(n).Method.IsLibrary()
}

// DelegateCalls returns what a use of a delegated property or local calls, as the place of its declaration sees it.
func DelegateCalls(f *symbols.File, declaration ir.ID, reads, writes bool) (calls []ImpliedCall) {
	find := func(name string) []ImpliedCall {
		return symbols.Memo(f.World(), delegateKey{f, declaration, name}, func() []ImpliedCall {
			value := f.Code(declaration).Value(declaration)
			if value == 0 {
				return nil
			}
			return At(f, value).delegateCalls(value, name)
		})
	}
	if reads {
		calls = find("getValue")
	}
	if writes {
		calls = slices.Concat(calls, find("setValue"))
	}
	return calls
}

func (b *Binder) delegateCalls(value ir.ID, name string) []ImpliedCall {
	provided, delegate := b.provide(value)
	if delegate.typ.Erasure() == nil {
		return nil
	}
	isOwn := provided != nil || b.isOwnCall(value)
	return (&search{b: b, node: value, name: name, anyArguments: true, dispatchesInLibrary: isOwn}).implied(delegate)
}

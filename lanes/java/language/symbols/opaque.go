package symbols

import "slices"

// An opaque type is what a library returns when no stub says what. Its arguments are the
// project's types that went into the call, nil for an unknown one: a library cannot name the
// project's classes, so those are the only ones that can come out.
const opaqueName = "?"

// IsOpaque reports whether t came from a library that has no stub for it.
func (t *Type) IsOpaque() bool { return t != nil && t.Class != nil && t.Class.Name == opaqueName }

// Carried returns the project's types that a value from a library with no stub may be of; nil for any other type.
func (t *Type) Carried() []*Type {
	if !t.IsOpaque() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Args), func(carried *Type) bool { return carried == nil })
}

// OpaqueCarrying returns the opaque type into which the given types went.
func (w *World) OpaqueCarrying(carried []*Type) *Type {
	if carried == nil {
		return w.Builtin.Opaque
	}
	return &Type{Class: w.Builtin.Opaque.Class, Args: carried}
}

// CarriedBy returns the project's types that a library's method can get from its receiver.
func CarriedBy(receiver *Type) (carried []*Type) {
	if class := receiver.Erasure(); !class.IsLibrary() {
		for _, ancestor := range class.Ancestors() {
			if ancestor.Class.IsLibrary() {
				carried = Carry(carried, receiver.AsClass(ancestor.Class))
			}
		}
	} else if receiver != nil {
		carried = Carry(carried, receiver)
	}
	return carried
}

// Carry adds the project's classes that t mentions. Past a bound it adds nil, for "any".
func Carry(carried []*Type, t *Type) []*Type {
	const maxCarried = 8
	own := t
	if t != nil && len(carried) < maxCarried {
		for _, arg := range t.Args {
			if arg != nil || t.IsOpaque() {
				carried = Carry(carried, arg)
			}
		}
		class := t.withDims(0).Erasure()
		if class.IsLibrary() {
			return carried
		}
		own = &class.plain
	} else if t != nil {
		own = nil
	}
	if slices.Contains(carried, own) {
		return carried
	}
	return append(carried, own)
}

// MayHave reports whether a value of the opaque type t can be a project's object with that method.
func (t *Type) MayHave(method string) bool {
	isWritten := func(m *Method) bool { return !m.IsLibrary() && !m.implied }
	return slices.ContainsFunc(t.Args, func(carried *Type) bool {
		return carried == nil || slices.ContainsFunc(carried.Class.MethodsNamed(method), isWritten)
	})
}

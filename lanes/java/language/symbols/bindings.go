package symbols

import "slices"

// Bindings hold what is inferred for the type variables of one call.
type Bindings struct {
	variables []*TypeVar
	values    []*Type
}

// NewBindings returns bindings in which each of the variables is open.
func NewBindings(variables []*TypeVar) Bindings {
	return Bindings{variables, make([]*Type, len(variables))}
}

// ClassBindings returns open bindings for the type variables of a class.
func ClassBindings(c *Class) Bindings {
	var variables []*TypeVar
	for _, arg := range c.Type().Args {
		variables = append(variables, arg.Var)
	}
	return NewBindings(variables)
}

// Len returns the number of variables.
func (s Bindings) Len() int { return len(s.variables) }

// At returns the value of the variable at a position, or nil.
func (s Bindings) At(position int) *Type {
	if position < 0 || position >= len(s.values) {
		return nil
	}
	return s.values[position]
}

// Set gives the variable at a position its value, if there is such a variable.
func (s Bindings) Set(position int, value *Type) {
	if position < len(s.values) {
		s.values[position] = value
	}
}

// Below returns c's type with the arguments that make it a subtype of t.
func (c *Class) Below(t *Type) *Type {
	s := ClassBindings(c)
	s.Unify(c.w, c.Type(), t, false)
	return s.Apply(c.Type())
}

// IsOpen reports whether v is one of the variables, and has no value yet.
func (s Bindings) IsOpen(v *TypeVar) bool {
	i := slices.Index(s.variables, v)
	return i >= 0 && s.values[i] == nil
}

// Apply replaces the variables in t by their values, and open ones by their bounds.
func (s Bindings) Apply(t *Type) *Type {
	if len(s.variables) == 0 {
		return t
	}
	return t.Replace(func(v *TypeVar) *Type {
		switch i := slices.Index(s.variables, v); {
		case i < 0:
			return &v.plain
		case s.values[i] == nil:
			return v.fallback()
		default:
			return s.values[i]
		}
	})
}

// Unify learns from a value of type given going where declared is written. With widen, a
// variable that has a value takes the common type; without, the first value stands.
func (s Bindings) Unify(w *World, declared, given *Type, widen bool) {
	if declared == nil || given == nil || given == w.Builtin.Null ||
		given.Dims < declared.Dims || given.Primitive() == Void {
		return
	}
	if declared.Var != nil {
		if i := slices.Index(s.variables, declared.Var); i >= 0 && (widen || s.values[i] == nil) {
			s.values[i] = w.CommonType(s.values[i], w.Boxed(given.withDims(given.Dims-declared.Dims)))
		}
		return
	}
	if !declared.IsGeneric() {
		return
	}
	if given.IsOpaque() {
		for _, arg := range declared.Args {
			s.Unify(w, arg, given, false)
		}
		return
	}
	declared, given = declared.withDims(0), given.withDims(0)
	if view := given.AsClass(declared.Class); view != nil {
		given = view
	} else if given.Class != nil {
		declared = declared.AsClass(given.Class)
	}
	for i, arg := range given.Args {
		s.Unify(w, declared.Arg(i), arg, false)
	}
}

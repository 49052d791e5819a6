package symbols

import "github.com/cascade-graph/cascade/lanes/java/language/ir"

// Descriptor returns what a lambda of type t takes, and the method that it implements.
func (w *World) Descriptor(t *Type) (parameters []*Type, function *Method) {
	if function = t.Erasure().FunctionalMethod(); function == nil {
		return nil, nil
	}
	for _, parameter := range function.ParameterTypes() {
		parameters = append(parameters, t.Member(function.Class, parameter))
	}
	return parameters, function
}

// FunctionalMethod returns the method that a lambda of this interface implements.
func (c *Class) FunctionalMethod() (function *Method) {
	if c == nil || !c.Has(ir.Interface) {
		return nil
	}
	for _, t := range c.Ancestors() {
		for _, m := range t.Class.Methods() {
			switch {
			case m.flags&ir.Abstract == 0 || m.Name == "equals" || m.Name == "toString" || c.Implementation(m) != m:
			case c.IsLibrary():
				return m
			case function != nil && function.Name != m.Name && !m.IsLibrary():
				return nil
			case function == nil:
				function = m
			}
		}
	}
	return function
}

// ResultOfFunction returns what a function of type t gives, or nil if t is no function.
func ResultOfFunction(t *Type) *Type {
	if function := t.Erasure().FunctionalMethod(); function != nil {
		return t.Member(function.Class, function.Result())
	}
	return nil
}

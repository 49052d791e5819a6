package symbols

import "github.com/cascade-graph/cascade/lanes/java/language/ir"

// MethodsNamed returns the methods of that name that c declares or inherits, without
// those that it overrides.
func (c *Class) MethodsNamed(name string) []*Method {
	if c == nil || c.file == nil {
		return nil
	}
	c.Touch()
	if known := c.visible[name]; known != nil {
		c.w.Use(&known.Record)
		return known.methods
	}
	answer := &namedMethods{}
	defer c.w.Leave(c.w.Enter(&answer.Record))
	var found []*Method
	for _, t := range c.Ancestors() {
		for _, m := range t.Class.OwnMethodsNamed(name) {
			if m.flags&ir.Constructor == 0 && (t.Class == c || m.isInherited()) {
				found = c.admit(found, m)
			}
		}
	}
	if len(found) == 0 {
		found = c.impliedOnDemand(name)
	}
	if c.visible == nil {
		c.visible = map[string]*namedMethods{}
	}
	answer.methods, c.visible[name] = found, answer
	return found
}

func (m *Method) isInherited() bool {
	return m.flags&ir.Private == 0 && (m.flags&ir.Static == 0 || m.Class.flags&ir.Interface == 0)
}

// admit adds m unless a method already found overrides it.
func (c *Class) admit(found []*Method, m *Method) []*Method {
	for i, other := range found {
		if other.Class == m.Class || !c.SameSignature(other, m) {
			continue
		}
		if other.Class.flags&ir.Interface != 0 && m.Class.Extends(other.Class) {
			found[i] = m
		}
		return found
	}
	return append(found, m)
}

// SameSignature reports whether two methods take the same parameters as members of c.
func (c *Class) SameSignature(a, b *Method) bool {
	if a.arity != b.arity {
		return false
	}
	viewA, viewB := c.Type().AsClass(a.Class), c.Type().AsClass(b.Class)
	for i := range a.arity {
		x, y := a.ParameterTypes()[i], b.ParameterTypes()[i]
		if a.Class.IsKotlin() || b.Class.IsKotlin() { // Int is both int and Integer
			x, y = c.w.Boxed(x), c.w.Boxed(y)
		}
		if !c.w.SameErasure(x, y) && !c.w.SameErasure(viewA.apply(x), viewB.apply(y)) {
			return false
		}
	}
	return true
}

// AllMethods returns every method that c declares or inherits, without the overridden ones.
func (c *Class) AllMethods() []*Method {
	var all []*Method
	seen := map[string]bool{}
	for _, t := range c.Ancestors() {
		for _, m := range t.Class.Methods() {
			if !seen[m.Name] {
				all, seen[m.Name] = append(all, c.MethodsNamed(m.Name)...), true
			}
		}
	}
	return all
}

// Implementation returns the method that runs when m is called on an instance of c.
// It is abstract, or a library's, if the project has no body for it.
func (c *Class) Implementation(m *Method) *Method {
	for _, candidate := range c.MethodsNamed(m.Name) {
		if candidate == m || (candidate.Class != m.Class && c.SameSignature(candidate, m)) {
			return candidate
		}
	}
	return m
}

// Overridden returns the methods of its class's supertypes that m overrides, nearest first.
func (m *Method) Overridden() []*Method {
	if m == nil || m.Has(ir.Static|ir.Private|ir.Constructor) {
		return nil
	}
	var found []*Method
	for _, t := range m.Class.Ancestors()[1:] {
		for _, other := range t.Class.OwnMethodsNamed(m.Name) {
			if other.isInherited() && m.Class.SameSignature(m, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

// IsMarkedOverride reports whether the source says that m overrides something, which may be out of sight.
func (m *Method) IsMarkedOverride() bool {
	return m.Has(ir.Override) || m.Annotations().Get("java.lang.Override") != nil
}

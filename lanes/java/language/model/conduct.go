package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A Conduct is what a method does that has no code in the source.
type Conduct uint8

// The conducts. Property names the field of an accessor or a builder's setter.
const (
	Written         Conduct = iota // the source or a library has the method
	Gets                           // returns its field
	Sets                           // sets its field, and returns the receiver
	Withs                          // returns a copy of the receiver with another value in its field
	Creates                        // a constructor or factory that fills Takes
	StartsBuilder                  // builder()
	CopiesToBuilder                // toBuilder()
	EndsBuilder                    // build()
	FindsConstant                  // an enum's values() and valueOf()
)

// Conduct says what m does if Lombok or the language supplies it.
func (m *Method) Conduct() Conduct {
	switch {
	case !m.IsImplied():
		return Written
	case m.finishes != nil:
		return EndsBuilder
	case m.fluent:
		return Sets
	case m.accessor && m.arity == 0:
		return Gets
	case m.accessor:
		return Withs
	case m.Class.flags&ir.Enum != 0 && m.flags&ir.Constructor == 0:
		return FindsConstant
	case m.flags&ir.Constructor != 0 || m.result.Erasure() == m.Class:
		return Creates
	case m.Name == "toBuilder":
		return CopiesToBuilder
	}
	return StartsBuilder
}

// Takes returns the fields that the parameters of an implied constructor or factory fill.
func (m *Method) Takes() []*Field { return m.takes }

// Arity returns the number of m's parameters.
func (m *Method) Arity() int { return m.arity }

// BuilderField returns the field under which the builder that m ends keeps a parameter of Runs, or nil.
func (m *Method) BuilderField(position int) *Field {
	b := m.finishes
	if b.on == b.owner.node {
		return b.owner.members().settable()[position]
	}
	field, _ := b.slot(m.Runs().Parameters()[position].Name)
	return field
}

// Built returns the class that a Lombok builder of class c makes, or nil if c is no such builder.
func (c *Class) Built() *Class {
	if b := c.members().builder; b != nil {
		return b.built().Erasure()
	}
	return nil
}

// SubtypeFiles counts the files that name c as a supertype. Unlike Subtypes, it does not depend on what is in them.
func (c *Class) SubtypeFiles() int { return len(c.w.published(index.Supertype.With(c.Name))) }

// FunctionalMethod returns the method that a lambda of this interface implements, or nil.
func (c *Class) FunctionalMethod() *Method { return c.functionalMethod() }

// ReturnsReceiver reports whether a stub or Lombok says that the call gives back the object that it is made on.
func (c Call) ReturnsReceiver() bool { return c.returnsReceiver() }

// Spreads reports whether the last arguments are gathered into the array of a variadic parameter.
func (c Call) Spreads() bool { return c.callee().spread }

// IsUnbound reports whether a method reference takes its receiver as its first argument.
func (c Call) IsUnbound() bool {
	callee := c.callee()
	return callee.unbound || callee.method == nil && !callee.static && !c.Receiver().Exists()
}

// IsVirtual reports whether the receiver's class decides what the call runs.
func (c Call) IsVirtual() bool { return c.isVirtual() }

// IsNull reports whether e is the literal null.
func (e Expr) IsNull() bool {
	return e.Kind() == ir.Literal && e.tree().Nodes[e.node].Op == ir.LiteralNull
}

// IsSized reports whether e makes an array by its size, and so has no elements among its children.
func (e Expr) IsSized() bool { return e.Kind() == ir.Array && e.tree().Nodes[e.node].Op == ir.Sized }

// IsOwnThis reports whether a This or Super is the frame's own object, and not that of a class around it.
func (e Expr) IsOwnThis() bool { return e.Frame.Class.Outer() == nil || e.self() == e.Frame.Class }

// Declaration returns the method, field or initializer whose code f is.
func (f *Frame) Declaration() Expr {
	f.file.code(f.node)
	return Expr{f, f.node}
}

// Captured returns the variables of the code around it that a class inside code uses.
func (e Expr) Captured() (variables []Expr) {
	nodes := e.tree().Nodes
	for _, node := range nodes[e.node:nodes[e.node].End] {
		if node.Kind == ir.Local && node.Ref < e.node {
			if variable := e.Frame.locate(node.Ref); !slices.Contains(variables, variable) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// Written returns the values of the elements that the annotation spells out.
func (a *Annotation) Written() (values []Value) {
	for pair := range a.file.ir.Children(a.node) {
		values = append(values, a.Value(a.file.ir.Text(pair)))
	}
	return values
}

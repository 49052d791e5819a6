package model

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
)

// UsesAnnotation reports whether any declaration of the project carries an annotation of that simple name.
func (w *World) UsesAnnotation(name string) bool {
	return len(w.published(index.Annotation.With(name))) > 0
}

// Gets returns the field that m returns and does nothing else with, or nil.
func (m *Method) Gets() *Field {
	if m == nil || m.arity > 0 {
		return nil
	}
	frame := m.Frame()
	if frame == nil {
		return m.Property()
	}
	if results := frame.Results(); len(results) == 1 {
		return results[0].Field()
	}
	return nil
}

// Owner returns the object whose field e names; of kind This where that is implied.
func (e Expr) Owner() Expr {
	if e.Field() == nil {
		return Expr{}
	}
	return e.owner()
}

// IsUnder reports whether a library class's qualified name starts with prefix, or may under a wildcard import.
func (c *Class) IsUnder(prefix string) bool {
	return strings.HasPrefix(c.Qualified, prefix) ||
		slices.ContainsFunc(c.packages, func(pkg string) bool { return strings.HasPrefix(pkg+"."+c.Qualified, prefix) })
}

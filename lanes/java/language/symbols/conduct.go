package symbols

import "github.com/cascade-graph/cascade/lanes/java/language/ir"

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

package symbols

import "github.com/cascade-graph/cascade/lanes/java/language/ir"

// A Value is the result of folding an expression. Its zero value is absent.
type Value struct {
	Kind ValueKind
	// Text spells a String, Number or Bool, and is the simple name of a Symbol.
	Text string
	// Type is that of a ClassValue, or the class that a Symbol belongs to if that is known.
	Type       *Type
	Annotation *Annotation
	List       []Value
}

// ValueKind says what a Value is.
type ValueKind uint8

// The kinds of value.
const (
	Absent ValueKind = iota
	// NotConstant is an expression that could not be folded.
	NotConstant
	String
	Number
	Bool
	// Symbol is an enum constant, or a library's constant whose value is not known.
	Symbol
	ClassValue
	AnnotationValue
	List
)

// Items returns the items of a List, nothing for an absent value, and otherwise v alone.
func (v Value) Items() []Value {
	if v.Kind == List || v.Kind == Absent {
		return v.List
	}
	return []Value{v}
}

// IsScalar reports whether v is a string, a number or a boolean.
func (v Value) IsScalar() bool { return v.Kind == String || v.Kind == Number || v.Kind == Bool }

// Const returns the value of a final field.
func (f *Field) Const() Value {
	if f == nil {
		return Value{}
	}
	f.Touch()
	if f.flags&ir.EnumConstant != 0 {
		return Value{Kind: Symbol, Text: f.Name, Type: &f.Class.plain}
	}
	w := f.file.w
	if f.constant == nil {
		f.constant = &Value{}
		value := Value{Kind: NotConstant}
		previous := w.Enter(&f.file.header)
		if n := f.file.ir.Value(f.node); n != 0 && (f.flags&ir.Final != 0 || f.IsLibrary()) {
			value = w.bodies.Fold(f.file, n)
		} else if f.IsLibrary() {
			value = Value{Kind: Symbol, Text: f.Name, Type: &f.Class.plain}
		}
		w.Leave(previous)
		*f.constant = value
	}
	if f.constant.Kind == Absent {
		w.Distrust()
		return Value{Kind: NotConstant}
	}
	return *f.constant
}

package model

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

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

// maxConstantBytes is twice what the compiler allows, and stops constants that double each other.
const maxConstantBytes = 1 << 17

// Items returns the items of a List, nothing for an absent value, and otherwise v alone.
func (v Value) Items() []Value {
	if v.Kind == List || v.Kind == Absent {
		return v.List
	}
	return []Value{v}
}

// IsScalar reports whether v is a string, a number or a boolean.
func (v Value) IsScalar() bool { return v.Kind == String || v.Kind == Number || v.Kind == Bool }

var notConstant = Value{Kind: NotConstant}

// Const folds literals, final fields, locals that are assigned once, and sums of those.
// It does not look at the context.
func (e Expr) Const() Value {
	if !e.Exists() {
		return Value{}
	}
	if e.node < 0 {
		return notConstant
	}
	return e.Frame.file.fold(e.node)
}

// Const returns the value of a final field.
func (f *Field) Const() Value {
	if f == nil {
		return Value{}
	}
	f.touch()
	if f.flags&ir.EnumConstant != 0 {
		return Value{Kind: Symbol, Text: f.Name, Type: &f.Class.plain}
	}
	w := f.file.w
	if f.constant == nil {
		f.constant = &Value{}
		value := notConstant
		previous := w.enter(&f.file.header)
		if n := f.file.ir.Value(f.node); n != 0 && (f.flags&ir.Final != 0 || f.IsLibrary()) {
			value = f.file.fold(n)
		} else if f.IsLibrary() {
			value = Value{Kind: Symbol, Text: f.Name, Type: &f.Class.plain}
		}
		w.leave(previous)
		*f.constant = value
	}
	if f.constant.Kind == Absent {
		w.cyclic = true
		return notConstant
	}
	return *f.constant
}

func (f *File) fold(n ir.ID) Value {
	f.w.watchStack()
	if f.ir.Kind(n) == ir.Literal && f.ir.Kind(f.ir.Parent(n)) == ir.Pair {
		return literalValue(f.ir, n)
	}
	return f.binderAt(n).fold(n)
}

func literalValue(tree *ir.File, n ir.ID) Value {
	switch tree.Nodes[n].Op {
	case ir.LiteralNull:
		return notConstant
	case ir.LiteralString, ir.LiteralChar:
		return Value{Kind: String, Text: tree.Text(n)}
	case ir.LiteralBool:
		return Value{Kind: Bool, Text: tree.Text(n)}
	}
	return Value{Kind: Number, Text: tree.Text(n)}
}

func (b *binder) fold(n ir.ID) Value {
	switch b.Kind(n) {
	case ir.Literal:
		return literalValue(b.File, n)
	case ir.Name, ir.Select:
		return b.foldName(n)
	case ir.Local:
		return b.foldLocal(b.variableOf(n))
	case ir.Binary:
		return b.foldOperation(n)
	case ir.Unary:
		if v := b.fold(n + 1); v.Kind == Number && b.Text(n) == "-" {
			return Value{Kind: Number, Text: strings.TrimPrefix("-"+v.Text, "--")}
		}
	case ir.Cast:
		return b.fold(b.Last(n))
	case ir.ClassLit:
		return Value{Kind: ClassValue, Type: b.file.resolve(n + 1)}
	case ir.Annotation:
		return Value{Kind: AnnotationValue, Annotation: b.file.annotation(n)}
	case ir.Array:
		list := Value{Kind: List}
		for item := range b.Children(n) {
			if b.Kind(item) != ir.TypeRef && b.Nodes[n].Op != ir.Sized {
				list.List = append(list.List, b.fold(item))
			}
		}
		return list
	}
	return notConstant
}

func (b *binder) foldName(n ir.ID) Value {
	m := b.meaning(n)
	if m.field != nil {
		return m.field.Const()
	}
	if m.callee != nil {
		return notConstant
	}
	if b.Kind(n) == ir.Select {
		if owner := b.meaning(n + 1); owner.role == roleType {
			return Value{Kind: Symbol, Text: b.Text(n), Type: owner.typ}
		}
	} else if owners, _ := b.file.staticOwners(b.Text(n)); len(owners) == 1 {
		return Value{Kind: Symbol, Text: b.Text(n), Type: &owners[0].plain}
	} else if len(owners) > 1 {
		return Value{Kind: Symbol, Text: b.Text(n)}
	}
	return notConstant
}

func (b *binder) foldLocal(variable ir.ID) Value {
	b = b.file.binderAt(variable)
	value, known := b.constants[variable]
	if known {
		return value
	}
	value = notConstant
	if n := b.Value(variable); n != 0 && !isParameterNode(b.File, variable) && len(b.assignments(variable)) == 0 {
		value = b.fold(n)
	}
	if b.constants == nil {
		b.constants = map[ir.ID]Value{}
	}
	b.constants[variable] = value
	return value
}

func (b *binder) foldOperation(n ir.ID) Value {
	total := b.fold(n + 1)
	var text strings.Builder
	for operand := b.Nodes[n+1].End; operand < b.Nodes[n].End; operand = b.Nodes[operand].End {
		next := b.fold(operand)
		switch {
		case !total.IsScalar() || !next.IsScalar() || text.Len()+len(total.Text)+len(next.Text) > maxConstantBytes:
			return notConstant
		case total.Kind == Number && next.Kind == Number:
			total = arithmetic(b.Text(n), total.Text, next.Text)
		case b.Text(n) == "+":
			text.WriteString(total.Text)
			text.WriteString(next.Text)
			total = Value{Kind: String}
		default:
			return notConstant
		}
	}
	total.Text += text.String()
	return total
}

func arithmetic(operator, left, right string) Value {
	a, errA := strconv.ParseInt(left, 10, 64)
	b, errB := strconv.ParseInt(right, 10, 64)
	switch {
	case errA != nil || errB != nil:
		return notConstant
	case operator == "+":
		a += b
	case operator == "-":
		a -= b
	case operator == "*":
		a *= b
	case operator == "/" && b != 0:
		a /= b
	default:
		return notConstant
	}
	return Value{Kind: Number, Text: strconv.FormatInt(a, 10)}
}

package typecheck

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// maxConstantBytes is twice what the compiler allows, and stops constants that double each other.
const maxConstantBytes = 1 << 17

var notConstant = symbols.Value{Kind: symbols.NotConstant}

// Fold returns the constant value of the expression at n.
func Fold(f *symbols.File, n ir.ID) symbols.Value {
	f.World().WatchStack()
	if f.Tree().Kind(n) == ir.Literal && f.Tree().Kind(f.Tree().Parent(n)) == ir.Pair {
		return literalValue(f.Tree(), n)
	}
	return At(f, n).fold(n)
}

func literalValue(tree *ir.File, n ir.ID) symbols.Value {
	switch tree.Nodes[n].Op {
	case ir.LiteralNull:
		return notConstant
	case ir.LiteralString, ir.LiteralChar:
		return symbols.Value{Kind: symbols.String, Text: tree.Text(n)}
	case ir.LiteralBool:
		return symbols.Value{Kind: symbols.Bool, Text: tree.Text(n)}
	}
	return symbols.Value{Kind: symbols.Number, Text: tree.Text(n)}
}

func (b *Binder) fold(n ir.ID) symbols.Value {
	switch b.Kind(n) {
	case ir.Literal:
		return literalValue(b.File, n)
	case ir.Name, ir.Select:
		return b.foldName(n)
	case ir.Local:
		return b.foldLocal(b.VariableOf(n))
	case ir.Binary:
		return b.foldOperation(n)
	case ir.Unary:
		if v := b.fold(n + 1); v.Kind == symbols.Number && b.Text(n) == "-" {
			return symbols.Value{Kind: symbols.Number, Text: strings.TrimPrefix("-"+v.Text, "--")}
		}
	case ir.Cast:
		return b.fold(b.Last(n))
	case ir.ClassLit:
		return symbols.Value{Kind: symbols.ClassValue, Type: b.file.Resolve(n + 1)}
	case ir.Annotation:
		return symbols.Value{Kind: symbols.AnnotationValue, Annotation: b.file.AnnotationAt(n)}
	case ir.Array:
		list := symbols.Value{Kind: symbols.List}
		for item := range b.Children(n) {
			if b.Kind(item) != ir.TypeRef && b.Nodes[n].Op != ir.Sized {
				list.List = append(list.List, b.fold(item))
			}
		}
		return list
	}
	return notConstant
}

func (b *Binder) foldName(n ir.ID) symbols.Value {
	m := b.meaning(n)
	if m.field != nil {
		return m.field.Const()
	}
	if m.callee != nil {
		return notConstant
	}
	if b.Kind(n) == ir.Select {
		if owner := b.meaning(n + 1); owner.role == roleType {
			return symbols.Value{Kind: symbols.Symbol, Text: b.Text(n), Type: owner.typ}
		}
	} else if owners, _ := b.file.StaticOwners(b.Text(n)); len(owners) == 1 {
		return symbols.Value{Kind: symbols.Symbol, Text: b.Text(n), Type: owners[0].Raw()}
	} else if len(owners) > 1 {
		return symbols.Value{Kind: symbols.Symbol, Text: b.Text(n)}
	}
	return notConstant
}

func (b *Binder) foldLocal(variable ir.ID) symbols.Value {
	b = At(b.file, variable)
	value, known := b.constants[variable]
	if known {
		return value
	}
	value = notConstant
	if n := b.Value(variable); n != 0 && !b.IsParameter(variable) && len(b.assignments(variable)) == 0 {
		value = b.fold(n)
	}
	if b.constants == nil {
		b.constants = map[ir.ID]symbols.Value{}
	}
	b.constants[variable] = value
	return value
}

func (b *Binder) foldOperation(n ir.ID) symbols.Value {
	total := b.fold(n + 1)
	var text strings.Builder
	for operand := b.Nodes[n+1].End; operand < b.Nodes[n].End; operand = b.Nodes[operand].End {
		next := b.fold(operand)
		switch {
		case !total.IsScalar() || !next.IsScalar() || text.Len()+len(total.Text)+len(next.Text) > maxConstantBytes:
			return notConstant
		case total.Kind == symbols.Number && next.Kind == symbols.Number:
			total = arithmetic(b.Text(n), total.Text, next.Text)
		case b.Text(n) == "+":
			text.WriteString(total.Text)
			text.WriteString(next.Text)
			total = symbols.Value{Kind: symbols.String}
		default:
			return notConstant
		}
	}
	total.Text += text.String()
	return total
}

func arithmetic(operator, left, right string) symbols.Value {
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
	return symbols.Value{Kind: symbols.Number, Text: strconv.FormatInt(a, 10)}
}

// AnnotationConstants returns the fields that the annotations on a declaration name.
func AnnotationConstants(f *symbols.File, declaration ir.ID) (fields []*symbols.Field) {
	tree := f.Summary()
	for a := range tree.Each(declaration, ir.Annotation) {
		for n := a; n < tree.Nodes[a].End; n++ {
			if kind := tree.Kind(n); kind == ir.Name || kind == ir.Select {
				if field := At(f, n).FieldAt(n); field != nil {
					fields = append(fields, field)
				}
			}
		}
	}
	return fields
}

package typecheck

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// name resolves an identifier that is no local: to a field, else a class, else a package.
func (b *Binder) name(n ir.ID, m *meaning) *symbols.Type {
	name := b.Text(n)
	if b.Kind(b.Parent(n)) == ir.Label {
		selector := b.TypeOf(b.Enclosing(n, ir.Switch) + 1)
		if f := selector.Erasure().Field(name); f != nil && f.Has(ir.EnumConstant) {
			m.field = f
			return selector
		}
	}
	for c := b.class; c != nil; c = c.Outer() {
		if f := c.Field(name); f != nil && (!f.Has(ir.Private) || f.Class == c) {
			m.field = f
			return c.Type().Member(f.Class, f.Type())
		}
	}
	owners, imported := b.file.StaticOwners(name)
	for _, owner := range owners {
		if f := owner.Field(name); f != nil && f.Has(ir.Static) {
			m.field = f
			return f.Type()
		}
	}
	if !b.isQualifier(n) {
		return b.w.Builtin.Opaque
	}
	t := b.file.TypeNamed(name, n)
	switch {
	case t != nil:
		m.role = roleType
		return t
	case looksLikeClass(name) && !imported:
		m.role = roleType
		return b.file.UndeclaredClass(name).Raw()
	}
	m.role = rolePackage
	return b.w.Builtin.Opaque // for a field that a library's base class declares
}

// isQualifier reports whether n stands before a dot, where a class or package can.
func (b *Binder) isQualifier(n ir.ID) bool {
	parent := &b.Nodes[n-1]
	return b.Parent(n) == n-1 && (parent.Kind == ir.Select || parent.Kind == ir.MethodRef ||
		(parent.Kind == ir.Call && parent.Op == ir.Qualified))
}

func looksLikeClass(name string) bool { return ir.IsCapitalised(name) && strings.ToUpper(name) != name }

func (b *Binder) selection(n ir.ID, m *meaning) *symbols.Type {
	name, object := b.Text(n), b.meaning(n+1)
	switch {
	case object.role == rolePackage:
		return b.packageMember(n, m)
	case object.typ.Dimensions() > 0:
		return b.w.Builtin.Primitive[symbols.Int]
	}
	class := object.typ.Erasure()
	if m.field = class.Field(name); m.field != nil {
		return object.typ.Member(m.field.Class, m.field.Type())
	}
	if m.field = class.Companion().Field(name); m.field != nil {
		return m.field.Type()
	}
	if name == "INSTANCE" && class.Has(ir.Object) {
		return object.typ
	}
	if object.role == roleType && class != nil && b.isQualifier(n) &&
		(class.Nested(name) != nil || looksLikeClass(name)) {
		m.role = roleType
		return class.NestedPath(name).Raw()
	}
	if class.IsOpen() {
		return b.w.Builtin.Opaque
	}
	return nil
}

func (b *Binder) packageMember(n ir.ID, m *meaning) *symbols.Type {
	pkg, name := b.dotted(n+1), b.Text(n)
	if m.role = rolePackage; !ir.IsCapitalised(name) {
		return b.w.Builtin.Opaque
	}
	m.role = roleType
	return b.w.QualifiedClass(pkg+"."+name, b.file).Raw()
}

func (b *Binder) dotted(n ir.ID) string {
	if b.Kind(n) == ir.Select {
		return b.dotted(n+1) + "." + b.Text(n)
	}
	return b.Text(n)
}

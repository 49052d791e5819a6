package model

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// name resolves an identifier that is no local: to a field, else a class, else a package.
func (b *binder) name(n ir.ID, m *meaning) *Type {
	name := b.Text(n)
	if b.Kind(b.Parent(n)) == ir.Label {
		selector := b.typeOf(b.Enclosing(n, ir.Switch) + 1)
		if f := selector.Erasure().Field(name); f != nil && f.flags&ir.EnumConstant != 0 {
			m.field = f
			return selector
		}
	}
	for c := b.class; c != nil; c = c.outer {
		if f := c.Field(name); f != nil && (f.flags&ir.Private == 0 || f.Class == c) {
			m.field = f
			return c.Type().Member(f.Class, f.Type())
		}
	}
	owners, imported := b.file.staticOwners(name)
	for _, owner := range owners {
		if f := owner.Field(name); f != nil && f.flags&ir.Static != 0 {
			m.field = f
			return f.Type()
		}
	}
	if !b.isQualifier(n) {
		return b.w.builtin.opaque
	}
	previous := b.w.enter(&b.file.header)
	t := b.file.typeNamed(name, n)
	b.w.leave(previous)
	switch {
	case t != nil:
		m.role = roleType
		return t
	case looksLikeClass(name) && !imported:
		m.role = roleType
		return &b.file.undeclaredClass(name).plain
	}
	m.role = rolePackage
	return b.w.builtin.opaque // for a field that a library's base class declares
}

// isQualifier reports whether n stands before a dot, where a class or package can.
func (b *binder) isQualifier(n ir.ID) bool {
	parent := &b.Nodes[n-1]
	return b.Parent(n) == n-1 && (parent.Kind == ir.Select || parent.Kind == ir.MethodRef || (parent.Kind == ir.Call && parent.Op == ir.Qualified))
}

func looksLikeClass(name string) bool { return isCapitalised(name) && strings.ToUpper(name) != name }

func (b *binder) selection(n ir.ID, m *meaning) *Type {
	name, object := b.Text(n), b.meaning(n+1)
	switch {
	case object.role == rolePackage:
		return b.packageMember(n, m)
	case object.typ.dims() > 0:
		return b.w.builtin.primitive[primInt]
	}
	class := object.typ.Erasure()
	if m.field = class.Field(name); m.field != nil {
		return object.typ.Member(m.field.Class, m.field.Type())
	}
	if m.field = class.companion().Field(name); m.field != nil {
		return m.field.Type()
	}
	if name == "INSTANCE" && class.Has(ir.Object) {
		return object.typ
	}
	if object.role == roleType && class != nil && b.isQualifier(n) && (class.Nested(name) != nil || looksLikeClass(name)) {
		m.role = roleType
		return &class.nestedPath(name).plain
	}
	if class.isOpen() {
		return b.w.builtin.opaque
	}
	return nil
}

func (b *binder) packageMember(n ir.ID, m *meaning) *Type {
	pkg, name := b.dotted(n+1), b.Text(n)
	if m.role = rolePackage; !isCapitalised(name) {
		return b.w.builtin.opaque
	}
	m.role = roleType
	return &b.w.qualifiedClass(pkg+"."+name, b.file).plain
}

func (b *binder) dotted(n ir.ID) string {
	if b.Kind(n) == ir.Select {
		return b.dotted(n+1) + "." + b.Text(n)
	}
	return b.Text(n)
}

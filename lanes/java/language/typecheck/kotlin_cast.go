package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// A smartCast says that the value at subject has the type at typ throughout the nodes in [from, to).
type smartCast struct{ subject, typ, from, to ir.ID }

// smartCasts returns what the tests and casts of the binder's code prove, outer ones first.
func (b *Binder) smartCasts() []smartCast {
	if b.casts != nil {
		return b.casts
	}
	b.casts = []smartCast{}
	for n := b.root + 1; n < b.Nodes[b.root].End; n++ {
		switch node := &b.Nodes[n]; {
		case node.Kind == ir.Class:
			n = node.End - 1
		case node.Kind == ir.InstanceOf:
			b.castWhere(n, true, smartCast{subject: n + 1, typ: b.Last(n)})
		case node.Kind == ir.Cast && b.Text(n) == "as":
			b.castAfter(n, smartCast{subject: b.Last(n), typ: n + 1})
		case node.Kind == ir.Label && b.Text(n) == "is":
			b.castWhere(n+1, true, smartCast{subject: b.Parent(b.Parent(n)) + 1, typ: n + 1})
		case node.Kind == ir.Label && b.Text(n) == "!is":
			b.castWhere(n+1, false, smartCast{subject: b.Parent(b.Parent(n)) + 1, typ: n + 1})
		}
	}
	return b.casts
}

func (b *Binder) castIn(from, to ir.ID, cast smartCast) {
	cast.from, cast.to = from, to
	b.casts = append(b.casts, cast)
}

func (b *Binder) castAfter(n ir.ID, cast smartCast) {
	b.castIn(b.Nodes[n].End, b.Nodes[max(b.Enclosing(n, ir.Block), b.root)].End, cast)
}

// castWhere applies a cast to the code that runs only if the condition at n has the given value.
func (b *Binder) castWhere(n ir.ID, value bool, cast smartCast) {
	parent := b.Parent(n)
	end, operator := b.Nodes[parent].End, b.Text(parent)
	switch b.Kind(parent) {
	case ir.Unary:
		b.castWhere(parent, !value, cast)
	case ir.Binary:
		if operator == "&&" && value || operator == "||" && !value {
			b.castIn(b.Nodes[n].End, end, cast)
			b.castWhere(parent, value, cast)
		}
	case ir.If, ir.Cond:
		taken, other := b.Nth(parent, 1), b.Nth(parent, 2)
		if !value {
			taken, other = other, taken
		}
		if n == parent+1 && taken != 0 {
			b.castIn(taken, b.Nodes[taken].End, cast)
		}
		if n == parent+1 && b.leaves(other) {
			b.castAfter(parent, cast)
		}
	case ir.Label:
		entry := b.Parent(parent)
		if !value {
			b.castIn(b.Nodes[entry].End, b.Nodes[b.Parent(entry)].End, cast)
		} else if parent == entry+1 && b.Kind(end) != ir.Label {
			b.castIn(end, b.Nodes[entry].End, cast)
		}
	case ir.Loop:
		if value {
			b.castIn(b.Nodes[n].End, end, cast)
		}
	case ir.Call:
		if value && slices.Contains([]string{"require", "check", "assertTrue"}, operator) {
			b.castAfter(parent, cast)
		}
	}
}

// leaves reports whether a branch never gets to the code after it.
func (b *Binder) leaves(n ir.ID) bool {
	switch b.Kind(n) {
	case ir.Return, ir.Throw:
		return true
	case ir.Block:
		return b.leaves(b.Last(n))
	case ir.Unknown:
		return b.Text(n) != "" // break or continue
	case ir.Call:
		return b.Text(n) == "error" && b.Nodes[n].Op != ir.Qualified
	}
	return false
}

// narrowed returns the type of the variable or property at n, after the smart casts that hold there.
func (b *Binder) narrowed(n ir.ID, declared *symbols.Type) *symbols.Type {
	t := declared
	for _, cast := range b.smartCasts() {
		if cast.from <= n && n < cast.to && b.sameValue(cast.subject, n) && !b.IsAssigned(n) {
			t = narrow(t, b.TypeOf(cast.typ))
		}
	}
	if t != declared {
		b.kotlinMeaning(n).declared = declared
	}
	return t
}

// implicitObject returns an implicit receiver with the type that it has at n.
func (b *Binder) implicitObject(r *Receiver, n ir.ID) object {
	o := object{typ: r.Type, via: r}
	for _, cast := range b.smartCasts() {
		if cast.from <= n && n < cast.to && b.Kind(cast.subject) == ir.This &&
			b.receiverNamed(b.Text(cast.subject), cast.subject) == r {
			o.typ, o.declared = narrow(o.typ, b.TypeOf(cast.typ)), r.Type
		}
	}
	return o
}

func (b *Binder) sameValue(subject, n ir.ID) bool {
	switch kind := b.Kind(subject); {
	case kind == ir.Var:
		return b.Kind(n) == ir.Local && b.Nodes[n].Ref == subject
	case kind != b.Kind(n) || b.Text(subject) != b.Text(n):
		return false
	case kind == ir.Local:
		return b.VariableOf(subject) == b.VariableOf(n)
	case kind == ir.Select:
		return b.sameValue(subject+1, n+1)
	default:
		return kind == ir.Name || kind == ir.This
	}
}

// narrow returns the tested type, with the type arguments that the declared one implies.
func narrow(declared, tested *symbols.Type) *symbols.Type {
	class := tested.Erasure()
	switch {
	case class == nil || declared == nil || declared.IsOpaque():
		return tested
	case declared.AsClass(class) != nil:
		return declared
	case class.Type().Args == nil || tested.Arg(0) != nil:
		return tested
	}
	return class.Below(declared)
}

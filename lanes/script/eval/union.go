package eval

import (
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/hashmap"
)

// OneOf returns the union of the values, without repeats. Nil values are
// ignored, and the union of none is Undefined.
func OneOf(values ...*Value) *Value {
	if len(values) == 1 && values[0] != nil {
		return values[0]
	}
	u, _ := spareUnions.Get().(*union)
	defer u.release()
	var open Mask
	for _, v := range values {
		if v == nil {
			continue
		}
		open |= v.Open
		for _, alternative := range v.Alternatives() {
			u.include(alternative)
		}
	}
	switch len(u.items) {
	case 0:
		return Undefined
	case 1:
		return u.items[0]
	}
	return &Value{Kind: Union, Items: slices.Clone(u.items), Open: open}
}

// A union collects alternatives without repeats.
type union struct {
	items []*Value
	// slots finds the items once they are many, so that adding one stays cheap. It is a hash table of
	// their positions plus one, and not a map, because making maps was most of the cost of large unions.
	slots  [slotCount]uint16
	hashed bool
}

var spareUnions = sync.Pool{New: func() any { return &union{} }}

func (u *union) release() {
	if u.hashed {
		u.slots, u.hashed = [slotCount]uint16{}, false
	}
	clear(u.items)
	u.items = u.items[:0]
	spareUnions.Put(u)
}

const slotCount = 2 * maxAlternatives

// likeness hashes what two values have in common if they are the same or alike.
func likeness(v *Value) uint64 {
	switch v.Kind {
	case Unknown, Literal:
		return uint64(v.Kind)
	case String:
		return hashmap.Text(v.Text).Hash()
	case External:
		return hashmap.Text(v.Package).Hash()
	default:
		return v.Node.Hash() >> 32
	}
}

func (u *union) include(v *Value) {
	const many = 24
	if len(u.items) >= maxAlternatives {
		v = Anything
	}
	if len(u.items) < many {
		for i := range u.items {
			if u.absorbs(i, v) {
				return
			}
		}
		u.items = append(u.items, v)
		return
	}
	if !u.hashed {
		u.hashed = true
		for i, item := range u.items {
			slot := likeness(item) % slotCount
			for u.slots[slot] != 0 {
				slot = (slot + 1) % slotCount
			}
			u.slots[slot] = uint16(i + 1)
		}
	}
	slot := likeness(v) % slotCount
	for ; u.slots[slot] != 0; slot = (slot + 1) % slotCount {
		if u.absorbs(int(u.slots[slot])-1, v) {
			return
		}
	}
	u.items = append(u.items, v)
	u.slots[slot] = uint16(len(u.items))
}

// absorbs lets item i stand for v too, if it can.
func (u *union) absorbs(i int, v *Value) bool {
	item := u.items[i]
	if !same(item, v) && (len(u.items) < mergeAlikeFrom || !alike(item, v)) {
		return false
	}
	u.items[i] = item.opened(v.Open)
	return true
}

// mergeAlikeFrom is the size from which a union stops telling alike values apart, so
// that arithmetic and records built in loops do not multiply.
const mergeAlikeFrom = 6

func alike(a, b *Value) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == External && a.Base != nil && a.Base.Kind != External:
		return false // a method of one of the project's values, which that value decides
	case a.Kind == External:
		return a.Package == b.Package && (a.Path == b.Path || a.Args != nil && b.Args != nil && a.Base.Base != nil && a.Base.Base.Base != nil)
	case a.Kind == Literal:
		return !a.Absent() && !b.Absent()
	}
	return a.Kind == Instance && a.Node == b.Node && a.Args == nil && len(a.Items) == 0
}

func same(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind:
		return false
	case a.Kind == Unknown:
		return true
	case a.Kind == String || a.Kind == Literal:
		return a.Text == b.Text
	case a.Node != b.Node:
		return false
	case a.Kind == Custom || len(a.Items)+len(b.Items)+len(a.Fields)+len(b.Fields) > 0:
		return false
	}
	return a.Env == b.Env && a.This == b.This && a.Args == b.Args &&
		a.Base == b.Base && a.Package == b.Package && a.Path == b.Path
}

// each applies f to every alternative and joins the results.
func (v *Value) each(f func(*Value) *Value) *Value {
	if v.Kind != Union {
		return f(v)
	}
	results := slices.Grow(make([]*Value, 0, 8), len(v.Items)) // most unions are small enough for the stack
	for _, item := range v.Items {
		results = append(results, f(item))
	}
	if slices.Equal(results, v.Items) {
		return v
	}
	return OneOf(results...)
}

// Present returns v without its undefined and null alternatives, if it has others.
func (v *Value) Present() *Value {
	if v.Kind != Union || !slices.ContainsFunc(v.Items, (*Value).Absent) {
		return v
	}
	return v.each(func(alternative *Value) *Value {
		if alternative.Absent() {
			return nil
		}
		return alternative
	})
}

func (v *Value) opened(mask Mask) *Value {
	if v.Kind != Union && v.Open&mask == mask || mask == 0 {
		return v
	}
	return v.each(func(alternative *Value) *Value {
		if alternative.Open&mask == mask {
			return alternative
		}
		c := *alternative
		c.Open |= mask
		return &c
	})
}

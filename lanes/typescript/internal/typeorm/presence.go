package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A presence says whether a saved object holds a relation. TypeORM leaves alone those that it does not hold.
type presence int

const (
	unset presence = iota
	possible
	named
)

// presenceOf looks at the code that made an entity and at the code that saves it.
func (r *reader) presenceOf(rel *relation, row *eval.Value) presence {
	made, given := row.Args, row.Args
	if row.Base != nil {
		made, given = row.Base.Args, nil
		if method := methodOf(row.Base.Base); method == "create" || method == "preload" || method == "save" {
			_, given = subject(r.Unit, row.Base.Base.Base, made)
		}
	}
	isNew := row.Args != nil
	if mentions(r.Call.Owner(), rel.property, isNew) || made != nil && mentions(made.Call.Owner(), rel.property, isNew) {
		return named
	}
	if made == nil || made.Call.Owner() != r.Call.Owner() || r.isHandedOn(made.Call) || rel.eager && given == nil || setsItself(rel, row.Node) {
		return possible
	}
	for _, v := range r.Unit.AllArgs(given) {
		found := false
		if unknown := r.Entries(v, false, func(p eval.Prop) { found = found || p.Name == rel.property }); found || unknown != nil {
			return possible
		}
	}
	return unset
}

// mentions reports whether code uses a property of that name, or spells a path with it.
// Emptying a list changes nothing for a row that is new.
func mentions(code ir.Node, property string, isNew bool) bool {
	if !code.Exists() {
		return false
	}
	for _, kind := range []ir.Kind{ir.Member, ir.Property, ir.String} {
		for n := range code.Find(kind) {
			if slices.Contains(strings.Split(n.Text(), "."), property) && (!isNew || !isEmptied(n)) {
				return true
			}
		}
	}
	return false
}

func isEmptied(member ir.Node) bool {
	value := member.Parent().Get(ir.Value)
	return member.Role() == ir.Target && value.Kind() == ir.Array && !value.Get(ir.Item).Exists()
}

// setsItself reports whether an entity's own code gives a relation its value.
func setsItself(rel *relation, class ir.Node) bool {
	for _, holder := range []ir.Node{class, rel.node.Parent()} {
		for this := range holder.Find(ir.This) {
			if this.Role() != ir.Base || this.Parent().Text() == rel.property {
				return true
			}
		}
	}
	return rel.node.Get(ir.Value).Exists()
}

// isHandedOn reports whether code other than the saving call gets hold of what a call made, and so may fill it in.
func (r *reader) isHandedOn(made ir.Node) bool {
	for made.Parent().Kind() == ir.Unary || made.Parent().Kind() == ir.Cast {
		made = made.Parent()
	}
	holder := made.Parent()
	if holder.Kind() != ir.Var || holder.Get(ir.Target).Kind() != ir.Ident {
		return holder != r.Call
	}
	for use := range holder.Uses() {
		parent := use.Parent()
		if use.Role() == ir.Arg && parent.Get(ir.Callee).Text() != "save" || use.Role() == ir.Base && parent.Kind() == ir.Index {
			return true
		}
	}
	return false
}

package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A presence says whether a saved object holds a relation. TypeORM leaves alone those that it does not hold.
type presence int

const (
	unset presence = iota
	possible
	named
)

// originOf returns the arguments of the call that made an entity, and those among them that give it values.
func originOf(u *script.Unit, row *eval.Value) (made, given *eval.Args) {
	if row.Kind != eval.Instance || row.Base == nil {
		return row.Args, row.Args
	}
	if slices.Contains(makers, methodOf(row.Base.Base)) {
		_, given = subject(u, row.Base.Base.Base, row.Base.Args)
	}
	return row.Base.Args, given
}

// presenceOf looks at the code that made an entity and at the code that saves it.
func presenceOf(q ormcall.Query, a *orm.Attribute, row *eval.Value) presence {
	made, given := originOf(q.Unit(), row)
	saver, isNew := q.Node().Owner(), row.Args != nil
	if mentions(saver, a.Name, isNew) || made != nil && mentions(made.Call.Owner(), a.Name, isNew) {
		return named
	}
	isEager := !a.Is(orm.Lazy) && given == nil
	isLocal := made != nil && made.Call.Owner() == saver && !isHandedOn(q.Unit(), made.Call, q.Node())
	if !isLocal || isEager || setsItself(a, row.Node) {
		return possible
	}
	for _, v := range q.Unit().AllArgs(given) {
		found := false
		unknown := q.Entries(v, func(_ ormcall.Query, p eval.Prop) { found = found || p.Name == a.Name })
		if found || unknown != nil {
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
func setsItself(a *orm.Attribute, class ir.Node) bool {
	field := fieldOf(a).node
	for _, holder := range []ir.Node{class, field.Parent()} {
		for this := range holder.Find(ir.This) {
			if this.Role() != ir.Base || this.Parent().Text() == a.Name {
				return true
			}
		}
	}
	return field.Get(ir.Value).Exists()
}

func isSave(callee *eval.Value) bool { return callee.From(pkg) && callee.Text == "save" }

// isHandedOn reports whether code other than the saving call gets hold of what a call made, and so may fill it in.
func isHandedOn(u *script.Unit, made, save ir.Node) bool {
	for made.Parent().Kind() == ir.Unary || made.Parent().Kind() == ir.Cast {
		made = made.Parent()
	}
	holder := made.Parent()
	if holder.Kind() != ir.Var || holder.Get(ir.Target).Kind() != ir.Ident {
		return holder != save
	}
	for use := range holder.Uses() {
		parent := use.Parent()
		isGiven := use.Role() == ir.Arg && parent != save && !isSave(u.Eval(parent.Get(ir.Callee), nil))
		if isGiven || use.Role() == ir.Base && parent.Kind() == ir.Index {
			return true
		}
	}
	return false
}

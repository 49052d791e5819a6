package sequelize

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// throughAssociation reads a method that an association adds to a row, such as getPosts or addTag.
func (r reader) throughAssociation(t target, method string, args *eval.Args) {
	first := r.arg(args, 0)
	verb, a := accessor(t.e, method, ormcall.Text(first))
	if a == nil || a.Target == nil {
		r.Gap(first, "the association is not known here")
		return
	}
	if strings.HasPrefix(method, "$") {
		args = &eval.Args{Call: args.Call, Env: args.Env, Skip: args.Skip + 1}
	}
	related := target{subject: subject{value: eval.Anything}, e: a.Target}
	link := r.with(r.Rule("association"))
	link.Touch(fact.Read, a.Table, slices.Concat(a.Link.Near, a.Link.Far)...)
	switch verb {
	case "get":
		link.reach(a)
		r.find(related, args)
		link.readJoinTable(a, r.option(r.arg(args, 0), "joinTableAttributes"))
	case "count", "has":
		if verb == "has" {
			args = eval.With(r.arg(args, 1))
		}
		link.reach(a)
		r.count(related, args)
	case "create":
		r.create(related, args)
		if a.InRow() || a.OwnsTable() {
			link.tie(t.e, a, "add", r.arg(args, 1))
		} else {
			link.Link(a, fact.Write, fact.Insert)
		}
	default:
		link.tie(t.e, a, verb, r.arg(args, 1))
	}
}

// reach joins an association from a row whose own key is at hand, and so is not read again.
func (r reader) reach(a *orm.Attribute) {
	r.with(r.Maybe(true)).join(a)
	r.Touch(fact.Read, a.Link.Target.Table, a.Link.Target.Key...)
}

// readJoinTable reads the attributes of a join table that are listed, or else all of them.
func (r reader) readJoinTable(a *orm.Attribute, listed *eval.Value) {
	through := fieldOf(a).through
	switch {
	case through != nil && listed.Kind == eval.List:
		r.Names(through, listed, fact.Read)
	case through != nil:
		r.Whole().Columns(fact.Read, r.Stored(through, fact.Read)...)
	case listed.Kind != eval.List:
		r.Whole().Doubted().Touch(fact.Read, a.Table, a.Link.Extra...)
	}
}

// tie reads set, add and remove, which write the rows of a join table or update the row that holds the key.
func (r reader) tie(owner *orm.Entity, a *orm.Attribute, verb string, options *eval.Value) {
	keys := slices.Concat(a.Link.Near, a.Link.Far)
	if !a.OwnsTable() {
		holder := a.Target
		if a.InRow() {
			holder = owner
		} else if verb == "set" { // the rows that it has now are loaded first
			r.Whole().Columns(fact.Read, r.Stored(holder, fact.Read)...)
		}
		r.Touch(fact.Write, a.Table, keys...)
		r.Whole().Use(r.Root(holder))
		r.Stamp(holder, fact.Write)
		return
	}
	if verb != "add" {
		r.Touch(fact.Delete, a.Table)
	}
	if verb == "remove" {
		return
	}
	r.readJoinTable(a, eval.Undefined)
	r.Touch(fact.Write, a.Table, keys...)
	r.Whole().Doubted().Touch(fact.Write, a.Table, a.Link.Extra...)
	if through := fieldOf(a).through; through != nil {
		r.Rule("automatic-column").Whole().Columns(fact.Write, through.With(orm.SetOnInsert|orm.SetOnUpdate)...)
		skipRelation := func(ormcall.Query, *orm.Attribute, eval.Prop) {}
		r.Tolerant().Given(through, r.option(options, "through"), fact.Write, skipRelation)
	}
}

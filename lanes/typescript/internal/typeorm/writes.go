package typeorm

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// values writes an object's own row, where a relation can only set a foreign key.
func values(q ormcall.Query, e *orm.Entity, v *eval.Value, mode fact.Mode) {
	stamp(q, e, mode)
	q.Given(e, v, mode, func(q ormcall.Query, a *orm.Attribute, _ eval.Prop) {
		if a.InRow() {
			q.Columns(mode, a)
		}
	})
}

// stamp writes the columns that TypeORM sets itself. An insert leaves both date columns to the database's default.
func stamp(q ormcall.Query, e *orm.Entity, mode fact.Mode) {
	if mode != fact.Insert {
		q.Stamp(e, mode)
		return
	}
	q.Touch(mode, e.Primary.Table)
	q.Rule("automatic-column").Whole().Columns(mode, e.With(orm.SetOnInsert)...)
}

// without returns the objects of an argument, less the keys that drop accepts.
func without(q ormcall.Query, v *eval.Value, drop func(name string) bool) *eval.Value {
	var objects []*eval.Value
	for _, object := range q.Elements(v.Present()) {
		objects = append(objects, q.Unit().Filter(object, func(name string) bool { return !drop(name) }))
	}
	return eval.ListOf(objects...)
}

func isTransient(q ormcall.Query, e *orm.Entity, name string) bool {
	return slices.Contains(sourceOf(e).transient, name) && q.Attribute(e, name) == nil
}

func insertValues(q ormcall.Query, e *orm.Entity, v *eval.Value, mode fact.Mode) {
	values(q.Tolerant(), e, without(q, v, func(name string) bool { return isTransient(q, e, name) }), mode)
}

func insert(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	q.ListColumns(e)
	insertValues(q, e, q.Unit().Arg(args, 0), fact.Insert)
	notifyStore(q, e, q.Unit().Arg(args, 0), fact.Insert)
}

func upsert(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	insert(q, e, args)
	insertValues(q, e, q.Unit().Arg(args, 0), fact.Write)
	conflict := q.Unit().Arg(args, 1)
	if conflict.Kind == eval.Object {
		conflict = q.Unit().Member(conflict, "conflictPaths")
	}
	if q = q.Rule("conflict"); conflict.Kind == eval.Object {
		q.Filter(e, conflict)
	} else {
		q.Names(e, conflict, fact.Read)
	}
}

func update(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	criteria(q, e, q.Unit().Arg(args, 0))
	assign(q, e, q.Unit().Arg(args, 1))
}

func updateAll(q ormcall.Query, e *orm.Entity, args *eval.Args) { assign(q, e, q.Unit().Arg(args, 0)) }

// assign reads the values of an UPDATE, where a function gives SQL and an undefined value is left out.
func assign(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	u := q.Unit()
	var undefined []string
	q.Entries(v, func(q ormcall.Query, p eval.Prop) {
		value := u.Value(p)
		if ormcall.IsUndefined(value) && q.Attribute(e, p.Name) == nil {
			undefined = append(undefined, p.Name)
		}
		if value.Kind == eval.Function && !q.IsRow(p.Owner()) {
			q.Rule("expression").Fragment(newScope(q, e), withoutHoles(u.Call(value, eval.With())), fact.Read)
		}
	})
	if undefined != nil {
		v = without(q, v, func(name string) bool { return slices.Contains(undefined, name) })
	}
	values(q, e, v, fact.Write)
	notifyStore(q, e, v, fact.Write)
}

func increment(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	criteria(q, e, q.Unit().Arg(args, 0))
	assign(q, e, eval.Undefined)
	for _, mode := range []fact.Mode{fact.Read, fact.Write} {
		q.Rule("named-property").Names(e, q.Unit().Arg(args, 1), mode)
	}
}

func deleteBy(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	criteria(q, e, q.Unit().Arg(args, 0))
	q.Touch(fact.Delete, e.Primary.Table)
	notifyAround(q, e, "Remove", false)
}

func remove(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
	cascading(q, e, func(q ormcall.Query, e *orm.Entity) {
		q.Touch(fact.Delete, e.Primary.Table)
		notifyAround(q, e, "Remove", true)
		for _, a := range e.With(orm.Deferred) {
			if a = q.Resolved(a); a.OwnsTable() && !a.Link.Inverse {
				q.Whole().Follow(a)
				q.Maybe(true).Rule("relation").Touch(fact.Delete, a.Table)
			}
		}
	})
}

func softRemove(event string) operation {
	return func(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
		cascading(q, e, func(q ormcall.Query, e *orm.Entity) {
			markDeleted(q, e)
			notifyAround(q, e, event, true)
		})
	}
}

// cascading applies a removal to an entity, which is first read, and to the loaded relations that it may cascade to.
func cascading(q ormcall.Query, e *orm.Entity, apply func(ormcall.Query, *orm.Entity)) {
	if !q.First(e, "cascade removal") {
		return
	}
	q.Rule("id").Use(q.Root(e))
	q.Rule("read-before-write").Whole().Scan(e)
	apply(q, e)
	for _, a := range e.With(orm.Deferred) {
		if a.Cascade&orm.Remove != 0 {
			cascading(q.Maybe(true).Rule("cascade"), q.Resolved(a).Target, apply)
		}
	}
}

func softDelete(event string) operation {
	return func(q ormcall.Query, e *orm.Entity, args *eval.Args) {
		criteria(q, e, q.Unit().Arg(args, 0))
		markDeleted(q, e)
		notifyAround(q, e, event, false)
	}
}

// markDeleted sets or clears the soft-delete column, in the rows where it is not so already.
func markDeleted(q ormcall.Query, e *orm.Entity) {
	q.Stamp(e, fact.Write)
	q.Rule("soft-delete").Whole().Touch(fact.Read, e.Primary.Table, e.SoftDelete)
	q.Rule("soft-delete").Supply(fact.Write, e.Primary.Table, e.SoftDelete)
}

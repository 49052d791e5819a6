package prisma

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func (r *reader) create(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	r.data(q, e, q.Option(args, "data"), fact.Insert)
}

func (r *reader) update(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	filterBy(q, e, args, "where")
	r.data(q, e, q.Option(args, "data"), fact.Write)
}

func (r *reader) upsert(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	filterBy(q, e, args, "where")
	r.data(q, e, q.Option(args, "create"), fact.Insert)
	r.data(q, e, q.Option(args, "update"), fact.Write)
}

func (*reader) delete(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	filterBy(q, e, args, "where")
	q.Touch(fact.Delete, e.Primary.Table)
}

// data reads the values of a create or an update, with the writes that are nested in its relations.
func (r *reader) data(q ormcall.Query, e *orm.Entity, v *eval.Value, mode fact.Mode) {
	stamp(q, e, v, mode)
	q.Given(e, v, mode, func(q ormcall.Query, a *orm.Attribute, p eval.Prop) {
		q = q.Rule("nested-write")
		readKey(q, a.Target)
		unknown := q.Entries(q.Unit().Value(p), func(q ormcall.Query, write eval.Prop) {
			if v := q.Unit().Value(write); !ormcall.Off(v) {
				r.nestedWrite(q, a, write.Name, v, mode)
			}
		})
		if len(unknown) > 0 {
			q.Maybe(true).Link(a, mode, fact.Write)
			q.AnyColumn(a.Target, fact.Write, unknown...)
		}
	})
}

// stamp sets the automatic columns. An update that only changes other tables leaves its own row alone.
func stamp(q ormcall.Query, e *orm.Entity, data *eval.Value, mode fact.Mode) {
	if mode == fact.Insert {
		q.Stamp(e, mode)
		return
	}
	unknown := q.Entries(data, func(q ormcall.Query, p eval.Prop) {
		if a := q.Attribute(e, p.Name); a == nil || !a.IsLink() || a.InRow() {
			q.Stamp(e, mode)
		}
	})
	if unknown != nil {
		q.Maybe(true).Stamp(e, mode)
	}
}

// nestedWrite reads one operation on a relation. Mode is that of the row that it hangs from.
func (r *reader) nestedWrite(q ormcall.Query, a *orm.Attribute, operation string, v *eval.Value, mode fact.Mode) {
	to, args := a.Target, eval.OneOf(q.Elements(v.Present())...)
	switch operation {
	case "create":
		r.data(q, to, v, fact.Insert)
		q.Link(a, mode, fact.Insert)
	case "createMany":
		r.create(q, to, v)
		q.Link(a, mode, fact.Insert)
	case "connect", "set", "disconnect":
		q.Rule(operation).Filter(to, v)
		if a.OwnsTable() && operation != "connect" {
			q.Follow(a)
			q.Touch(fact.Delete, a.Table)
		}
		if !a.OwnsTable() || operation != "disconnect" {
			q.Link(a, mode, fact.Write)
		}
	case "connectOrCreate", "upsert":
		filterBy(q, to, args, "where")
		r.data(q, to, q.Option(args, "create"), fact.Insert)
		q.Link(a, mode, fact.Insert)
		if operation == "upsert" {
			r.data(q, to, q.Option(args, "update"), fact.Write)
		}
	case "update", "updateMany":
		q.Follow(a)
		// A to-one relation also takes the values alone, without "data" around them.
		if q.Option(args, "data").Absent() || q.Attribute(to, "data") != nil && q.Option(args, "where").Absent() {
			r.data(q, to, args, fact.Write)
		} else {
			r.update(q, to, args)
		}
	case "delete", "deleteMany":
		q.Follow(a)
		q.Rule("where").Filter(to, v)
		q.Touch(fact.Delete, to.Primary.Table)
	}
}

package typeorm

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// values writes the properties of an object. A whole entity may have any of its columns set.
func (r *reader) values(e *entity, v *eval.Value, mode fact.Mode, related func(*relation, *eval.Value, presence)) {
	r.touch(e.table, "", mode, "typeorm-entity")
	stamps := []string{"UpdateDateColumn", "VersionColumn"}
	if mode == fact.Insert {
		stamps = append(stamps, "CreateDateColumn", "TableInheritance")
	}
	r.implied(e, e.withRole(stamps...), mode, false, "automatic-column")
	r.each(e, v, mode, func(p eval.Prop) {
		whole := p.Owner().Kind == eval.Instance && entityOf(r.Unit, p.Owner().Node) != nil
		rel := e.relation(p.Name)
		switch {
		case rel == nil && whole:
			r.implied(e, e.columnsOf(p.Name), mode, true, "whole-entity")
		case rel == nil:
			r.touchAll(e, r.embedded(e, p), mode, "value")
		default:
			r.within(whole, func() {
				if l := linkOf(r.Unit, e, rel); l.inline {
					r.keys(l, mode, whole)
				}
				if related == nil {
					return
				}
				set := named
				if whole {
					set = r.presenceOf(rel, p.Owner())
				}
				if set != unset {
					related(rel, r.Unit.Value(p), set)
				}
			})
		}
	})
}

func (r *reader) keys(l link, mode fact.Mode, implicit bool) {
	for _, key := range l.keys {
		r.Add(fact.Access{Table: key.Table, Column: key.Column, Mode: mode, Grade: statement.Grade(r.maybe), Implicit: implicit, Rule: "relation"})
	}
}

func (r *reader) save(e *entity, args *eval.Args) {
	r.persist(e, r.Unit.Arg(args, 0), map[*entity]bool{})
}

// persist inserts or updates an object, with its join tables and whatever cascades.
// Either may happen, so it counts as a write and not as an insert that must name every required column.
func (r *reader) persist(e *entity, v *eval.Value, seen map[*entity]bool) {
	seen[e] = true
	r.touchAll(e, e.primary(), fact.Read, "id")
	for _, c := range e.where(func(c column) bool { return c.primary || c.role == "CreateDateColumn" }) {
		r.Add(fact.Access{Table: e.table, Column: c.name, Mode: fact.Write, Grade: fact.SoundSet, Implicit: true, Rule: "automatic-column"})
	}
	r.placeInTree(e)
	r.values(e, v, fact.Write, func(rel *relation, related *eval.Value, set presence) {
		l := linkOf(r.Unit, e, rel)
		if l.joinTable != "" {
			r.keys(l, fact.Insert, false)
			r.within(true, func() { r.touch(l.joinTable, "", fact.Delete, "relation") })
		}
		// The rows at the other end are pointed at this one even where nothing cascades.
		if !l.inline && l.joinTable == "" && (rel.cascade || set == named) {
			r.within(!rel.cascade, func() { r.keys(l, fact.Write, false) })
		}
		if rel.cascade && l.to != nil && !seen[l.to] {
			r.persist(l.to, related, seen)
		}
	})
}

func (r *reader) insert(e *entity, args *eval.Args) {
	r.values(e, r.Unit.Arg(args, 0), fact.Insert, nil)
}

func (r *reader) upsert(e *entity, args *eval.Args) {
	r.insert(e, args)
	conflict := r.Unit.Arg(args, 1)
	if conflict.Kind == eval.Object {
		conflict = r.Unit.Member(conflict, "conflictPaths")
	}
	r.named(e, conflict, fact.Read)
}

func (r *reader) update(e *entity, args *eval.Args) {
	r.criteria(e, r.Unit.Arg(args, 0))
	r.values(e, r.Unit.Arg(args, 1), fact.Write, nil)
}

func (r *reader) increment(e *entity, args *eval.Args) {
	r.criteria(e, r.Unit.Arg(args, 0))
	r.values(e, eval.Undefined, fact.Write, nil)
	r.named(e, r.Unit.Arg(args, 1), fact.Read)
	r.named(e, r.Unit.Arg(args, 1), fact.Write)
}

func (r *reader) delete(e *entity, args *eval.Args) {
	r.criteria(e, r.Unit.Arg(args, 0))
	r.touch(e.table, "", fact.Delete, "typeorm-entity")
}

func (r *reader) remove(e *entity, _ *eval.Args) {
	r.cascading(e, map[*entity]bool{}, func(e *entity) {
		r.touch(e.table, "", fact.Delete, "typeorm-entity")
		for _, rel := range e.relations {
			if l := linkOf(r.Unit, e, rel); l.joinTable != "" && rel.owner {
				r.within(true, func() { r.touch(l.joinTable, "", fact.Delete, "relation") })
			}
		}
	})
}

func (r *reader) softRemove(e *entity, _ *eval.Args) {
	r.cascading(e, map[*entity]bool{}, r.markDeleted)
}

// cascading applies a removal to an entity, and to the loaded relations that it may cascade to.
func (r *reader) cascading(e *entity, seen map[*entity]bool, apply func(*entity)) {
	seen[e] = true
	r.touchAll(e, e.primary(), fact.Read, "id")
	apply(e)
	for _, rel := range e.relations {
		if to := linkOf(r.Unit, e, rel).to; rel.cascadeRemove && to != nil && !seen[to] {
			r.within(true, func() { r.cascading(to, seen, apply) })
		}
	}
}

func (r *reader) softDelete(e *entity, args *eval.Args) {
	r.criteria(e, r.Unit.Arg(args, 0))
	r.markDeleted(e)
}

func (r *reader) markDeleted(e *entity) {
	r.values(e, eval.Undefined, fact.Write, nil)
	r.touchAll(e, e.withRole("DeleteDateColumn"), fact.Write, "soft-delete")
}

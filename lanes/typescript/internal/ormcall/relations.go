package ormcall

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Joined sees each entity that Relations joins, with the names that lead to it.
type Joined func(q Query, to *orm.Entity, path []string)

// Relations joins those that an argument names: a list of dotted paths, or a nested object of flags.
func (q Query) Relations(e *orm.Entity, v *eval.Value, visit Joined) { q.relations(e, v, nil, visit) }

func (q Query) relations(e *orm.Entity, v *eval.Value, path []string, visit Joined) {
	q = q.Maybe(v.Kind == eval.Union)
	for _, alternative := range v.Present().Alternatives() {
		var unknown []*eval.Value
		if alternative.Kind == eval.List {
			unknown = q.Spelled(alternative, func(q Query, names string) {
				q.relation(e, strings.Split(names, "."), path, visit)
			})
		} else {
			unknown = q.Entries(alternative, func(q Query, p eval.Prop) {
				q, inner := q.Switched(p)
				if inner == nil && q.Attribute(e, p.Name) != nil {
					return
				}
				to := q.relation(e, []string{p.Name}, path, visit)
				if to != nil && inner != nil {
					q.relations(to, Only(inner, eval.Object, eval.List), append(slices.Clip(path), p.Name), visit)
				}
			})
		}
		for _, part := range unknown {
			q.Gap(part, "the relations to load could not be followed")
		}
	}
}

// relation follows names through relations and embedded attributes, and returns where they end, or nil.
func (q Query) relation(e *orm.Entity, names, path []string, visit Joined) *orm.Entity {
	for _, name := range names {
		path = append(slices.Clip(path), name)
		switch a := q.Attribute(e, name); {
		case a == nil || a.Kind == orm.Basic:
			q.Lacks(e, "relation", name)
			return nil
		case a.Kind == orm.Embedded:
			e = Parts(e, name, a.Parts)
		default:
			e = q.Follow(a)
			if e == nil {
				return nil
			}
			visit(q, e, path)
		}
	}
	return e
}

// Only returns the alternatives of a value that have one of the kinds. It is undefined if there are none.
func Only(v *eval.Value, kinds ...eval.Kind) *eval.Value {
	isOther := func(v *eval.Value) bool { return !slices.Contains(kinds, v.Kind) }
	return eval.OneOf(slices.DeleteFunc(slices.Clone(v.Alternatives()), isOther)...)
}

// JoinPath joins "alias.relation". It reports whether the path starts with a known alias.
func (q Query) JoinPath(aliases map[string]*orm.Entity, path string) (to *orm.Entity, ok bool) {
	owner, name, dotted := strings.Cut(path, ".")
	e := aliases[owner]
	if e == nil || !dotted {
		return nil, false
	}
	a := q.Attribute(e, name)
	if a == nil || !a.IsLink() {
		q.Lacks(e, "relation", name)
		return nil, true
	}
	return q.Follow(a), true
}

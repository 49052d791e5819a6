package typeorm

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func save(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	q.First(e, "cascade save")
	persist(q.Tolerant(), e, q.Unit().Arg(args, 0))
}

// persist inserts or updates the objects of an argument, with their join tables and whatever cascades.
// It returns the modes in which it writes their rows.
func persist(q ormcall.Query, e *orm.Entity, v *eval.Value) (modes []fact.Mode) {
	placeInTree(q, e)
	for _, element := range q.Elements(v.Present()) {
		for _, object := range element.Alternatives() {
			possible := saveModes(q, e, object)
			for _, mode := range possible {
				store(q.Maybe(element.Kind == eval.Union), e, object, mode, len(possible) == 1)
			}
			modes = append(modes, possible...)
		}
	}
	return modes
}

// saveModes says whether saving an object inserts a row, updates one, or may do either. An insert
// must supply every required column, so it is claimed only for an object that could be inserted.
func saveModes(q ormcall.Query, e *orm.Entity, object *eval.Value) []fact.Mode {
	props, rest := q.Unit().Props(object)
	has := func(a *orm.Attribute) bool {
		return slices.ContainsFunc(props, func(p eval.Prop) bool { return p.Name == a.Name })
	}
	isSpelled := rest == nil && !slices.ContainsFunc(props, func(p eval.Prop) bool { return p.Node.Kind() == ir.Field })
	refersToRow := func(key *orm.Attribute) bool {
		isGiven := slices.ContainsFunc(props, func(p eval.Prop) bool { return p.Name == key.Name && !p.Maybe })
		return fieldOf(key).generated && isSpelled && isGiven
	}
	isMissing := func(a *orm.Attribute) bool {
		return a.Kind != orm.Embedded && a.Kind != orm.ToMany && a.Column.NotNull && !a.Column.HasDefault && !has(a)
	}
	keys := e.With(orm.Key)
	awaitsKey := len(keys) > 0 && fieldOf(keys[0]).generated && !slices.ContainsFunc(keys, has)
	switch {
	case object.Absent():
		return nil
	case isLoaded(object) || slices.ContainsFunc(keys, refersToRow):
		return []fact.Mode{fact.Write}
	case object.Kind == eval.Object && isSpelled && awaitsKey:
		return []fact.Mode{fact.Insert}
	case rest == nil && !q.IsRow(object) && slices.ContainsFunc(e.Attributes, isMissing):
		return []fact.Mode{fact.Write}
	}
	return []fact.Mode{fact.Insert, fact.Write}
}

// isLoaded reports whether a value is a row that a query returned.
func isLoaded(v *eval.Value) bool {
	return v.Kind == eval.Instance && v.Base != nil && methodOf(v.Base.Base) != "create"
}

// store saves an object in one mode, which is sure if it is the only one possible.
func store(q ormcall.Query, e *orm.Entity, object *eval.Value, mode fact.Mode, isSure bool) {
	if mode == fact.Insert {
		q.ListColumns(e)
	} else {
		q.Rule("id").Use(q.Root(e))
		q.Rule("read-before-write").Whole().Scan(e)
	}
	if _, given := originOf(q.Unit(), object); given != nil && object.Base != nil {
		q.Entries(q.Unit().Arg(given, 0), func(q ormcall.Query, p eval.Prop) {
			if q.Attribute(e, p.Name) == nil && !isTransient(q, e, p.Name) && !q.IsRow(p.Owner()) {
				q.LacksKey(e, "field", p)
			}
		})
	}
	stored := without(q, object, func(name string) bool {
		a := q.Attribute(e, name)
		return isTransient(q, e, name) || a != nil && a.Is(orm.Key) && mode == fact.Write
	})
	if mode == fact.Insert {
		q.Touch(mode, e.Primary.Table)
	}
	// TypeORM compares a whole entity with its row, and sends no update where they agree.
	stamp(q.Maybe(!isSure || mode == fact.Write && q.IsRow(object)), e, mode)
	q.Given(e, stored, mode, func(q ormcall.Query, a *orm.Attribute, p eval.Prop) { storeRelation(q, a, p, mode) })
	notifyStore(q, e, object, mode)
}

func storeRelation(q ormcall.Query, a *orm.Attribute, p eval.Prop, mode fact.Mode) {
	if a.InRow() {
		q.Columns(mode, a)
	}
	held, isRow := named, q.IsRow(p.Owner())
	if isRow {
		held = presenceOf(q, a, p.Owner())
	}
	if held == unset || a.Target == nil {
		return
	}
	q = q.Rule("relation")
	related, isCascaded := q.Unit().Value(p), a.Cascade&(orm.Persist|orm.Merge) != 0
	var modes []fact.Mode
	// An object literal is finite, while entities and types refer to one another in cycles.
	if isCascaded && (p.Node.Kind() == ir.Property && !isRow || q.First(a.Target, "cascade save")) {
		modes = persist(q, a.Target, related)
	}
	if mode == fact.Write {
		dropOrphans(q.Maybe(true).Rule("orphan-removal"), a)
	}
	switch {
	case a.InRow():
	case a.OwnsTable():
		q.Link(a, mode, mode)
		if mode == fact.Write {
			q.Maybe(true).Touch(fact.Delete, a.Table)
		}
	case slices.Contains(modes, fact.Insert):
		q.Link(a, mode, fact.Insert)
	case isCascaded || held == named: // the rows at the other end are pointed at this one even where nothing cascades
		q.Maybe(!isCascaded).Link(a, mode, fact.Write)
	}
}

// dropOrphans deletes the rows that a saved list no longer holds, where their side of the relation asks for that.
func dropOrphans(q ormcall.Query, list *orm.Attribute) {
	if list.Kind != orm.ToMany || list.OwnsTable() || fieldOf(list).relation == nil {
		return
	}
	back := q.Attribute(list.Target, fieldOf(list).relation.inverse)
	if back == nil || fieldOf(back).relation == nil {
		return
	}
	switch fieldOf(back).relation.orphans {
	case "delete":
		q.Touch(fact.Delete, list.Target.Primary.Table)
	case "soft-delete":
		markDeleted(q, list.Target)
	}
}

package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var findOptions = strings.Fields(`where select relations order take skip withDeleted join cache lock comment transaction
	loadEagerRelations loadRelationIds relationLoadStrategy depth`)

// options returns the find options among the arguments. Version 0.2 also takes an id or bare conditions.
func options(q ormcall.Query, e *orm.Entity, args *eval.Args) *eval.Value {
	first := q.Unit().Arg(args, 0)
	props, _ := q.Unit().Props(first)
	isOption := func(p eval.Prop) bool {
		return slices.Contains(findOptions, p.Name) && (p.Name == "where" || q.Attribute(e, p.Name) == nil)
	}
	if len(props) > 0 && !slices.ContainsFunc(props, isOption) || isID(first) || first.Kind == eval.List {
		criteria(q, e, first)
		return q.Unit().Arg(args, 1)
	}
	return first
}

// from starts a query, which tests the soft-delete column unless it asks for deleted rows too.
func from(q ormcall.Query, e *orm.Entity, withDeleted bool) {
	q.Touch(fact.Read, e.Primary.Table)
	if !withDeleted || e.Parent != nil {
		q.Rule("default-filter").Whole().From(e)
	}
}

func eagerRelations(q ormcall.Query, e *orm.Entity) (relations []*orm.Attribute) {
	for _, a := range e.Without(orm.Lazy) {
		if a.IsLink() {
			relations = append(relations, q.Resolved(a))
		}
	}
	return relations
}

// joinEager joins the eager relations of a query that returns none of their columns.
func joinEager(q ormcall.Query, e *orm.Entity) {
	if q.First(e, "join eager") {
		for _, a := range eagerRelations(q, e) {
			joinEager(q, q.Whole().Follow(a))
		}
	}
}

func loadEager(q ormcall.Query, e *orm.Entity) {
	q.Rule("eager-fetch").Whole().Select(orm.Path{Attributes: eagerRelations(q, e)})
}

// identify reads what TypeORM adds to a selection to build entities from it: the key, and the ids of relations.
func identify(q ormcall.Query, e *orm.Entity) {
	q = q.Rule("key").Whole()
	q.Use(q.Root(e))
	for _, a := range e.With(orm.LoadsKeys) {
		if !q.Resolved(a).InRow() {
			q.LoadKeys(a)
		}
	}
}

func defaultOrder(q ormcall.Query, e *orm.Entity) {
	q.Rule("default-order").Whole().Columns(fact.Read, e.With(orm.DefaultOrder)...)
}

// countKeys reads the key of a query that counts, which TypeORM does once there is a join.
func countKeys(q ormcall.Query, e *orm.Entity) {
	if q.HasJoins() {
		q.Rule("key").Whole().Use(q.Root(e))
	}
}

func counting(search operation) operation {
	return func(q ormcall.Query, e *orm.Entity, args *eval.Args) {
		search(q, e, args)
		countKeys(q, e)
	}
}

func matching(q ormcall.Query, e *orm.Entity, conditions *eval.Value) {
	from(q, e, false)
	criteria(q, e, conditions)
	joinEager(q, e)
}

func existsBy(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	matching(q, e, q.Unit().Arg(args, 0))
}

func aggregate(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	q.Rule("named-property").Names(e, q.Unit().Arg(args, 0), fact.Read)
	matching(q, e, q.Unit().Arg(args, 1))
}

func findBy(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	matching(q, e, q.Unit().Arg(args, 0))
	defaultOrder(q, e)
	q.Rule("whole-entity").Load(e)
	notifyLoad(q, e)
}

func preload(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
	from(q, e, false)
	q.Rule("whole-entity").Scan(e)
}

func reload(q ormcall.Query, e *orm.Entity, _ *eval.Args) { findBy(q, e, eval.With()) }

func exists(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	given := options(q, e, args)
	where(q, e, given)
	joinEager(q, e)
	q.Relations(e, q.Option(given, "relations"), func(ormcall.Query, *orm.Entity, []string) {})
}

func where(q ormcall.Query, e *orm.Entity, options *eval.Value) {
	from(q, e, q.Option(options, "withDeleted").Text == "true")
	if conditions := q.Option(options, "where"); conditions.Kind == eval.String {
		q.Rule("where").Fragment(newScope(q, e), conditions, fact.Read)
	} else {
		q.Rule("where").Filter(e, conditions)
	}
}

func find(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	given := options(q, e, args)
	option := func(name string) *eval.Value { return q.Option(given, name) }
	where(q, e, given)
	q.Rule("order").Filter(e, option("order"))
	if option("order").Absent() {
		defaultOrder(q, e)
	}
	selection(q, e, option("select"))
	if option("loadEagerRelations").Text != "false" {
		loadEager(q, e)
	}
	loadRelations(q, e, option("relations"), option("select"))
	relationIDs(q, e, option("loadRelationIds"))
	joinOption(q, e, option("join"))
}

func selection(q ormcall.Query, e *orm.Entity, selected *eval.Value) {
	q = q.Maybe(selected.Kind == eval.Union).Rule("select")
	identify(q, e)
	notifyLoad(q, e)
	for _, v := range selected.Alternatives() {
		switch v.Kind {
		case eval.Literal:
			q.Rule("whole-entity").Scan(e)
		case eval.List:
			q.Names(e, v, fact.Read)
		default:
			q.Flags(e, v, func(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop, value *eval.Value) {
				if a == nil && value != nil {
					q.LacksKey(e, "field", p)
				}
			})
		}
	}
}

// loadRelations loads each relation with what the selection says of it, and with its own eager relations.
func loadRelations(q ormcall.Query, e *orm.Entity, relations, selected *eval.Value) {
	q.Relations(e, relations, func(q ormcall.Query, to *orm.Entity, path []string) {
		inner := selected
		for _, name := range path {
			inner = q.Option(ormcall.Only(inner, eval.Object), name)
		}
		selection(q, to, inner)
		loadEager(q, to)
	})
}

// relationIDs reads loadRelationIds, which is true or lists the relations.
func relationIDs(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	if ormcall.Off(v) || v.Kind != eval.Literal && v.Kind != eval.Object {
		return
	}
	listed := q.Option(v, "relations")
	names := eval.OneOf(q.Elements(listed)...).Constants()
	for _, a := range e.With(orm.Deferred) {
		if names == nil || slices.Contains(names, a.Name) {
			q.Rule("relation").LoadKeys(a)
		}
	}
}

// joinOption reads { alias: 'a', leftJoinAndSelect: { b: 'a.bs' } }.
func joinOption(q ormcall.Query, e *orm.Entity, join *eval.Value) {
	u := q.Unit()
	aliases := map[string]*orm.Entity{text(u.Member(join, "alias")): e}
	q.Entries(join, func(q ormcall.Query, kind eval.Prop) {
		q.Entries(u.Value(kind), func(q ormcall.Query, p eval.Prop) {
			aliases[p.Name], _ = q.JoinPath(aliases, text(u.Value(p)))
			if strings.HasSuffix(kind.Name, "AndSelect") {
				q.Rule("whole-entity").Scan(aliases[p.Name])
			}
		})
	})
}

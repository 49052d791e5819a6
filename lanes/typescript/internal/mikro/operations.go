package mikro

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

type operation func(ormcall.Query, *orm.Entity, *eval.Args)

func bind(run operation, args *eval.Args) func(ormcall.Query, *orm.Entity) {
	return func(q ormcall.Query, e *orm.Entity) { run(q, e, args) }
}

var (
	// operations take an entity's name first, unless they are a repository's. rowOperations take an instance.
	operations, rowOperations = map[string]operation{}, map[string]operation{}
	relationOperations        = map[string]func(ormcall.Query, *orm.Attribute, *eval.Args){
		"add": addItems, "remove": removeItems, "removeAll": removeItems, "set": setItems,
		"init": loadItems, "load": loadItems, "loadOrFail": loadItems, "loadItems": loadItems, "matching": loadItems,
		"loadCount": countItems,
	}
)

func init() {
	add := func(to map[string]operation, run operation, methods string) {
		for name := range strings.FieldsSeq(methods) {
			to[name] = run
		}
	}
	add(operations, find, "find findOne findOneOrFail findAndCount findByCursor")
	add(operations, findAll, "findAll stream")
	add(operations, count, "count")
	add(operations, create, "create")
	add(operations, insert, "insert insertMany nativeInsert")
	add(operations, upsert, "upsert upsertMany")
	add(operations, nativeUpdate, "nativeUpdate")
	add(operations, nativeDelete, "nativeDelete")
	add(rowOperations, assign, "assign")
	add(rowOperations, persist, "persist persistAndFlush")
	add(rowOperations, remove, "remove removeAndFlush")
	add(rowOperations, populateRow, "populate")
	add(rowOperations, refresh, "refresh refreshOrFail init")
}

func newQuery(b statement.Builder) ormcall.Query {
	u := b.Unit
	return ormcall.New(b, &ormcall.Style{
		Groups: strings.Fields("$and $or $not $some $none $every"), Condition: condition, Keys: typedKeys,
		EntityOf: func(class ir.Node) *orm.Entity { return entityOf(u, u.Eval(class, nil)) },
	}, "mikro-orm-entity")
}

// typedKeys reads EntityData<T> and its like, which may have any of T's properties.
func typedKeys(q ormcall.Query, v *eval.Value) (props []eval.Prop, ok bool) {
	if !v.From(scope) || !strings.HasSuffix(v.Path, "EntityData#") || len(v.Items) == 0 {
		return nil, false
	}
	props, rest := q.Unit().Props(v.Items[0])
	return props, rest == nil
}

// condition reads a relation that is compared with a key or an entity, and the operators.
func condition(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
	value := q.Unit().Value(p).Present().Alternatives()[0]
	switch {
	case a == nil && slices.Contains([]string{"$and", "$or", "$not", "$some", "$none", "$every"}, p.Name):
		return false
	case a == nil && strings.HasPrefix(p.Name, "$"): // an operator in the place of conditions is on the key
		q.Use(q.Root(e))
	case a == nil || !a.IsLink() || value.Kind == eval.Object:
		return false
	default:
		q.Use(a.Path())
	}
	return true
}

// where reads conditions, or the keys and entities that stand for them.
func where(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	isKey := func(v *eval.Value) bool {
		return v.Kind == eval.String || v.Kind == eval.Literal && !v.Absent() ||
			v.Package == eval.Global && v.Kind == eval.External ||
			q.IsRow(v)
	}
	q.From(e)
	all := eval.OneOf(q.Elements(v.Present())...).Alternatives()
	if slices.ContainsFunc(all, isKey) {
		q.Rule("key").Use(q.Root(e))
	}
	q.Rule("where").Filter(e, eval.OneOf(slices.DeleteFunc(slices.Clone(all), isKey)...))
	applyFilters(q, e)
}

// applyFilters reads the default filters, which a call or its manager may switch off.
func applyFilters(q ormcall.Query, e *orm.Entity) {
	for _, filter := range sourceOf(e).filters {
		cond := q.Unit().Member(filter, "cond")
		if cond.Kind == eval.Function {
			cond = q.Unit().Call(cond, nil)
		}
		if ormcall.On(q.Unit().Member(filter, "default")) {
			q.Maybe(true).Rule("filter").Whole().Filter(e, ormcall.Only(cond, eval.Object))
		}
	}
}

// joinFiltered joins the required relations whose entity has a filter, since a row is hidden with its target, and
// the eager ones, which even a count may join.
func joinFiltered(q ormcall.Query, e *orm.Entity) {
	for _, a := range e.Attributes {
		if a.InRow() && a.Target != nil && (sourceOf(a.Target).filters != nil || !a.Is(orm.Lazy)) {
			applyFilters(q, q.Maybe(true).Whole().Follow(a))
		}
	}
}

func count(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	where(q, e, q.Unit().Arg(args, 0))
	joinFiltered(q, e)
	if q.HasJoins() {
		q.Maybe(true).Rule("key").Whole().Use(q.Root(e))
	}
}

func countItems(q ormcall.Query, a *orm.Attribute, _ *eval.Args) {
	if to := q.Follow(a); to != nil {
		count(q, to, eval.With())
	}
}

func findAll(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	options := q.Unit().Arg(args, 0)
	find(q, e, eval.With(q.Option(options, "where"), options))
}

func find(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	options := q.Unit().Arg(args, 1)
	where(q, e, q.Unit().Arg(args, 0))
	joinFiltered(q, e)
	q.Notify(listenersOf(q.Unit(), e), "onLoad")
	if options.Kind == eval.List { // the form of version 4
		options = &eval.Value{Kind: eval.Object, Fields: []eval.Prop{eval.NewProp("populate", options)}}
	}
	q.Rule("order").Filter(e, q.Option(options, "orderBy"))
	q.Rule("where").Filter(e, ormcall.Only(q.Option(options, "populateWhere"), eval.Object))
	fields := q.Option(options, "fields")
	if fields.Kind != eval.List {
		q.Rule("whole-entity").Load(e)
	}
	q.Rule("key").Whole().Use(q.Root(e))
	paths(q.Rule("select"), e, fields, false)
	paths(q.Rule("populate"), e, q.Option(options, "populate"), fields.Kind != eval.List)
}

// paths reads a list of dotted properties. With loads, each relation on the way is loaded whole.
func paths(q ormcall.Query, e *orm.Entity, v *eval.Value, loads bool) {
	if ormcall.On(v) {
		v = eval.Text("*")
	}
	unknown := q.Spelled(v, func(q ormcall.Query, path string) {
		path, _, _ = strings.Cut(path, ":")
		walk(q, e, strings.Split(path, "."), loads)
	})
	for _, v := range unknown {
		if v.Kind != eval.Literal {
			q.Gap(v, "the properties to load could not be followed")
		}
	}
}

func walk(q ormcall.Query, e *orm.Entity, names []string, loads bool) {
	if len(names) == 0 || e == nil || names[0] == "$infer" {
		return
	}
	switch a := q.Attribute(e, names[0]); {
	case names[0] == "*" && !loads:
		q.Scan(e)
	case names[0] == "*":
		for _, a := range e.Attributes {
			q.Select(a.Path())
		}
	case a == nil:
		q.Lacks(e, "property", names[0])
	case a.Kind == orm.Embedded && len(names) > 1:
		walk(q, ormcall.Parts(e, a.Name, a.Parts), names[1:], loads)
	case !a.IsLink() || a.InRow() && !loads && len(names) == 1:
		q.Use(a.Path())
	default:
		to := q.Follow(a)
		if to == nil {
			return
		}
		applyFilters(q, to)
		q.Rule("order").Whole().Filter(to, q.Unit().Member(propertyOf(a).options, "orderBy"))
		if loads {
			q.Load(to)
		}
		walk(q, to, names[1:], loads)
	}
}

func populateRow(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	paths(q.Rule("populate"), e, q.Unit().Arg(args, 0), true)
}

func refresh(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	find(q, e, eval.With(eval.Text(""), ormcall.Only(q.Unit().Arg(args, 0), eval.Object)))
}

// insertWhole inserts an entity whose properties may be set anywhere before the flush.
func insertWhole(q ormcall.Query, e *orm.Entity) {
	q.Rule("new-entity").AllColumns(fact.Insert, e, orm.NoInsert)
	q.Rule("new-entity").Whole().Touch(fact.Insert, e.Primary.Table, e.Discriminator)
	created(q, e)
}

func persist(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
	for _, row := range eval.OneOf(q.Elements(q.Unit().Eval(q.Node().Get(ir.Arg), nil))...).Alternatives() {
		isLoaded := row.Base != nil && row.Kind == eval.Instance
		if isLoaded { // it is managed already, and its changes are statements where they are made
			q.Maybe(true).Touch(fact.Write, e.Primary.Table)
		} else {
			insertWhole(q.Maybe(row.Args == nil), e)
		}
	}
}

func store(q ormcall.Query, e *orm.Entity, v *eval.Value, mode fact.Mode) {
	q.Values(e, v, mode, func(q ormcall.Query, a *orm.Attribute, p eval.Prop) {
		q = q.Rule("relation")
		if a.InRow() {
			q.Columns(mode, a)
		} else if !q.IsRow(p.Owner()) {
			q.Touch(fact.Write, a.Table, slices.Concat(a.Link.Near, a.Link.Far)...)
		}
		for _, nested := range eval.OneOf(q.Elements(q.Unit().Value(p))...).Alternatives() {
			if a.Target != nil && nested.Kind == eval.Object && p.Node.Contains(nested.Node) {
				store(q.Maybe(true), a.Target, nested, fact.Write)
			}
		}
	})
}

func create(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	store(q.Tolerant(), e, q.Unit().Arg(args, 0), fact.Insert)
	created(q, e)
	if class := sourceOf(e).class; eval.ConstructorOf(class).Exists() {
		insertWhole(q.Maybe(true), e)
	}
}

func insert(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	store(q, e, q.Unit().Arg(args, 0), fact.Insert)
	readBack(q, e)
}

func upsert(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	insert(q, e, args)
	store(q, e, q.Unit().Arg(args, 0), fact.Write)
	conflict := ormcall.Only(q.Option(q.Unit().Arg(args, 1), "onConflictFields"), eval.List)
	q.Rule("conflict").Names(e, conflict, fact.Read)
	// Without those the conflict is on a key among the values, and the rest of the row is then loaded.
	q.Maybe(true).Rule("whole-entity").Scan(e)
	q.NotifyStore(listenersOf(q.Unit(), e), "Upsert", e, fact.Insert)
}

func assign(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	store(q.Tolerant().Maybe(true), e, q.Unit().Arg(args, 0), fact.Write)
	changed(q, e)
}

func nativeUpdate(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	where(q, e, q.Unit().Arg(args, 0))
	update(q, e, q.Unit().Arg(args, 1))
}

// update writes only what it is given, since no hook of the entity runs.
func update(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	q.Touch(fact.Write, e.Primary.Table)
	q.Rule("value").Each(e, v, fact.Write, func(q ormcall.Query, p eval.Prop) {
		if a := q.Attribute(e, p.Name); a != nil {
			q.Columns(fact.Write, a)
			if value := q.Unit().Value(p); value.From(scope) && value.Path == "raw()" {
				q.Fragment(ormcall.Scope{Main: e}, q.Unit().Arg(value.Args, 0), fact.Read)
			}
		} else {
			q.LacksKey(e, "property", p)
		}
	})
}

func nativeDelete(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	where(q, e, q.Unit().Arg(args, 0))
	q.Touch(fact.Delete, e.Primary.Table)
}

func remove(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
	q.Remove(e)
	notify(q, e, "Delete")
}

func addItems(q ormcall.Query, a *orm.Attribute, _ *eval.Args) {
	if a.Kind == orm.ToMany {
		q.Maybe(true).Rule("collection").Link(a, fact.Write, fact.Write)
	}
}

func removeItems(q ormcall.Query, a *orm.Attribute, _ *eval.Args) {
	switch q = q.Maybe(true).Rule("collection"); {
	case a.OwnsTable():
		q.Touch(fact.Delete, a.Table)
		q.Use(a.Path())
	case a.Is(orm.RemovesOrphans):
		q.Remove(a.Target)
	default:
		q.Link(a, fact.Write, fact.Write)
	}
}

func setItems(q ormcall.Query, a *orm.Attribute, args *eval.Args) {
	addItems(q, a, args)
	removeItems(q, a, args)
}

func loadItems(q ormcall.Query, a *orm.Attribute, args *eval.Args) {
	if to := q.Follow(a); to != nil {
		findAll(q, to, eval.With(ormcall.Only(q.Unit().Arg(args, 0), eval.Object)))
	}
}

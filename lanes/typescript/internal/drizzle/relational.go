package drizzle

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// relationalQuery reads db.query.users.findMany(…).
func relationalQuery(site *script.Site, b statement.Builder) func() {
	u, callee := b.Unit, site.Callee
	written := site.Node.Get(ir.Callee).Get(ir.Base)
	key, holder := written.Text(), written.Get(ir.Base).Text()
	if IsFrom(callee) && callee.Base.Base != nil {
		key, holder = callee.Base.Text, callee.Base.Base.Text
	}
	if holder != "query" && holder != "_query" {
		return nil
	}
	table, hasSchema := tableNamed(u, callee, key, site.Node.File.Path)
	if b.Guessed = !IsFrom(callee) && !mentionsColumn(u, site.Args); b.Guessed {
		u.Need(callee)
	}
	r := newReader(b)
	tables := r.tablesOf(table)
	switch {
	case tables != nil:
		return func() {
			r.find(tables[0], table, u.Arg(site.Args, 0))
			r.Emit(key + "." + site.Node.Get(ir.Callee).Text())
			r.Describe(site.Node, func(s rowflow.Statement) flow.Value {
				row := r.found(s, tables[0], u.Arg(site.Args, 0), maxNesting)
				if s.Name == "findMany" {
					return s.List(s.Line, row)
				}
				return row
			})
		}
	case hasSchema && table.Absent() && written.Kind() == ir.Member:
		return func() {
			r.Fault("the Drizzle schema has no table " + key)
			r.Emit(key + "." + callee.Text)
		}
	}
	r.Gap(callee, "the query's table is not known here")
	return nil
}

// mentionsColumn reports whether the arguments hold a column, which proves that they are for Drizzle.
func mentionsColumn(u *script.Unit, args *eval.Args) bool {
	for member := range args.Node(0).Find(ir.Member) {
		if e, _ := columnOf(u, u.Briefly(member, args.Env)); e != nil {
			return true
		}
	}
	return false
}

// tableNamed returns the table that a client has under a key. Its own schema has the last word, if that is known.
func tableNamed(u *script.Unit, callee *eval.Value, key, file string) (table *eval.Value, hasSchema bool) {
	for v := callee; v != nil && IsFrom(v); v = v.Base {
		if schema := schemaOf(u, v); schema != nil {
			if table = u.Member(schema, key); creation(table) != nil {
				return table, true
			}
			props, rest := u.Props(schema)
			if rest == nil && !slices.ContainsFunc(props, func(p eval.Prop) bool { return p.Name == key }) {
				return eval.Undefined, true
			}
		}
	}
	for _, call := range ormcall.Nearest(u, clientKey, file) {
		if schema := schemaOf(u, u.Eval(call, nil)); schema != nil && creation(u.Member(schema, key)) != nil {
			return u.Member(schema, key), false
		}
	}
	if variables := ormcall.Nearest(u, variableKey+key, file); variables != nil {
		return u.Eval(variables[0], nil), false
	}
	return eval.Anything, false
}

// schemaOf returns the tables of a client that is made by drizzle(…) or written as a type, or nil.
func schemaOf(u *script.Unit, client *eval.Value) *eval.Value {
	candidates := client.Items
	if client.Args != nil && chain.Name(client.Base) == "drizzle" {
		for _, options := range u.AllArgs(client.Args) {
			if options.Kind == eval.Object {
				candidates = append(slices.Clip(candidates), u.Member(options, "schema"),
					u.Member(options, "relations"))
			}
		}
	}
	for _, v := range candidates {
		if IsFrom(v) && v.Args != nil && chain.Name(v.Base) == "defineRelations" {
			v = u.Arg(v.Args, 0)
		}
		if v.Kind == eval.Module || v.Kind == eval.Object && v.Base == nil {
			return v
		}
	}
	return nil
}

// find reads the options of a relational query, or of one of its relations.
func (r reader) find(e *orm.Entity, table, options *eval.Value) {
	u := r.Unit()
	r.From(e)
	outer := r.tables
	r.tables = append([]*orm.Entity{e}, outer...)
	r.columns(e, r.Option(options, "columns"))
	for _, name := range []string{"where", "orderBy", "extras"} {
		r.with(r.Rule(name)).option(e, table, r.Option(options, name), name == "extras")
	}
	unknown := r.Entries(r.Option(options, "with"), func(q ormcall.Query, p eval.Prop) {
		on, value := q.Switched(p)
		if value == nil {
			return
		}
		if to, target := r.with(on).follow(e, p); to != nil {
			r.with(on).find(to, target, value)
		}
	})
	for _, v := range unknown {
		r.Gap(v, "the relations to load could not be followed")
	}
	if u.Need(table); outer != nil {
		r.tables = outer
	}
}

// option reads SQL, a callback that makes it, or the objects of the second relational API.
func (r reader) option(e *orm.Entity, table, v *eval.Value, isNamed bool) {
	u := r.Unit()
	r = r.with(r.Maybe(v.Kind == eval.Union))
	for _, alternative := range v.Alternatives() {
		switch {
		case alternative.Kind == eval.Function:
			r.expression(u.Call(alternative, eval.With(table, operators)))
		case alternative.Kind == eval.Object && isNamed:
			r.unknown(r.Entries(alternative, func(q ormcall.Query, p eval.Prop) {
				r.with(q).option(e, table, u.Value(p), false)
			})...)
		case alternative.Kind == eval.Object || alternative.Kind == eval.Instance:
			r.Filter(e, alternative)
		default:
			r.expression(alternative)
		}
	}
}

// condition reads the keys of a filter that are no columns.
func (r reader) condition(e *orm.Entity, p eval.Prop) bool {
	u := r.Unit()
	switch p.Name {
	case "AND", "OR", "NOT":
		return false
	case "RAW":
		key, _ := e.Source.(tableKey)
		r.option(e, u.Eval(key.outer, nil), u.Value(p), false)
	default:
		if to, _ := r.follow(e, p); to != nil {
			r.Filter(to, ormcall.Only(u.Value(p), eval.Object))
		}
	}
	return true
}

// columns reads a selection, which either lists the columns to return or those to leave out.
func (r reader) columns(e *orm.Entity, selection *eval.Value) {
	if slices.ContainsFunc(selection.Alternatives(), (*eval.Value).Absent) {
		r.Maybe(!selection.Absent()).Rule("whole-table").Scan(e)
	}
	var omitted []string
	isList := false
	r.Rule("select").Each(e, selection, fact.Read, func(q ormcall.Query, p eval.Prop) {
		on, value := q.Switched(p)
		switch a := q.Attribute(e, p.Name); {
		case a == nil:
			q.Tolerant().LacksKey(e, "field", p)
		case value == nil:
			omitted = append(omitted, p.Name)
		default:
			on.Use(a.Path())
		}
		isList = isList || value != nil
	})
	for _, a := range e.Attributes {
		if omitted != nil && !isList && !slices.Contains(omitted, a.Name) {
			r.Rule("whole-table").Whole().Use(a.Path())
		}
	}
}

// follow joins the relation that a key names, and returns the table at its other end.
func (r reader) follow(e *orm.Entity, p eval.Prop) (*orm.Entity, *eval.Value) {
	u := r.Unit()
	key, _ := e.Source.(tableKey)
	all := relationsOf(u, key)
	at := slices.IndexFunc(all, func(rel relation) bool { return rel.name == p.Name })
	if at < 0 {
		r.Doubting(doubtOfRelations(all)).LacksKey(e, "relation", p)
		return nil, nil
	}
	rel, tables := all[at], r.tablesOf(all[at].target)
	if tables == nil {
		r.Gap(eval.Anything, "the table at the other end of "+p.Name+" is not known")
		return nil, nil
	}
	joins := rel.joins
	for _, back := range relationsOf(u, keyOf(creation(rel.target))) {
		made := creation(back.target)
		if joins == nil && made != nil && keyOf(made) == key && back.alias == rel.alias {
			joins = back.joins
		}
	}
	r.Rule("relation").From(tables[0])
	for _, join := range joins {
		r.Rule("relation").Equate(join.Left, join.Right)
	}
	return tables[0], rel.target
}

func doubtOfRelations(all []relation) string {
	if slices.ContainsFunc(all, func(rel relation) bool { return rel.name == "" }) || all == nil {
		return "the table's relations could not all be read"
	}
	return ""
}

// A relation is one side of a relation. One without joins takes those of the other side.
type relation struct {
	// name is empty for the relations that could not be read.
	name, alias string
	target      *eval.Value
	joins       []fact.Join
	isMany      bool
}

type relationsOfKey struct{ tableKey }

func relationsOf(u *script.Unit, key tableKey) []relation {
	return script.Shared(u, relationsOfKey{key}, func(u *script.Unit) (all []relation) {
		for _, call := range u.Lookup(relationsKey + key.outer.Symbol()) {
			args := &eval.Args{Call: call}
			all = append(all, readRelations(u, u.Call(u.Arg(args, 1), eval.With(operators)), eval.Undefined)...)
		}
		for _, call := range u.Lookup(definedKey) {
			all = append(all, definedRelations(u, &eval.Args{Call: call}, key)...)
		}
		return all
	})
}

// definedRelations reads a table's part of defineRelations(schema, r => …).
func definedRelations(u *script.Unit, args *eval.Args, key tableKey) (all []relation) {
	schema := u.Arg(args, 0)
	helpers := eval.Merge(schema)
	for _, name := range []string{"one", "many"} {
		helpers.Fields = append(helpers.Fields, eval.NewProp(name, u.Member(operators, name)))
	}
	tables, _ := u.Props(u.Call(u.Arg(args, 1), eval.With(helpers)))
	for _, p := range tables {
		if made := creation(u.Member(schema, p.Name)); made != nil && keyOf(made) == key {
			all = append(all, readRelations(u, u.Value(p), schema)...)
		}
	}
	return all
}

// readRelations reads the object of one table's relations. Only the second API has a schema.
func readRelations(u *script.Unit, object, schema *eval.Value) (all []relation) {
	props, rest := u.Props(object)
	if rest != nil {
		all = append(all, relation{target: eval.Anything})
	}
	for _, p := range props {
		v, rel := u.Value(p), relation{name: p.Name, target: eval.Anything}
		switch {
		case !IsFrom(v) || v.Args == nil:
		case schema.Absent():
			options := u.Arg(v.Args, 1)
			rel.target, rel.alias = u.Arg(v.Args, 0), ormcall.Text(u.Member(options, "relationName"))
			rel.joins = pair(columnNames(u, u.Member(options, "fields")),
				columnNames(u, u.Member(options, "references")))
		default:
			options := u.Arg(v.Args, 0)
			rel.target, rel.alias = u.Member(schema, v.Base.Text), ormcall.Text(u.Member(options, "alias"))
			rel.joins = definedJoins(u, u.Member(options, "from"), u.Member(options, "to"))
		}
		rel.isMany = strings.HasPrefix(v.Path, "many")
		all = append(all, rel)
	}
	return all
}

// definedJoins reads from and to, whose columns may each go through one of a junction table.
func definedJoins(u *script.Unit, from, to *eval.Value) (joins []fact.Join) {
	for _, end := range []*eval.Value{from, to} {
		if end.Kind != eval.List {
			end = eval.ListOf(end)
		}
		for _, v := range u.Elements(end) {
			if IsFrom(v) && v.Args != nil && v.Base.Text == "through" {
				joins = append(joins, pair(columnNames(u, v.Base.Base), columnNames(u, u.Arg(v.Args, 0)))...)
			}
		}
	}
	return append(joins, pair(columnNames(u, from), columnNames(u, to))...)
}

func pair(left, right []fact.ColumnName) (joins []fact.Join) {
	for i := range min(len(left), len(right)) {
		joins = append(joins, fact.Join{Left: left[i], Right: right[i]})
	}
	return joins
}

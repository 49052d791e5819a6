package knex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A model is an Objection model that has a table.
type model struct {
	u     *script.Unit
	class *eval.Value
	// table is as the model spells it, before Knex maps its case.
	table string
}

// newModel returns nil for a value that is no such model, or instance of one.
func newModel(u *script.Unit, v *eval.Value) *model {
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	if v.Kind != eval.Class && v.Kind != eval.Instance {
		return nil
	}
	m := &model{u: u, class: &eval.Value{Kind: eval.Class, Node: v.Node, Env: v.Env}}
	if m.table = ormcall.Text(m.static("tableName")); m.table == "" {
		return nil
	}
	return m
}

// static returns a static property, which may be a function that gives it.
func (m *model) static(name string) *eval.Value {
	v := m.u.Member(m.class, name)
	if v.Kind == eval.External { // Objection's own default, unless the file assigns one
		v = eval.Undefined
		for use := range m.class.Node.Uses() {
			if member := use.Parent(); member.Text() == name && member.Role() == ir.Target {
				v = m.u.Eval(member.Parent(), m.class.Env)
			}
		}
	}
	if v.Kind == eval.Function {
		return m.u.Call(v, eval.With())
	}
	return v
}

func (m *model) strings(name string) []string {
	v := m.static(name)
	if v.Kind == eval.List {
		v = eval.OneOf(m.u.Elements(v)...)
	}
	return v.Constants()
}

func (m *model) keys() []string {
	if keys := m.strings("idColumn"); keys != nil {
		return keys
	}
	return []string{"id"}
}

// column returns the column that a property is stored in, if it is.
func (m *model) column(property string) string {
	_, isRelation := m.relation(property)
	if isRelation || strings.HasPrefix(property, "$") || strings.HasPrefix(property, "#") ||
		slices.Contains(m.strings("virtualAttributes"), property) {
		return ""
	}
	property, _, _ = strings.Cut(property, ":")
	if mappers := m.static("columnNameMappers"); mappers.Is(objection, "snakeCaseMappers()") {
		return sqlbuild.SnakeCasing(m.u, m.u.Arg(mappers.Args, 0)).Apply(property)
	}
	return property
}

func declareModel(u *script.Unit, class ir.Node) {
	if !class.Get(ir.Extends).Exists() || class.Declaration() == nil || class.Has(ir.Interface) {
		return
	}
	v := u.Eval(class, nil)
	if _, library := u.Ancestry(v); library == nil || !library.From(objection) {
		return
	}
	if m := newModel(u, v); m != nil {
		table := fact.Table{Name: casingFor(u, class).Apply(m.table), Entity: class.Symbol(), Line: class.Line()}
		u.Out.Tables = append(u.Out.Tables, table)
	}
}

var modelOpeners = strings.Fields("query knexQuery $query relatedQuery $relatedQuery fetchGraph $fetchGraph")

// modelOf returns the model of a class, of an instance, or of the rows that a query returns.
func modelOf(u *script.Unit, v *eval.Value) *model {
	switch {
	case v == nil || !v.From(objection):
		return nil
	case v.This != nil:
		m := newModel(u, v.This)
		if m == nil || v.This.Kind == eval.Class {
			u.Need(v.This) // a subclass may have another table
		}
		return m
	}
	m := modelOf(u, v.Base)
	name := v.Text
	if v.Args != nil && strings.HasSuffix(v.Base.Text, "elatedQuery") {
		name = ormcall.Text(u.Arg(v.Args, 0))
	}
	if m != nil && name != "" && !isKnown(name) {
		if rel, isRelation := m.relation(name); isRelation {
			return rel.target
		}
	}
	return m
}

// open starts the query of a model, of one of its instances, or of one of its relations.
func (b *builder) open(origin *eval.Value) {
	u, opener := b.Unit(), origin.Base.Text
	b.model = modelOf(u, origin)
	if b.model == nil {
		b.From = []sqlbuild.Source{{SQL: b.Hole(origin)}}
		return
	}
	b.From = []sqlbuild.Source{b.Table("", b.model.table)}
	b.MapsRows = !b.model.static("columnNameMappers").Absent()
	switch owner := modelOf(u, origin.Base); opener {
	case "$query":
		b.byKey()
	case "relatedQuery", "$relatedQuery":
		name := ormcall.Text(u.Arg(origin.Args, 0))
		rel, isRelation := owner.relation(name)
		if !isRelation {
			b.From[0] = sqlbuild.Source{SQL: b.Hole(u.Arg(origin.Args, 0))}
			return
		}
		b.related = &rel
		b.link(rel)
		if rel.through != "" {
			b.Joins = append(b.Joins, sqlbuild.Join{Source: b.Table("", rel.through).SQL})
		}
	case "fetchGraph", "$fetchGraph":
		b.Select("1")
		expression := u.Arg(origin.Args, 0)
		if opener == "fetchGraph" { // the rows come first
			expression = u.Arg(origin.Args, 1)
		}
		b.graph(b.model, b.expression(expression), false)
	}
}

func (b builder) byKey() {
	for _, key := range b.model.keys() {
		b.Where.Add(false, sqlbuild.Quote(b.Target().Alias)+"."+b.Column(key)+" = ?")
	}
}

var (
	modelChange  = regexp.MustCompile(`^(insert|patch|update|delete|upsert)(Graph|WithRelated)?(AndFetch)?(ById)?$`)
	relationJoin = regexp.MustCompile(`^\w*[jJ]oinRelat(ed|ion)$`)
	graphLoads   = strings.Fields("withGraphFetched withGraphJoined eager joinEager mergeEager naiveEager")
	modelPassive = strings.Fields(`
		allowGraph allowEager clearAllowGraph clearWithGraph modifiers modifyGraph modifyEager page range for alias
		aliasFor context throwIfNotFound skipUndefined castTo runBefore runAfter onError omit pick traverse
		toKnexQuery eagerAlgorithm eagerOptions graphOptions applyFilter onBuild`)
)

func isModelMethod(method string) bool {
	return modelChange.MatchString(method) || relationJoin.MatchString(method) || slices.Contains(graphLoads, method) ||
		slices.Contains(modelPassive, method) ||
		slices.Contains([]string{"findById", "findByIds", "findOne", "relate", "unrelate"}, method)
}

// modelStep reads a step that is Objection's own, or that it gives another meaning. It reports whether the step is one.
func (b builder) modelStep(s chain.Step) bool {
	u := b.Unit()
	switch change := modelChange.FindStringSubmatch(s.Name); {
	case slices.Contains(modelOpeners, s.Name) || slices.Contains(modelPassive, s.Name):
	case s.Name == "findById" || s.Name == "findByIds":
		b.byKey()
	case s.Name == "findOne":
		b.condition(&b.Where, chain.Step{Name: "where", Args: s.Args})
	case slices.Contains(graphLoads, s.Name):
		b.graph(b.model, b.expression(u.Arg(s.Args, 0)), strings.Contains(strings.ToLower(s.Name), "join"))
	case relationJoin.MatchString(s.Name):
		b.joinRelated(b.model, b.expression(u.Arg(s.Args, 0)), "", u.Arg(s.Args, 1))
	case s.Name == "relate" || s.Name == "unrelate":
		b.Select("1")
		b.relate(s.Name == "relate")
	case change != nil:
		b.modelChange(s.Args, change[1], change[2] != "", change[3] != "", change[4] != "")
	default:
		return false
	}
	return true
}

func (b builder) modelChange(args *eval.Args, verb string, isGraph, fetches, byKey bool) {
	u := b.Unit()
	b.from, b.ReturnsStored = sqlbuild.Argument{Args: args}, fetches || verb == "insert"
	if byKey {
		b.byKey()
		b.from.Position = 1
	}
	values := u.Arg(args, b.from.Position)
	if fetches {
		b.Select("*")
	}
	if values.Absent() && verb != "delete" {
		values = eval.Anything // the instance that the query is made on
	}
	switch verb {
	case "delete":
		b.Verb = sqlbuild.Delete
	case "patch", "update":
		b.Verb = sqlbuild.Update
		b.store(&b.Values, values, fact.Write)
	default:
		b.insert(values)
		if rel := b.related; rel != nil && rel.through == "" && !rel.isOwned {
			b.Values.Set(b.columnName(rel.joins[0][1]).Column, sqlbuild.Parameter)
		} else {
			b.relate(true)
		}
		if verb == "upsert" {
			b.Values.Partial = true
			b.merge(eval.Undefined)
		}
	}
	if isGraph {
		b.storeGraph(b.model, values, verb == "upsert")
	}
}

// runHooks links the model's hook for a change, and stores the properties that it sets.
func (b builder) runHooks(values *sqlbuild.Values, mode fact.Mode) {
	u, name := b.Unit(), "$beforeUpdate"
	if mode == fact.Insert {
		name = "$beforeInsert"
	}
	frames, _ := u.Ancestry(u.InstanceOf(b.model.class))
	for _, frame := range frames {
		for hook := range frame.Node.All(ir.Item) {
			if hook.Text() != name {
				continue
			}
			for assignment := range hook.Own(ir.Assign) {
				target := assignment.Get(ir.Target)
				if column := b.model.column(target.Text()); target.Get(ir.Base).Kind() == ir.This && column != "" {
					values.Set(b.Casing.Apply(column), sqlbuild.Parameter)
					b.StoresElsewhere(b.Casing.Apply(column))
				}
			}
		}
	}
}

// A relation is an entry of relationMappings.
type relation struct {
	// target is nil if the class could not be followed.
	target *model
	// joins are pairs of "table.column". A relation through a table has two, each with that table's column second.
	joins   [][2]string
	through string
	modify  *eval.Value
	// isOwned says that the key is in the row of the model that has the relation.
	isOwned bool
}

func (m *model) relation(name string) (rel relation, ok bool) {
	if m == nil || name == "" {
		return rel, false
	}
	u := m.u
	mapping := u.Member(m.static("relationMappings"), name)
	if mapping.Kind != eval.Object {
		return rel, false
	}
	rel.target = newModel(u, u.Member(mapping, "modelClass"))
	rel.modify = ormcall.Only(eval.OneOf(u.Member(mapping, "modify"), u.Member(mapping, "filter")), eval.Function)
	rel.isOwned = u.Member(mapping, "relation").Text == "BelongsToOneRelation"
	column := func(path ...string) string {
		v := u.Path(u.Member(mapping, "join"), path...)
		return ormcall.Text(eval.OneOf(append(u.Elements(v), v)...))
	}
	from, to := column("from"), column("to")
	if tableOf(from) != m.table && tableOf(to) == m.table {
		from, to = to, from
	}
	rel.joins = [][2]string{{from, to}}
	if near := column("through", "from"); near != "" {
		rel.joins, rel.through = [][2]string{{column("from"), near}, {column("to"), column("through", "to")}},
			tableOf(near)
	}
	if rel.target == nil && to != "" { // modelClass may be a path, or a name that a base class resolves
		rel.target = &model{u: u, class: eval.Anything, table: tableOf(to)}
	}
	return rel, true
}

func tableOf(column string) string { return column[:max(0, strings.LastIndexByte(column, '.'))] }

func (r *reader) columnName(column string) fact.ColumnName {
	column = r.Casing.Apply(column)
	return fact.ColumnName{Table: tableOf(column), Column: column[strings.LastIndexByte(column, '.')+1:]}
}

// link reads the columns that tie a relation's ends, and those that its own filter names.
func (r *reader) link(rel relation) {
	for _, join := range rel.joins {
		r.Rule("relation").Equate(r.columnName(join[0]), r.columnName(join[1]))
	}
	if rel.modify.Kind != eval.Function || rel.target == nil || !r.Enter(rel.modify.Node) {
		return
	}
	defer r.Leave()
	q := &sqlbuild.Query{From: []sqlbuild.Source{r.Table("", rel.target.table)}, Columns: []string{"1"}}
	if rel.through != "" {
		q.Joins = []sqlbuild.Join{{Source: r.Table("", rel.through).SQL}}
	}
	sql := builder{reader: r, Query: q, model: rel.target}.read(r.within(rel.modify, nil)).String()
	r.Further = append(r.Further, sql)
}

// relate writes the key that ties a row to the owner of the relation that the query is on.
func (b builder) relate(adds bool) {
	if b.related != nil {
		b.tie(*b.related, adds)
	}
}

func (r *reader) tie(rel relation, adds bool) {
	q := r.Rule("relation")
	switch {
	case rel.through != "" && !adds:
		q.Touch(fact.Delete, r.Casing.Apply(rel.through))
	case rel.through != "":
		near, far := r.columnName(rel.joins[0][1]), r.columnName(rel.joins[1][1])
		q.Touch(fact.Write, near.Table, near.Column, far.Column)
	case rel.isOwned:
		key := r.columnName(rel.joins[0][0])
		q.Touch(fact.Write, key.Table, key.Column)
	default:
		key := r.columnName(rel.joins[0][1])
		q.Touch(fact.Write, key.Table, key.Column)
	}
}

// storeGraph writes the related objects inside the values of insertGraph or upsertGraph.
func (r *reader) storeGraph(m *model, v *eval.Value, isUpsert bool) {
	u := r.Unit()
	visit := func(name string, related *eval.Value) {
		rel, isRelation := m.relation(name)
		if !isRelation || rel.target == nil {
			return
		}
		table, values := r.Casing.Apply(rel.target.table), sqlbuild.Values{}
		r.Store(&values, related, sqlbuild.Storing{Table: table, Mode: fact.Write, Column: rel.target.column,
			Spell: r.value})
		r.Maybe(true).Rule("relation").Touch(fact.Write, table, values.Columns...)
		r.tie(rel, true)
		if isUpsert {
			r.Maybe(true).Rule("relation").Touch(fact.Delete, r.Casing.Apply(cmp.Or(rel.through, rel.target.table)))
		}
		if related.Kind != eval.Unknown && related.Kind != eval.Instance {
			r.storeGraph(rel.target, related, isUpsert)
		}
	}
	unknown := r.Entries(v, func(_ ormcall.Query, p eval.Prop) {
		if value := u.Value(p); ormcall.IsTyped(p) {
			visit(p.Name, eval.Anything)
		} else {
			visit(p.Name, value)
		}
	})
	relations, _ := u.Props(m.static("relationMappings"))
	for _, p := range relations {
		if unknown != nil {
			visit(p.Name, eval.Anything)
		}
	}
}

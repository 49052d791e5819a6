package knex

import (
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
	// dropped holds, by hook, the properties that it deletes.
	dropped map[string][]string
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
	if v.Kind == eval.External && v.Args == nil { // Objection's own default, unless the file assigns one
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
		slices.Contains(m.strings("virtualAttributes"), property) ||
		m.drops(fact.Insert, property) && m.drops(fact.Write, property) {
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
	switch {
	case v.Args != nil && strings.HasSuffix(v.Base.Text, "elatedQuery"):
		name = ormcall.Text(u.Arg(v.Args, 0))
	case isKnown(name) && (v.Base == nil || v.Base.Node.Parent().Text() != chain.Await):
		return m // a step of the query, though a relation may have its name
	}
	if rel, isRelation := m.relation(name); isRelation {
		return rel.target
	}
	return m
}

// open starts the query of a model, of one of its instances, or of one of its relations.
func (b *builder) open(c chain.Chain) {
	u, origin, opener := b.Unit(), c.Origin, c.Origin.Base.Text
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
		if c.Steps.Has("relate") { // it sends only the key
			b.From = []sqlbuild.Source{b.Table("", rel.holder())}
			return
		}
		if c.Steps.Has("insert", "insertAndFetch", "insertGraph", "insertGraphAndFetch") { // it looks nothing up
			return
		}
		// The owner is given by its key, unless this is a subquery of the owner's own query.
		b.link(rel, opener == "relatedQuery" && !c.Steps.Has("for"))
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
		toKnexQuery eagerAlgorithm eagerOptions graphOptions applyFilter onBuild modelClass`)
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
	case s.Name == "relate":
		b.Verb = sqlbuild.Update
		b.relate(true, u.Arg(s.Args, 0))
	case s.Name == "unrelate":
		b.Select("1")
		b.relate(false, eval.Undefined)
	case s.Name == "upsertGraph" || s.Name == "upsertGraphAndFetch":
		b.upsertGraph(u.Arg(s.Args, 0), s.Name != "upsertGraph")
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
			b.relate(true, values)
		}
	}
	if isGraph {
		b.storeGraph(b.model, values, false)
	}
}

// upsertGraph reads the rows that are there, and then inserts or updates only what differs from them.
func (b builder) upsertGraph(values *eval.Value, fetches bool) {
	b.byKey()
	b.Select("1")
	if fetches {
		b.Select("*")
	}
	b.storeRelated(b.model, values, b.model.column, true)
	b.storeGraph(b.model, values, true)
}

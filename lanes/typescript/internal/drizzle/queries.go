package drizzle

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A reader reads the arguments of one statement.
type reader struct {
	ormcall.Query
	*progress
}

type progress struct {
	// tables are those that the statement selects from or changes, the main one first.
	tables []*orm.Entity
	seen   map[visit]bool
	depth  int
}

type visit struct {
	call ir.Node
	env  *eval.Env
}

func newReader(b statement.Builder) reader {
	r := reader{progress: &progress{seen: map[visit]bool{}}}
	style := &ormcall.Style{Keys: inferredKeys, SkipsUndefined: true, Groups: []string{"AND", "OR", "NOT"}}
	style.Value = func(q ormcall.Query, _ *orm.Attribute, p eval.Prop) { r.with(q).value(q.Unit().Value(p)) }
	style.Condition = func(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
		return a == nil && r.with(q).condition(e, p)
	}
	r.Query = ormcall.New(b, style, "drizzle-table")
	return r
}

func (r reader) with(q ormcall.Query) reader { return reader{q, r.progress} }

func (r reader) name() string {
	if r.tables == nil {
		return "subquery"
	}
	return r.tables[0].Name
}

// isNew reports whether the result of a call has yet to be read.
func (r reader) isNew(v *eval.Value) bool {
	at := visit{v.Node, v.Args.Env}
	if r.seen[at] || r.Unit().Exhausted() {
		return false
	}
	r.seen[at] = true
	return true
}

// inferredKeys reads typeof table.$inferInsert and its like.
func inferredKeys(q ormcall.Query, v *eval.Value) (props []eval.Prop, ok bool) {
	var made *eval.Value
	switch {
	case !IsFrom(v):
	case strings.HasPrefix(v.Text, "$infer"):
		made = creation(v.Base)
	case strings.HasPrefix(v.Path, "Infer") && len(v.Items) > 0:
		made = creation(v.Items[0])
	}
	if made == nil || entityOf(q.Unit(), made) == nil {
		return nil, false
	}
	for _, a := range entityOf(q.Unit(), made).Attributes {
		p := eval.NewProp(a.Name, eval.Anything)
		p.Maybe = true
		props = append(props, p)
	}
	return props, true
}

// tablesOf returns the tables that a value may be.
func (r reader) tablesOf(v *eval.Value) (tables []*orm.Entity) {
	for _, alternative := range v.Alternatives() {
		if made := creation(alternative); made != nil {
			if e := entityOf(r.Unit(), made); e != nil {
				tables = append(tables, e)
			}
		}
	}
	return tables
}

func (r reader) isSource(v *eval.Value) bool {
	isQuery := func(v *eval.Value) bool { return IsFrom(v) && v.Args != nil && creation(v) == nil }
	return r.tablesOf(v) != nil || slices.ContainsFunc(v.Alternatives(), isQuery)
}

// source reads what is selected from or joined, and returns its tables.
func (r reader) source(v *eval.Value) []*orm.Entity {
	tables := r.tablesOf(v)
	r.tables = append(r.tables, tables...)
	for _, e := range tables {
		r.Maybe(len(tables) > 1).From(e)
	}
	r.Unit().Need(v)
	for _, alternative := range v.Present().Alternatives() {
		if made := creation(alternative); made == nil {
			r.expression(alternative)
		} else if as := chain.Behind(alternative).Last("as"); as.Args != nil {
			r.expression(r.Unit().Arg(as.Args, 0))
		}
	}
	return tables
}

func (r reader) chain(c chain.Chain) {
	if !r.isNew(c.Origin) {
		return
	}
	u, first := r.Unit(), c.First()
	if !slices.Contains(changes, first.Name) {
		r.selection(first, c.Steps)
		return
	}
	subject := u.Arg(first.Args, 0)
	tables := r.tablesOf(subject)
	r.tables = append(r.tables, tables...)
	u.Need(subject)
	for _, e := range tables {
		r.with(r.OneOfSeveral(len(tables) > 1)).change(e, first.Name, c.Steps)
	}
}

func isSource(s chain.Step) bool { return s.Name == "from" || strings.Contains(s.Name, "Join") }

func (r reader) selection(first chain.Step, steps chain.Steps) {
	u := r.Unit()
	fields := u.Arg(first.Args, 0)
	if first.Name == "selectDistinctOn" {
		r.expression(fields)
		fields = u.Arg(first.Args, 1)
	}
	for _, s := range steps {
		if !isSource(s) {
			continue
		}
		step := r.with(r.Maybe(s.Optional))
		tables := step.source(u.Arg(s.Args, 0))
		for _, e := range tables {
			if fields.Absent() {
				step.Maybe(len(tables) > 1).Rule("whole-table").Scan(e)
			}
		}
	}
	r.with(r.Rule("select")).expression(fields)
	for _, s := range steps {
		r.with(r.Maybe(s.Optional)).clause(s)
	}
}

// clause reads a step that any kind of query may have.
func (r reader) clause(s chain.Step) {
	args := r.Unit().AllArgs(s.Args)
	switch {
	case isSource(s) && len(args) > 0:
		args = args[1:]
	case slices.Contains(clauses, s.Name):
	default:
		return
	}
	for _, arg := range args {
		r.with(r.Rule(s.Name)).expression(arg)
	}
}

var clauses = strings.Fields(`where having groupBy orderBy select
	union unionAll intersect intersectAll except exceptAll`)

func (r reader) change(e *orm.Entity, verb string, steps chain.Steps) {
	u := r.Unit()
	switch verb {
	case "insert":
		r.Touch(fact.Insert, e.Primary.Table)
		r.ListColumns(e)
	case "delete":
		r.Touch(fact.Delete, e.Primary.Table)
	}
	for _, s := range steps {
		step, first := r.with(r.Maybe(s.Optional)), u.Arg(s.Args, 0)
		switch s.Name {
		case "values":
			step.store(e, first, fact.Insert)
		case "set":
			step.store(e, first, fact.Write)
		case "select":
			step.AllColumns(fact.Insert, e, orm.NoInsert)
		case "onConflictDoUpdate", "onConflictDoNothing", "onDuplicateKeyUpdate":
			step.conflict(e, first)
		case "returning":
			if step.expression(first); first.Absent() {
				step.Rule("whole-table").Scan(e)
			}
		}
		if isSource(s) {
			step.source(first)
		}
		step.clause(s)
	}
}

// store writes an object's values. Drizzle passes over the keys that are no columns.
func (r reader) store(e *orm.Entity, v *eval.Value, mode fact.Mode) {
	isColumn := func(name string) bool { return r.Attribute(e, name) != nil }
	var objects []*eval.Value
	for _, object := range eval.OneOf(r.Elements(v)...).Alternatives() {
		if object.Kind == eval.Instance {
			object = r.Unit().Filter(object, isColumn)
		}
		objects = append(objects, object)
	}
	r.Tolerant().Values(e, eval.OneOf(objects...), mode, nil)
}

func (r reader) conflict(e *orm.Entity, options *eval.Value) {
	for _, name := range []string{"target", "where", "targetWhere", "setWhere"} {
		r.with(r.Rule("conflict")).expression(r.Option(options, name))
	}
	if set := r.Option(options, "set"); !set.Absent() {
		r.store(e, set, fact.Write)
	}
}

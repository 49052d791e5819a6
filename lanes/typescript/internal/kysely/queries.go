package kysely

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader spells one statement.
type reader struct {
	*sqlbuild.Reader
	// schema is that of the tables which name none.
	schema string
	// depth counts the callbacks around the steps being read.
	depth int
}

func (r reader) query(c chain.Chain) *sqlbuild.Query {
	if s := chain.Behind(c.Origin).Last("withSchema"); s.Args != nil {
		r.schema = ormcall.Text(r.Unit().Arg(s.Args, 0))
	}
	q := &sqlbuild.Query{}
	r.Note(c)
	r.apply(q, append(chain.Steps{c.First()}, c.Steps...))
	return q
}

// within returns the steps that a callback takes on the builder that it is given.
func (r reader) within(callback *eval.Value) chain.Steps {
	if callback.Present().Alternatives()[0].Kind != eval.Function {
		r.Gap(callback, "a function that adds to the query could not be followed")
	}
	c := builders.Within(r.Unit(), callback, nil)
	r.Note(c)
	return c.Steps
}

func (r reader) apply(q *sqlbuild.Query, steps chain.Steps) {
	for _, s := range steps {
		q.Varies = q.Varies || s.Optional || s.Name == "$if"
		if verb, isVerb := verbs[s.Name]; isVerb {
			q.Verb = verb
		}
		r.Step(s.Optional, func() { r.step(q, s) })
	}
}

func (r reader) step(q *sqlbuild.Query, s chain.Step) {
	u := r.Unit()
	first := func() *eval.Value { return u.Arg(s.Args, 0) }
	switch s.Name {
	case "selectFrom", "insertInto", "replaceInto", "updateTable", "mergeInto", "deleteFrom", "from":
		q.From = append(q.From, r.sources(first())...)
	case "using":
		q.From = append(q.From, r.sources(first())...)
		q.Where.Add(false, string(r.joinCondition(s)))
	case "with", "withRecursive":
		q.Recursive = q.Recursive || s.Name == "withRecursive"
		r.With(q, r.commonName(first()), func() string { return r.operand(u.Arg(s.Args, 1)) })
	case "select", "selectNoFrom", "returning":
		q.Select(r.references(first())...)
	case "selectAll", "returningAll":
		r.selectAll(q, first())
	case "where", "whereRef":
		q.Where.Add(false, r.predicate(s.Args, s.Name == "whereRef"))
	case "having", "havingRef":
		q.Having.Add(false, r.predicate(s.Args, s.Name == "havingRef"))
	case "groupBy":
		q.Groups = append(q.Groups, r.references(first())...)
	case "orderBy", "distinctOn":
		q.Orders = append(q.Orders, r.references(first())...)
	case "union", "unionAll", "intersect", "intersectAll", "except", "exceptAll":
		r.union(q, first())
	case "$if":
		if verdict := eval.Decide(s.Args.Node(0), s.Args.Env); verdict != eval.No {
			r.Combine(true)
			r.Step(verdict != eval.Yes, func() { r.apply(q, r.within(u.Arg(s.Args, 1))) })
		}
	case "$call":
		r.apply(q, r.within(first()))
	default:
		r.join(q, s)
		r.change(q, s)
	}
}

// commonName reads the name of a common table expression, which a callback may give.
func (r reader) commonName(v *eval.Value) string {
	if steps := chain.Behind(r.Unit().Call(v, eval.With(expressionBuilder))); v.Kind == eval.Function && steps != nil {
		v = r.Unit().Arg(steps[0].Args, 0)
	}
	return r.Text(v, r.Node())[0]
}

func (r reader) selectAll(q *sqlbuild.Query, tables *eval.Value) {
	if tables.Absent() {
		q.Select("*")
	}
	q.Select(r.Each(tables, func(table *eval.Value) []string {
		return []string{r.Column(r.Text(table, r.Node())[0] + ".*")}
	})...)
}

func (r reader) sources(v *eval.Value) (sources []sqlbuild.Source) {
	tables := map[string]sqlbuild.Source{}
	r.Unit().Need(ormcall.Only(v, eval.String))
	list := r.Each(v, func(v *eval.Value) []string {
		if v.Kind != eval.String {
			return r.expressions(v)
		}
		table := r.Table(r.schema, v.Text)
		tables[table.SQL] = table
		return []string{table.SQL}
	})
	if v.Kind == eval.Union && len(tables) > 1 {
		// The query is on one of them, so its columns cannot be placed. Each caller may know which.
		for _, sql := range list {
			r.Maybe(true).Touch(fact.Read, tables[sql].Table)
		}
		list = []string{r.Hole(v)}
	}
	for _, sql := range list {
		source := tables[sql]
		source.SQL = sql
		sources = append(sources, source)
	}
	return sources
}

func (r reader) join(q *sqlbuild.Query, s chain.Step) {
	kind, rest, isJoin := strings.Cut(s.Name, "Join")
	if !isJoin {
		return
	}
	for _, source := range r.sources(r.Unit().Arg(s.Args, 0)) {
		sql := strings.TrimSpace(strings.ToLower(rest) + " " + source.SQL)
		q.Joins = append(q.Joins, sqlbuild.Join{Kind: kind, Source: sql, On: r.joinCondition(s)})
	}
}

func (r reader) joinCondition(s chain.Step) (on sqlbuild.Condition) {
	u := r.Unit()
	switch second, third := u.Arg(s.Args, 1), u.Arg(s.Args, 2); {
	case second.Absent():
	case !third.Absent():
		on.Add(false, r.reference(second)+" = "+r.reference(third))
	default:
		r.conditions(&on, r.within(second))
	}
	return on
}

func (r reader) conditions(on *sqlbuild.Condition, steps chain.Steps) {
	for _, s := range steps {
		if r.Skips(s.Optional) {
			continue
		}
		switch s.Name {
		case "on", "onRef":
			on.Add(false, r.predicate(s.Args, s.Name == "onRef"))
		case "$call":
			r.conditions(on, r.within(r.Unit().Arg(s.Args, 0)))
		}
	}
}

func (r reader) union(q *sqlbuild.Query, v *eval.Value) {
	var seen []*eval.Value
	r.Each(r.called(v), func(v *eval.Value) []string {
		origin := builders.Origin(v)
		switch {
		case origin == nil:
			raw := sqlbuild.Source{SQL: "(" + r.operand(v) + ") as raw"}
			q.Unions = append(q.Unions, &sqlbuild.Query{Columns: []string{"*"}, From: []sqlbuild.Source{raw}})
		case (seen == nil || seen[len(seen)-1] != origin) && r.Enter(origin.Node):
			seen = append(seen, origin)
			q.Unions = append(q.Unions, r.query(builders.From(r.Unit(), origin)))
			r.Leave()
		}
		return nil
	})
}

// change reads the steps that give an insert, an update or a merge its values.
func (r reader) change(q *sqlbuild.Query, s chain.Step) {
	u, table := r.Unit(), q.Target().Table
	switch s.Name {
	case "values":
		r.store(&q.Values, table, fact.Insert, s.Args)
	case "set", "thenUpdateSet":
		r.store(&q.Values, table, fact.Write, s.Args)
	case "columns":
		for _, column := range eval.OneOf(r.Elements(u.Arg(s.Args, 0))...).Constants() {
			q.Values.Set(r.Casing.Apply(column), sqlbuild.Parameter)
		}
	case "expression":
		q.Rows = r.operand(u.Arg(s.Args, 0))
	case "onDuplicateKeyUpdate", "doUpdateSet":
		r.store(&q.Merges, table, fact.Write, s.Args)
	case "onConflict":
		r.conflict(q, r.within(u.Arg(s.Args, 0)))
	case "thenUpdate":
		r.apply(q, r.within(u.Arg(s.Args, 0)))
	case "thenInsertValues":
		var inserted sqlbuild.Values
		r.store(&inserted, table, fact.Insert, s.Args)
		r.Touch(fact.Insert, table, inserted.Columns...)
		q.Select(inserted.Expressions...)
	case "thenDelete":
		r.Touch(fact.Delete, table)
	}
}

func (r reader) conflict(q *sqlbuild.Query, steps chain.Steps) {
	r.depth++
	for _, s := range steps {
		switch s.Name {
		case "column", "columns":
			q.Conflict = append(q.Conflict, r.references(r.Unit().Arg(s.Args, 0))...)
		case "doUpdateSet":
			r.change(q, s)
		}
	}
}

// store reads objects, a callback that returns them, or a column and its value.
func (r reader) store(values *sqlbuild.Values, table string, mode fact.Mode, args *eval.Args) {
	u := r.Unit()
	given := r.called(u.Arg(args, 0))
	if name, isNamed := given.Constant(); isNamed {
		values.Set(r.Casing.Apply(name[strings.LastIndexByte(name, '.')+1:]), r.value(u.Arg(args, 1)))
		return
	}
	if !u.Arg(args, 1).Absent() {
		given = &eval.Value{Open: given.Open}
	}
	how := sqlbuild.Storing{Table: table, Mode: mode, Spell: r.value}
	if u.Arg(args, 0).Kind != eval.Function && r.depth == 0 {
		how.From.Args = args
	}
	r.Store(values, given, how)
}

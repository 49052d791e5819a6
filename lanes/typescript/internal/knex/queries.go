package knex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader spells one statement.
type reader struct{ *sqlbuild.Reader }

// A builder is one query of a statement while its steps are read.
type builder struct {
	*reader
	*sqlbuild.Query
	schema string
	// model is nil unless the query is Objection's.
	model *model
	// related is the relation that an Objection query is on, if any.
	related *relation
	// from is the argument whose values are being stored.
	from sqlbuild.Argument
	// steps are all those of the query, with the steps of its modifiers in their place.
	steps chain.Steps
}

func (r *reader) query(c chain.Chain) *sqlbuild.Query {
	r.Note(c)
	b := builder{reader: r, Query: &sqlbuild.Query{}}
	first := c.First()
	switch callee := c.Origin.Base; {
	case isClient(callee):
		first.Name = "from"
	case slices.Contains(modelOpeners, first.Name):
		b.open(c)
	}
	return b.read(append(chain.Steps{first}, c.Steps...))
}

// subquery reads the steps that a callback takes on a new builder.
func (r *reader) subquery(fn *eval.Value) (q *sqlbuild.Query, steps chain.Steps) {
	steps = r.within(fn, nil)
	return builder{reader: r, Query: &sqlbuild.Query{}}.read(steps), steps
}

func (r *reader) within(fn *eval.Value, args *eval.Args) chain.Steps {
	c := builders.Within(r.Unit(), fn, args)
	r.Note(c)
	return c.Steps
}

func (b builder) read(steps chain.Steps) *sqlbuild.Query {
	u := b.Unit()
	b.steps = b.modified(steps)
	if s := b.steps.Last("withSchema"); s.Args != nil {
		b.schema = ormcall.Text(u.Arg(s.Args, 0))
	}
	// The values of a change need its table, which a later step may name.
	for _, s := range b.steps {
		b.source(s)
	}
	for _, s := range b.steps {
		b.Varies = b.Varies || s.Optional
		b.Step(s.Optional, func() { b.step(s) })
	}
	if b.Verb == "" && b.Columns == nil && b.From != nil && !b.Skips(b.mayChooseColumns()) {
		b.Select(b.everything())
		if b.related != nil {
			b.selectExtras(*b.related)
		}
	}
	return b.Query
}

// mayChooseColumns reports whether a step that was left out as conditional keeps the query from selecting everything.
func (b builder) mayChooseColumns() bool {
	return slices.ContainsFunc(b.steps, func(s chain.Step) bool {
		return s.Optional && (slices.Contains(selecting, s.Name) || aggregate.MatchString(s.Name) ||
			slices.Contains(changing, s.Name) || modelChange.MatchString(s.Name))
	})
}

func (b builder) everything() string {
	if b.model != nil && b.Target().Alias != "" {
		return sqlbuild.Quote(b.Target().Alias) + ".*"
	}
	return "*"
}

// modified puts the steps of each modifier in its place.
func (b builder) modified(steps chain.Steps) (flat chain.Steps) {
	u := b.Unit()
	for _, s := range steps {
		if own, isOwn := b.ownSteps(s); isOwn {
			flat = append(flat, own...)
			continue
		}
		if s.Name != "modify" && s.Name != "applyFilter" && s.Name != "onBuild" {
			flat = append(flat, s)
			continue
		}
		args := append([]*eval.Value{eval.Library(pkg, "Knex.QueryBuilder#")}, u.AllArgs(s.Args)...)
		given := u.Arg(s.Args, 0)
		for _, fn := range eval.OneOf(b.Elements(given)...).Present().Alternatives() {
			if name, isNamed := fn.Constant(); isNamed && b.model != nil {
				fn = u.Member(b.model.static("modifiers"), name)
			}
			if fn.Kind != eval.Function || !b.Enter(fn.Node) {
				b.Gap(fn, "a function that adds to the query could not be followed")
				continue
			}
			for _, inner := range b.modified(b.within(fn, eval.With(slices.Delete(slices.Clone(args), 1, 2)...))) {
				inner.Optional = inner.Optional || s.Optional || given.Kind == eval.Union
				flat = append(flat, inner)
			}
			b.Leave()
		}
	}
	return flat
}

// source reads the steps that say what the query is on.
func (b builder) source(s chain.Step) {
	u := b.Unit()
	switch s.Name {
	case "with", "withRecursive", "withMaterialized", "withNotMaterialized":
		args := u.AllArgs(s.Args)
		if len(args) < 2 {
			return
		}
		name := b.Text(args[0], s.Args.Node(0))[0]
		if len(args) == 3 && args[1].Kind == eval.List {
			name += "(" + sqlbuild.List(eval.OneOf(u.Elements(args[1])...).Constants()) + ")"
		}
		b.Recursive = b.Recursive || s.Name == "withRecursive"
		b.reader.With(b.Query, name, func() string { return parenthesised(b.reference(args[len(args)-1])) })
	case "from", "table", "into", "batchInsert":
		if sources := b.sources(u.Arg(s.Args, 0)); sources != nil && (!s.Optional || b.From == nil) {
			b.From = sources
		}
	case "fromRaw":
		b.From = []sqlbuild.Source{{SQL: b.raw(s.Args)[0]}}
	case "alias":
		if b.model != nil && b.Target().Table != "" {
			b.From[0] = b.Table(b.schema, b.model.table+" as "+b.Text(u.Arg(s.Args, 0), s.Args.Node(0))[0])
		}
	}
}

func (b builder) sources(v *eval.Value) (sources []sqlbuild.Source) {
	u := b.Unit()
	u.Need(v)
	if names := v.Constants(); len(names) > 1 {
		// The query is on one of them, so its columns cannot be placed. Each caller may know which.
		for _, name := range names {
			b.Maybe(true).Touch(fact.Read, b.Table(b.schema, name).Table)
		}
		return []sqlbuild.Source{{SQL: b.Hole(v)}}
	}
	switch v = v.Present().Alternatives()[0]; {
	case v.Absent():
	case v.Kind == eval.String:
		sources = append(sources, b.Table(b.schema, v.Text))
	case v.Kind == eval.Object:
		b.Entries(v, func(_ ormcall.Query, p eval.Prop) {
			if table := u.Value(p); table.Kind == eval.String {
				sources = append(sources, b.Table(b.schema, table.Text+" as "+p.Name))
			} else {
				sources = append(sources, sqlbuild.Source{SQL: b.As(b.reference(table), p.Name)})
			}
		})
	default:
		sources = append(sources, sqlbuild.Source{SQL: b.reference(v)})
	}
	return sources
}

var (
	aggregate = regexp.MustCompile(`^(count|min|max|sum|avg)(Distinct)?$`)
	join      = regexp.MustCompile(`^(|inner|left|right|cross|full|outer)(Outer)?[jJ]oin$`)
	combining = strings.Fields("union unionAll intersect except")
	// passive methods name no table and no column.
	passive = strings.Fields(`
		as limit offset forUpdate forShare forNoKeyUpdate forKeyShare skipLocked noWait transacting timeout debug
		options connection clone clear clearSelect clearWhere clearOrder clearGroup clearHaving clearCounters
		queryContext comment hintComment ignore on withSchema queryBuilder from table into fromRaw with
		withRecursive withMaterialized withNotMaterialized modify wrap`)
	selecting = strings.Fields("select column columns first pluck distinct distinctOn returning")
	changing  = strings.Fields("insert upsert batchInsert update increment decrement del delete truncate")
	active    = slices.Concat(selecting, changing, strings.Fields(`groupBy groupByRaw orderBy orderByRaw joinRaw using
		updateFrom onConflict merge rank denseRank rowNumber jsonExtract jsonSet jsonInsert jsonRemove`))
)

// isKnown reports whether a method is one of a query builder's.
func isKnown(method string) bool {
	return slices.Contains(passive, method) || slices.Contains(active, method) || slices.Contains(combining, method) ||
		aggregate.MatchString(method) || join.MatchString(method) || predicateMethod.MatchString(method) ||
		isModelMethod(method)
}

func (b builder) step(s chain.Step) {
	u := b.Unit()
	all := func() *eval.Value { return eval.ListOf(u.AllArgs(s.Args)...) }
	switch {
	case slices.Contains(passive, s.Name) || slices.Contains(runners, s.Name):
	case b.model != nil && b.modelStep(s):
	case slices.Contains(selecting, s.Name):
		b.Select(b.references(all())...)
	case aggregate.MatchString(s.Name):
		b.aggregate(strings.TrimSuffix(s.Name, "Distinct"), all())
	case strings.HasPrefix(s.Name, "json"):
		b.Select(b.references(u.Arg(s.Args, 0))...)
	case slices.Contains([]string{"rank", "denseRank", "rowNumber"}, s.Name):
		order := b.references(eval.ListOf(ormcall.Only(u.Arg(s.Args, 1), eval.String, eval.List), u.Arg(s.Args, 2)))
		b.Select(b.As(sqlbuild.Either(order), ormcall.Text(u.Arg(s.Args, 0))))
	case s.Name == "groupBy":
		b.Groups = append(b.Groups, b.references(all())...)
	case s.Name == "groupByRaw":
		b.Groups = append(b.Groups, b.raw(s.Args)...)
	case s.Name == "orderBy":
		b.Orders = append(b.Orders, b.orders(u.Arg(s.Args, 0))...)
	case s.Name == "orderByRaw":
		b.Orders = append(b.Orders, b.raw(s.Args)...)
	case slices.Contains(combining, s.Name):
		b.union(all())
	case join.MatchString(s.Name) || s.Name == "joinRaw":
		b.join(s)
	case predicateMethod.MatchString(s.Name):
		if strings.Contains(strings.ToLower(s.Name), "having") {
			b.condition(&b.Having, s)
		} else {
			b.condition(&b.Where, s)
		}
	case !b.change(s):
		b.Gap(eval.Anything, "the query builder's method "+cmp.Or(s.Name, "[…]")+" is not known, and may add to it")
	}
}

func (b builder) aggregate(function string, args *eval.Value) {
	columns := b.references(args)
	if columns == nil || columns[0] == "" {
		columns = []string{"*"}
	}
	for _, column := range columns {
		operand, alias, _ := strings.Cut(column, " as `")
		if strings.HasSuffix(operand, "*") {
			operand = "*"
		}
		b.Select(function + "(" + operand + ") as `" + cmp.Or(alias, function+"`"))
	}
}

// orders spells a column, or a list of columns and of objects that name one.
func (b builder) orders(v *eval.Value) []string {
	return b.Each(v, func(v *eval.Value) []string {
		if v.Kind == eval.Object || v.Kind == eval.Instance {
			v = b.Option(v, "column")
		}
		return b.references(v)
	})
}

func (b builder) union(args *eval.Value) {
	var seen []*eval.Value
	for _, arg := range b.Unit().Elements(args) {
		b.Each(arg, func(v *eval.Value) []string {
			switch origin := builders.Origin(v); {
			case v.Kind == eval.Literal || origin != nil && slices.Contains(seen, origin):
			case v.Kind == eval.Function:
				q, _ := b.subquery(v)
				b.Unions = append(b.Unions, q)
			case origin != nil && b.Enter(origin.Node):
				seen, b.Unions = append(seen, origin), append(b.Unions, b.query(builders.From(b.Unit(), origin)))
				b.Leave()
			default:
				raw := sqlbuild.Source{SQL: parenthesised(b.reference(v)) + " as raw"}
				b.Unions = append(b.Unions, &sqlbuild.Query{Columns: []string{"*"}, From: []sqlbuild.Source{raw}})
			}
			return nil
		})
	}
	if b.From == nil && b.Unions != nil { // knex.union(a, b) has no query of its own
		first, rest := b.Unions[0], b.Unions[1:]
		first.With, first.Recursive = append(b.With, first.With...), b.Recursive || first.Recursive
		*b.Query = *first
		b.Unions = append(b.Unions, rest...)
	}
}

func (b builder) join(s chain.Step) {
	u := b.Unit()
	if s.Name == "joinRaw" {
		b.Joins = append(b.Joins, sqlbuild.Join{Raw: b.raw(s.Args)[0]})
		return
	}
	j := sqlbuild.Join{Kind: strings.Replace(join.FindStringSubmatch(s.Name)[1], "outer", "full", 1)}
	if rest := (&eval.Args{Call: s.Args.Call, Env: s.Args.Env, Skip: s.Args.Skip + 1}); !u.Arg(rest, 0).Absent() {
		b.condition(&j.On, chain.Step{Name: "on", Args: rest})
	}
	for _, source := range b.sources(u.Arg(s.Args, 0)) {
		j.Source = source.SQL
		b.Joins = append(b.Joins, j)
	}
}

// change reads the steps of an insert, an update or a delete, and reports whether the step is one.
func (b builder) change(s chain.Step) bool {
	u := b.Unit()
	first, second := u.Arg(s.Args, 0), u.Arg(s.Args, 1)
	b.from = sqlbuild.Argument{Args: s.Args}
	switch s.Name {
	case "insert", "upsert":
		b.insert(first)
		b.Select(b.references(ormcall.Only(second, eval.String, eval.List))...)
	case "batchInsert":
		b.from.Position = 1
		b.insert(second)
	case "update":
		b.Verb = sqlbuild.Update
		if name, isNamed := first.Constant(); isNamed {
			b.Values.Set(b.Casing.Apply(name[strings.LastIndexByte(name, '.')+1:]), b.value(second))
			break
		}
		b.store(&b.Values, first, fact.Write)
		b.Select(b.references(ormcall.Only(second, eval.String, eval.List))...)
	case "increment", "decrement":
		b.increment(first)
	case "del", "delete", "truncate":
		b.Verb = sqlbuild.Delete
		b.Select(b.references(ormcall.Only(first, eval.String, eval.List))...)
	case "using", "updateFrom":
		b.From = append(b.From, b.sources(first)...)
	case "onConflict":
		b.Conflict = b.references(ormcall.Only(first, eval.String, eval.List))
	case "merge":
		b.merge(first)
	default:
		return false
	}
	return true
}

func (b builder) insert(rows *eval.Value) {
	b.Verb = sqlbuild.Insert
	if rows.Kind == eval.Function || rows.Args != nil && builders.Origin(rows) != nil &&
		rows.Node.Parent().Text() != chain.Await {
		b.Rows = b.reference(rows)
		return
	}
	b.store(&b.Values, rows, fact.Insert)
}

func (b builder) store(values *sqlbuild.Values, v *eval.Value, mode fact.Mode) {
	how := sqlbuild.Storing{Table: b.Target().Table, Mode: mode, Spell: b.value, From: b.from}
	if b.model != nil {
		how.Column = func(property string) string {
			switch {
			case b.model.drops(mode, property):
				return ""
			case b.related != nil:
				return b.related.ownColumn(property)
			}
			return b.model.column(property)
		}
		b.runHooks(b.model, values, mode)
	}
	b.Store(values, v, how)
}

func (b builder) increment(columns *eval.Value) {
	b.Verb = sqlbuild.Update
	if columns.Kind == eval.Object {
		columns = b.Unit().Call(eval.Library(eval.Global, "Object.keys"), eval.With(columns))
	}
	unknown := b.Spelled(columns, func(_ ormcall.Query, name string) {
		if b.model != nil {
			name = cmp.Or(b.model.column(name), name)
		}
		b.Values.Set(b.Casing.Apply(name), b.Column(name)+" + ?")
	})
	for _, v := range unknown {
		b.Store(&b.Values, &eval.Value{Open: v.Open}, sqlbuild.Storing{Table: b.Target().Table, Mode: fact.Write})
	}
}

// merge reads what an insert updates on a conflict: the columns listed, the values given, or all that it inserts.
func (b builder) merge(given *eval.Value) {
	columns := eval.OneOf(b.Elements(given)...).Constants()
	switch {
	case given.Absent():
		columns = b.Values.Columns
		if b.Values.Partial {
			b.Maybe(true).Touch(fact.Write, b.Target().Table, fact.AllColumns)
		}
	case columns == nil:
		b.store(&b.Merges, given, fact.Write)
	}
	for _, column := range columns {
		b.Merges.Set(b.Casing.Apply(column), sqlbuild.Parameter)
	}
}

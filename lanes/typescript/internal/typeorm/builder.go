package typeorm

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var builders = chain.Library{
	Starts: func(callee *eval.Value) bool { return callee.From(pkg) && methodOf(callee) == "createQueryBuilder" },
	Ends: func(method string) bool {
		return strings.HasPrefix(method, "get") || method == "execute" || method == "stream" ||
			method == "createQueryBuilder"
	},
	Forks: []string{"subQuery", "clone"},
}

// A builder reads the steps of one query builder, or of one of its subqueries.
type builder struct {
	ormcall.Scope
	steps chain.Steps
	// selected holds the aliases whose every column is returned, and partial those with only some.
	selected, partial map[string]ormcall.Query
	mainAlias         string
	// inner is the entity of the first subquery, which stands in for a main one.
	inner  *orm.Entity
	writes bool
}

func build(u *script.Unit, site *script.Site) {
	for _, c := range builders.At(u, site) {
		standalone := u.InCopy() && (c.Start != site.Node || newStatement(u, site).Standalone)
		q := newQuery(statement.Builder{Unit: u, Call: c.Start, Standalone: standalone}).Rule("query-builder")
		b := newBuilder(newScope(q, nil), c.Steps)
		if named, args := subject(u, c.Origin.Base.Base, c.Origin.Args); !named.Absent() {
			b.source(q, named, u.Arg(args, 0))
			b.selected[b.mainAlias] = q
		}
		b.read(q)
		main := cmp.Or(b.Main, b.inner)
		if main == nil {
			u.Need(c.Origin)
			u.Gap(fact.GapStatement, c.Start, c.Start.Source(), "the query builder's entity is not known here")
			continue
		}
		if len(c.Lost) > 0 {
			q.Gap(eval.Anything, "the query builder is handed to code that could not be followed, which may add to it")
		}
		q.Emit(main.Name + ".createQueryBuilder")
		b.describe(q)
	}
}

func newScope(q ormcall.Query, main *orm.Entity) ormcall.Scope {
	u := q.Unit()
	scope := ormcall.Scope{Main: main, Aliases: map[string]*orm.Entity{}}
	scope.Table = func(name string) *orm.Entity { return entityOf(u, classOf(u, eval.Text(name))) }
	if main != nil {
		scope.Aliases[main.Name] = main
	}
	return scope
}

func newBuilder(outer ormcall.Scope, steps chain.Steps) *builder {
	scope := ormcall.Scope{Aliases: maps.Clone(outer.Aliases), Table: outer.Table}
	return &builder{
		Scope: scope, steps: inline(steps, false),
		selected: map[string]ormcall.Query{}, partial: map[string]ormcall.Query{},
	}
}

func isSubquery(s chain.Step) bool {
	return s.Name == "subQuery" || s.Inner.Has("from") && s.Name != "clone"
}

// inline puts the steps of brackets and clones among the builder's own, and leaves subqueries as they are.
func inline(steps chain.Steps, optional bool) (flat chain.Steps) {
	for _, s := range steps {
		s.Optional = s.Optional || optional
		flat = append(flat, s)
		if !isSubquery(s) {
			flat = append(flat, inline(s.Inner, s.Optional || s.Name == "clone")...)
		}
	}
	return flat
}

func (b *builder) read(q ormcall.Query) {
	// A condition may name an alias that a later step declares.
	for _, s := range b.steps {
		b.declare(q.Maybe(s.Optional), s)
	}
	for _, s := range b.steps {
		if isSubquery(s) {
			inner := newBuilder(b.Scope, s.Inner)
			inner.read(q.Maybe(s.Optional))
			b.inner = cmp.Or(b.inner, inner.Main, inner.inner)
		}
		b.apply(q.Maybe(s.Optional), s)
	}
	if b.Main != nil && !b.writes {
		b.finishSelect(q)
	}
}

func (b *builder) finishSelect(q ormcall.Query) {
	from(q, b.Main, b.steps.Has("withDeleted"))
	returnsRaw := b.steps.Has("getRawMany", "getRawOne", "execute", "stream", "getQuery")
	returnsEntities := b.steps.Has("getMany", "getOne", "getOneOrFail", "getManyAndCount", "getRawAndEntities")
	if b.steps.Has("getCount", "getExists") && !returnsRaw && !returnsEntities {
		countKeys(q, b.Main)
		return
	}
	if !b.steps.Has("orderBy", "addOrderBy") {
		defaultOrder(q, b.Main)
	}
	for _, alias := range slices.Sorted(maps.Keys(b.selected)) {
		b.selected[alias].Rule("whole-entity").Scan(b.Aliases[alias])
		if returnsEntities && b.Aliases[alias] != nil {
			notifyLoad(q, b.Aliases[alias])
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(b.partial)) {
		if returnsEntities {
			identify(b.partial[alias], b.Aliases[alias])
		}
	}
}

// source adds an entity under an alias, and returns it. The first is the main one.
func (b *builder) source(q ormcall.Query, named, alias *eval.Value) *orm.Entity {
	found := entities(q.Unit(), named, named)
	if found == nil {
		return nil
	}
	name := cmp.Or(text(alias), found[0].Name)
	b.Aliases[name] = found[0]
	if b.Main == nil {
		b.Main, b.mainAlias = found[0], name
	}
	return found[0]
}

// declare reads the steps that bring a table in.
func (b *builder) declare(q ormcall.Query, s chain.Step) {
	u := q.Unit()
	first, second := u.Arg(s.Args, 0), u.Arg(s.Args, 1)
	switch {
	case isSubquery(s):
	case slices.Contains([]string{"from", "addFrom", "into"}, s.Name), s.Name == "relation" && !second.Absent(),
		s.Name == "update" && first.Kind != eval.Object && !first.Absent():
		if e := b.source(q, first, second); e != nil && e != b.Main {
			from(q, e, b.steps.Has("withDeleted"))
		}
	case strings.Contains(s.Name, "Join"):
		at := strings.Count(s.Name, "AndMap")
		b.join(q, u.Arg(s.Args, at), u.Arg(s.Args, at+1))
	}
}

func (b *builder) join(q ormcall.Query, target, alias *eval.Value) {
	to, isPath := q.JoinPath(b.Aliases, text(target))
	if !isPath {
		to = entityOf(q.Unit(), classOf(q.Unit(), target))
		if to == nil {
			q.Gap(target, "the joined table is not known here")
			return
		}
		from(q, to, b.steps.Has("withDeleted"))
	}
	b.Aliases[text(alias)] = to
}

func (b *builder) apply(q ormcall.Query, s chain.Step) {
	u := q.Unit()
	args, first := u.AllArgs(s.Args), u.Arg(s.Args, 0)
	switch name := strings.ToLower(s.Name); {
	case name == "select" || name == "addselect":
		if name == "select" && !s.Optional && !first.Absent() {
			clear(b.selected)
			clear(b.partial)
		}
		b.choose(q, first)
	case strings.Contains(name, "join"):
		at := strings.Count(name, "andmap")
		if strings.Contains(name, "joinand") {
			b.choose(q, u.Arg(s.Args, at+1))
		}
		b.sql(q, ormcall.Scope{Aliases: b.Aliases, Table: b.Table}, u.Arg(s.Args, at+2))
	case strings.HasSuffix(name, "where") && b.Main != nil && slices.Contains(conditionKinds, first.Kind):
		q.Filter(b.Main, first)
	case strings.HasSuffix(name, "where"), strings.HasSuffix(name, "having"), strings.HasSuffix(name, "by"),
		name == "distincton", name == "returning":
		b.sql(q, b.Scope, first)
	case b.Main == nil:
	case strings.HasSuffix(name, "whereinids"):
		q.Use(q.Root(b.Main))
	case strings.HasPrefix(name, "loadrelation"):
		b.join(q, u.Arg(s.Args, 1), u.Arg(s.Args, 2))
	case name == "loadallrelationids":
		relationIDs(q, b.Main, eval.Merge(first))
	case name == "relation" && len(args) > 0:
		b.relate(q, args[len(args)-1])
	default:
		b.change(q, s, first)
	}
}

var conditionKinds = []eval.Kind{eval.Object, eval.List, eval.Instance}

// choose reads a selection: aliases, or pieces of SQL.
func (b *builder) choose(q ormcall.Query, selection *eval.Value) {
	for _, part := range eval.OneOf(q.Elements(selection)...).Alternatives() {
		alias, _, dotted := strings.Cut(strings.TrimSuffix(text(part), ".*"), ".")
		if alias == "*" {
			alias = b.mainAlias
		}
		switch {
		case b.Aliases[alias] == nil:
			b.sql(q, b.Scope, part)
		case dotted:
			b.partial[alias] = q
			b.sql(q, b.Scope, part)
		default:
			b.selected[alias] = q
		}
	}
}

// sql reads an argument that is SQL: text, a list of it, the keys of an object, or what a callback returns.
func (*builder) sql(q ormcall.Query, scope ormcall.Scope, v *eval.Value) {
	var pieces []*eval.Value
	for _, part := range v.Alternatives() {
		switch {
		case part.From(pkg): // brackets, whose steps are read as the builder's own
		case part.Kind == eval.Function:
			pieces = append(pieces, withoutHoles(q.Unit().Call(part, nil)))
		case part.Kind == eval.Object:
			unknown := q.Entries(part, func(q ormcall.Query, p eval.Prop) {
				q.Fragment(scope, eval.Text(p.Name), fact.Read)
			})
			q.Fragment(scope, eval.OneOf(unknown...), fact.Read)
		case part.Kind == eval.String:
			piece := *part
			piece.Text = subqueryHole.ReplaceAllString(part.Text, "?")
			pieces = append(pieces, &piece)
		default:
			pieces = append(pieces, part)
		}
	}
	q.Fragment(scope, eval.OneOf(pieces...), fact.Read)
}

var (
	// subqueryHole matches the text of another builder, which is read where that one is made.
	subqueryHole = regexp.MustCompile(`\$\{[^}]*\.get(Query|Sql)\(\)\}`)
)

// withoutHoles returns the texts that a value may be, with a parameter for each part that is not known.
func withoutHoles(v *eval.Value) *eval.Value {
	var texts []*eval.Value
	for _, alternative := range v.Alternatives() {
		if alternative.Kind == eval.String {
			texts = append(texts, eval.Text(fact.ParseText(alternative.Text).FillAll("?")))
		}
	}
	return eval.OneOf(texts...)
}

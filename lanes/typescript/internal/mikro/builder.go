package mikro

import (
	"cmp"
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
	Starts: func(callee *eval.Value) bool {
		return (callee.Text == "createQueryBuilder" || callee.Text == "qb") && isSession(callee.Base)
	},
	Ends: func(method string) bool {
		return strings.HasPrefix(method, "get") ||
			slices.Contains([]string{"execute", "then", "as", "stream", "toQuery"}, method)
	},
	Nests:    func(string) bool { return false },
	Thenable: true,
}

func builtEntity(u *script.Unit, c chain.Chain) (e *orm.Entity, alias string) {
	named, args := subject(u, c.Origin.Base.Base, c.Origin.Args)
	if found := entities(u, named); found != nil {
		return found[0], cmp.Or(ormcall.Text(u.Arg(args, 0)), "e0")
	}
	u.Need(eval.OneOf(named, c.Origin))
	return nil, ""
}

func build(u *script.Unit, site *script.Site) {
	for _, c := range builders.At(u, site) {
		e, alias := builtEntity(u, c)
		if e == nil {
			u.Gap(fact.GapStatement, c.Start, c.Start.Source(), "the query builder's entity is not known here")
			continue
		}
		b := statement.At(u, site, func(original *script.Site) bool {
			return slices.ContainsFunc(builders.At(u, original), func(c chain.Chain) bool {
				e, _ := builtEntity(u, c)
				return e != nil
			})
		})
		b.Call = c.Start
		q := newQuery(b).Rule("query-builder")
		scope := ormcall.Scope{Main: e, Aliases: map[string]*orm.Entity{alias: e}}
		readSteps(q, scope, c.Steps)
		if c.Lost != nil {
			q.Gap(eval.Anything, "the query builder is handed to code that could not be followed, which may add to it")
		}
		q.Emit(e.Name + ".createQueryBuilder")
	}
}

func isJoin(s chain.Step) bool { return strings.Contains(strings.ToLower(s.Name), "join") }

func readSteps(q ormcall.Query, scope ormcall.Scope, steps chain.Steps) {
	u, e := q.Unit(), scope.Main
	// A condition may name an alias that a later step declares.
	for _, s := range steps {
		if !isJoin(s) {
			continue
		}
		path, step := u.Arg(s.Args, 0), q.Maybe(s.Optional)
		to, isPath := step.JoinPath(scope.Aliases, ormcall.Text(path))
		if a := q.Attribute(e, ormcall.Text(path)); !isPath && a != nil && a.IsLink() {
			to = step.Follow(a)
		} else if !isPath && builders.Origin(path) == nil {
			step.Gap(path, "the joined relation is not known here")
		}
		scope.Aliases[ormcall.Text(u.Arg(s.Args, 1))] = to
		if strings.HasSuffix(s.Name, "AndSelect") {
			step.Rule("whole-entity").Scan(to)
		}
	}
	for _, s := range steps {
		readStep(q.Maybe(s.Optional), scope, s)
	}
	if !steps.Has("insert", "update", "delete", "truncate") {
		q.From(e)
	}
	if !steps.Has("select", "insert", "update", "delete", "truncate", "count", "getCount") {
		q.Rule("whole-entity").Scan(e)
	}
}

func readStep(q ormcall.Query, scope ormcall.Scope, s chain.Step) {
	u, e := q.Unit(), scope.Main
	first := u.Arg(s.Args, 0)
	switch name := strings.ToLower(s.Name); {
	case isJoin(s):
		conditions(q, scope, u.Arg(s.Args, 2))
	case strings.HasSuffix(name, "select"):
		for _, field := range eval.OneOf(q.Elements(first)...).Alternatives() {
			alias, isWhole := strings.CutSuffix(ormcall.Text(field), "*")
			if isWhole {
				q.Rule("whole-entity").Scan(cmp.Or(scope.Aliases[strings.TrimSuffix(alias, ".")], e))
			} else {
				conditions(q, scope, field)
			}
		}
	case strings.HasSuffix(name, "where"), strings.HasSuffix(name, "having"), strings.HasSuffix(name, "by"),
		name == "count", name == "distincton", name == "onconflict", name == "returning":
		conditions(q, scope, first)
	case name == "populate":
		paths(q, e, first, true)
	case name == "insert":
		store(q, e, first, fact.Insert)
	case name == "update" || name == "merge" && first.Kind == eval.Object:
		update(q, e, first)
	case name == "delete" || name == "truncate":
		conditions(q, scope, first)
		q.Touch(fact.Delete, e.Primary.Table)
	}
}

// conditions reads SQL, raw(SQL), or an object whose keys may start with an alias.
func conditions(q ormcall.Query, scope ormcall.Scope, v *eval.Value) {
	u := q.Unit()
	for _, v := range eval.OneOf(q.Elements(v)...).Alternatives() {
		switch {
		case v.Kind == eval.String:
			q.Fragment(scope, v, fact.Read)
		case v.From("@mikro-orm") && v.Args != nil:
			if builders.Origin(v.Base.Base) == nil { // a subquery is a statement where it is made
				q.Fragment(scope, u.Arg(v.Args, 0), fact.Read)
			}
		default:
			q.Each(scope.Main, v, fact.Read, func(q ormcall.Query, p eval.Prop) {
				alias, name, isAliased := strings.Cut(p.Name, ".")
				switch e := scope.Aliases[alias]; {
				case slices.Contains([]string{"$and", "$or", "$not"}, p.Name):
					conditions(q, scope, u.Value(p))
				case e != nil && isAliased:
					q.Filter(e, &eval.Value{Kind: eval.Object, Fields: []eval.Prop{eval.NewProp(name, u.Value(p))}})
				case q.Attribute(scope.Main, p.Name) == nil:
					q.Fragment(scope, eval.Text(p.Name), fact.Read)
				default:
					q.Filter(scope.Main, &eval.Value{Kind: eval.Object, Fields: []eval.Prop{p}})
				}
			})
		}
	}
}

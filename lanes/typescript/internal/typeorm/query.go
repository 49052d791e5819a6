package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A query reads the steps of one builder.
type query struct {
	reader
	steps   []step
	main    *entity
	aliases map[string]*entity
	// selected are the entities whose every column is returned.
	selected []*entity
	writes   bool
}

func (q *query) read(origin *eval.Value) {
	u := q.Unit
	named, args := subject(u, origin.Base.Base, origin.Args)
	if !named.Absent() {
		q.source(named, u.Arg(args, 0))
	}
	if q.main != nil {
		q.selected = []*entity{q.main}
	}
	for _, s := range q.steps {
		q.declare(s)
	}
	if q.main == nil {
		u.Need(origin)
		u.Gap(fact.GapStatement, q.Call, q.Call.Source(), "the query builder's entity is not known here")
		return
	}
	for _, s := range q.steps {
		q.apply(s)
	}
	if !q.writes {
		q.finishSelect()
	}
	q.Name = q.main.class.Text() + ".createQueryBuilder"
	q.Emit(false)
}

func (q *query) finishSelect() {
	q.visible(q.main)
	if q.has("getCount", "getExists") && !q.has("getMany", "getOne", "getOneOrFail", "getManyAndCount", "getRawMany", "getRawOne", "getRawAndEntities") {
		return
	}
	for _, e := range q.selected {
		q.wholeRow(e)
	}
}

// source adds an entity under an alias, and returns it.
func (q *query) source(named, alias *eval.Value) *entity {
	found := entities(q.Unit, named, named)
	if found == nil {
		return nil
	}
	e := found[0]
	q.aliases[cmp.Or(text(alias), e.class.Text())] = e
	if q.main == nil {
		q.main = e
	}
	return e
}

// declare reads the steps that bring a table in, which conditions may name earlier.
func (q *query) declare(s step) {
	first, second := q.Unit.Arg(s.args, 0), q.Unit.Arg(s.args, 1)
	switch {
	case s.name == "from" || s.name == "addFrom" || s.name == "into" || s.name == "update" && first.Kind != eval.Object && !first.Absent(),
		s.name == "relation" && !second.Absent():
		if e := q.source(first, second); e != nil && e != q.main {
			q.touch(e.table, "", fact.Read, "typeorm-entity")
		}
	case strings.Contains(s.name, "Join"):
		at := 0
		if strings.Contains(s.name, "AndMap") {
			at = 1
		}
		q.within(q.isConditional(s), func() { q.declareJoin(s, q.Unit.Arg(s.args, at), q.Unit.Arg(s.args, at+1)) })
	}
}

func (q *query) declareJoin(s step, target, alias *eval.Value) {
	owner, property, _ := strings.Cut(text(target), ".")
	var to *entity
	if e := q.aliases[owner]; e != nil && e.relation(property) != nil {
		to = q.join(e, e.relation(property))
		q.aliases[text(alias)] = to
	} else if to = q.source(target, alias); to != nil {
		q.touch(to.table, "", fact.Read, "typeorm-entity")
	}
	switch {
	case to == nil && target.Kind != eval.Function:
		q.Unit.Gap(fact.GapStatement, s.args.Call, s.name, "the joined table is not known here")
	case to != nil && strings.Contains(s.name, "And"):
		q.selected = append(q.selected, to)
	}
}

// isConditional reports whether a step lies in a branch that the builder's start does not.
func (q *query) isConditional(s step) bool {
	branch := s.args.Call.Enclosing(ir.If)
	return branch.Exists() && !branch.Contains(q.Call)
}

func (q *query) apply(s step) {
	first := q.Unit.Arg(s.args, 0)
	q.within(q.isConditional(s), func() {
		switch name := strings.ToLower(s.name); {
		case name == "select" || name == "addselect":
			q.choose(first, name == "select" && !q.maybe)
		case strings.HasSuffix(name, "whereinids"):
			q.touchAll(q.main, q.main.primary(), fact.Read, "id")
		case strings.HasSuffix(name, "where") && (first.Kind == eval.Object || first.Kind == eval.List || first.Kind == eval.Instance):
			q.filter(q.main, first, "where")
		case strings.HasSuffix(name, "where") || strings.HasSuffix(name, "having") || strings.HasSuffix(name, "by") || name == "distincton" || name == "returning":
			q.fragment(q.aliases, q.main, first, fact.Read)
		case strings.Contains(name, "join"):
			for _, arg := range q.Unit.AllArgs(s.args)[min(2, len(q.Unit.AllArgs(s.args))):] {
				if arg.Kind == eval.String {
					q.fragment(q.aliases, nil, arg, fact.Read)
				}
			}
		case strings.HasPrefix(name, "loadrelation"):
			q.declareJoin(step{args: s.args}, q.Unit.Arg(s.args, 1), q.Unit.Arg(s.args, 2))
		case name == "relation":
			q.relate(q.Unit.AllArgs(s.args))
		default:
			q.change(s, first)
		}
	})
}

// relate reads relation(…), whose later steps may load, add or remove.
func (q *query) relate(args []*eval.Value) {
	q.writes = true
	rel := q.main.relation(text(eval.OneOf(args[max(0, len(args)-1):]...)))
	if rel == nil {
		return
	}
	switch l := linkOf(q.Unit, q.main, rel); {
	case q.has("loadOne", "loadMany"):
		q.load(q.join(q.main, rel))
	case l.joinTable == "":
		q.keys(l, fact.Write, false)
	default:
		if q.has("add", "addAndRemove") {
			q.keys(l, fact.Insert, false)
		}
		if q.has("remove", "addAndRemove") {
			q.touch(l.joinTable, "", fact.Delete, "relation")
		}
	}
}

func (q *query) has(names ...string) bool {
	return slices.ContainsFunc(q.steps, func(s step) bool { return slices.Contains(names, s.name) })
}

func (q *query) choose(selection *eval.Value, replace bool) {
	if replace && !selection.Absent() {
		q.selected = slices.DeleteFunc(q.selected, func(e *entity) bool { return e == q.main })
	}
	if selection.Kind == eval.List {
		selection = eval.OneOf(q.Unit.Elements(selection)...)
	}
	for _, part := range selection.Alternatives() {
		alias := strings.TrimSuffix(text(part), ".*")
		switch {
		case alias == "*":
			q.selected = append(q.selected, q.main)
		case q.aliases[alias] != nil:
			q.selected = append(q.selected, q.aliases[alias])
		default:
			q.fragment(q.aliases, q.main, part, fact.Read)
		}
	}
}

func (q *query) change(s step, first *eval.Value) {
	switch s.name {
	case "set", "update":
		if first.Kind != eval.Class && first.Kind != eval.String && !q.has("relation") {
			q.values(q.main, first, fact.Write, nil)
		}
	case "values":
		q.values(q.main, first, fact.Insert, nil)
	case "orUpdate":
		q.fragment(nil, q.main, first, fact.Write)
	case "delete":
		q.touch(q.main.table, "", fact.Delete, "typeorm-entity")
	case "softDelete", "restore":
		q.markDeleted(q.main)
	default:
		return
	}
	q.writes = true
}

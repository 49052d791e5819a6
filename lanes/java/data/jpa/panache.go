package jpa

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Panache gives an entity, its companion object or its repository the same methods. Those that take a query take
// HQL of which the start may be left out.

func inPanache(names ...string) (qualified []string) {
	for _, pkg := range []string{"orm.panache", "orm.panache.kotlin", "reactive.panache", "reactive.panache.kotlin"} {
		for _, name := range names {
			qualified = append(qualified, "io.quarkus.hibernate."+pkg+"."+name)
		}
	}
	return qualified
}

var (
	activeRecords = inPanache("PanacheEntityBase")
	// panacheStores have the entity as their first argument.
	panacheStores = inPanache("PanacheRepositoryBase", "PanacheCompanionBase")
)

func linkPanacheCall(out *link.Out, call model.Call) {
	if out.File.Test || !call.Method().IsLibrary() || call.Kind() == ir.New || call.Kind() == ir.Delegate {
		return
	}
	s := newStatement(out, call.Frame.File(), "panache")
	entities := s.entitiesOf(call.Expr, panacheSubjects(call)...)
	for _, e := range entities {
		if !s.panacheMethod(call, e, among(s.Plan, entities)) {
			return
		}
		linkLifecycle(out, call, mapping.Class(e).Type(), false)
	}
	switch name := call.Name(); {
	case strings.HasPrefix(name, "persist") || call.Kind() == ir.MethodRef:
		s.emitCall(call, "panache")
	case entities != nil || isPanacheMethod(name):
		s.emitAt(call.Expr, callLabel(call), call.ReceiverType().Erasure().Name+"."+name, fact.Exact, "panache")
		s.describePanache(call)
	}
}

// describePanache says which values a query takes and gives. A query object stands for the list of its results.
func (s *statement) describePanache(call model.Call) {
	if s.id == "" {
		return
	}
	values.Describe(s.out, call, func(site *values.Site) flow.Value {
		name, line := call.Name(), site.Line
		s.bindParameters(site.Builder, line, func(parameter string) flow.Value {
			if position, err := strconv.Atoi(parameter); err == nil {
				return site.Arg(position)
			}
			return site.Unknown("the parameter "+parameter, line, site.Arg(site.Count()-1))
		})
		switch {
		case strings.HasPrefix(name, "count"), strings.HasPrefix(name, "delete"), name == "update":
			return site.Opaque()
		case name == "findById" || name == "findByIdOptional":
			return s.result(site.Builder, nil, line)
		}
		rows := site.Object()
		site.Add(rows.Elements(), s.result(site.Builder, nil, line), line)
		return rows
	})
}

func isPanacheMethod(name string) bool {
	return slices.ContainsFunc([]string{"persist", "find", "list", "stream", "count", "delete", "update"},
		func(verb string) bool { return strings.HasPrefix(name, verb) })
}

// panacheSubjects returns the entities that a call is about.
func panacheSubjects(call model.Call) (types []*model.Type) {
	receivers := []*model.Type{call.ReceiverType()}
	if stored := receivers[0].As(panacheStores...); stored.Arg(0).IsVariable() || stored == nil &&
		!mapping.IsEntity(receivers[0].Erasure()) {
		receivers = sqlsite.Receivers(call)
	}
	for _, t := range receivers {
		if stored := t.As(panacheStores...); stored != nil {
			t = stored.Arg(0)
		}
		types = append(types, t)
	}
	// The static persist is one method for all entities, so its argument decides.
	if call.Name() == "persist" && len(call.Args()) > 0 && call.On(activeRecords...) {
		if given := contentOf(call.Arg(0).Type()); mapping.IsEntity(given.Erasure()) {
			return []*model.Type{given}
		}
	}
	return types
}

// panacheMethod adds what a method does, and reports whether it is one that touches the database.
func (s *statement) panacheMethod(call model.Call, e *orm.Entity, plan orm.Plan) bool {
	name, query := call.Name(), call.Arg(0)
	switch name {
	case "persist", "persistAndFlush":
		plan.Persist(e)
	case "findById", "findByIdOptional", "findByIds":
		plan.Find(e)
	case "deleteById":
		plan.Find(e)
		plan.Remove(e)
	case "deleteAll":
		plan.DeleteRows(e)
	case "findAll", "listAll", "streamAll":
		s.loadOrProject(call, e, plan)
	case "find", "list", "stream", "count", "update", "delete":
		switch {
		case name == "delete" && (!query.Exists() || roleOf(s.out.World, query.Type()) != unrelated):
			plan.Remove(e)
		case !query.Exists():
			plan.From(e)
		default:
			s.eachText(query, func(text string) { s.panacheQuery(call, e, plan, text) })
		}
	default:
		return false
	}
	s.sort(e, nil, panacheOrder(call))
	return true
}

// loadOrProject loads the entity, unless the query goes on to project(Type.class).
func (s *statement) loadOrProject(call model.Call, e *orm.Entity, plan orm.Plan) {
	plan.From(e)
	for next := call; next.Exists(); {
		if next.Name() == "project" &&
			s.project(plan, e, next.Arg(0).Const().Type.Erasure(), "it may name the field itself") {
			return
		}
		outer, _ := next.Parent().Call()
		if outer.Receiver() != next.Expr {
			break
		}
		next = outer
	}
	plan.Load(e)
}

// panacheQuery completes the short forms as Panache does.
func (s *statement) panacheQuery(call model.Call, e *orm.Entity, plan orm.Plan, text string) {
	text = strings.TrimSpace(text)
	if name, named := strings.CutPrefix(text, "#"); named {
		if !s.namedQuery(name) {
			s.gap(fact.GapStatement, name, "no query of this name is declared")
		}
		return
	}
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 1 && !strings.ContainsAny(text, "=$") && len(call.Args()) > 1 {
		text += " = ?1"
	}
	first, method := strings.Join(words[:min(1, len(words))], ""), call.Name()
	reads := method != "update" && method != "delete"
	switch {
	case first == "update" && len(words) > 1 && words[1] == "from":
		text = "UPDATE " + strings.TrimSpace(text[len("update"):])[len("from"):]
	case slices.Contains([]string{"select", "with", "update", "delete"}, first):
	case first == "from" && reads && method != "count":
	case first == "from" && method == "update":
		text = "UPDATE " + text[len("from"):]
	case first == "from" && method == "delete":
		text = "DELETE " + text
	case first == "from":
		text = "SELECT COUNT(*) " + text
	case method == "update" && first == "set":
		text = "UPDATE " + e.Name + " " + text
	case method == "update":
		text = "UPDATE " + e.Name + " SET " + text
	default:
		if first != "" && first != "where" && first != "order" {
			text = "WHERE " + text
		}
		if text = " FROM " + e.Name + " " + text; !reads {
			text = "DELETE" + text
			break
		}
		if text = "SELECT COUNT(*)" + text; method != "count" {
			s.loadOrProject(call, e, plan)
		}
		s.jpql(text)
		s.query.Selected = nil // the count only stands in for a select list
		return
	}
	s.jpql(text)
}

// panacheOrder reads the properties of a Sort among the arguments.
func panacheOrder(call model.Call) ordering {
	r := &sortReader{}
	r.Reader = chain.Reader{
		Types: []string{"io.quarkus.panache.common.Sort"}, Start: r.readArguments, Unknown: r.readUnknown,
		Step: func(step model.Call) bool {
			r.readArguments(step)
			return false
		},
	}
	for _, arg := range call.Args() {
		if r.Holds(arg) {
			r.Read(arg)
		}
	}
	return r.ordering
}

package jpa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/jpql"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A builtQuery follows values through the queries that one method builds with the criteria API or with Querydsl. Their
// select lists are put in the terms of JPQL's. A tuple is not followed as an object, since the code that takes a value
// out of one names its path again.
type builtQuery struct {
	*statement
	frame *model.Frame
	// pathsOf returns the places in the model that an expression is, if it is a path.
	pathsOf func(model.Expr) []orm.Path
}

// A selection is a select list, with the class that is made of it, if any.
type selection struct {
	items []jpql.Item
	class *model.Class
	// byName says that the items go to the fields of their names, and not to a constructor.
	byName bool
}

func (q builtQuery) item(e model.Expr) jpql.Item {
	if declared := chain.Declared(e); declared.Exists() && q.pathsOf(e) == nil {
		e = declared
	}
	if paths := q.pathsOf(e); paths != nil {
		item := jpql.Item{Paths: paths}
		if attributes := paths[0].Attributes; len(attributes) > 0 {
			item.Name = attributes[0].Name
		}
		return item
	}
	call, isCall := e.Call()
	if alias := call.Arg(0).Const(); (call.Name() == "as" || call.Name() == "alias") && alias.Kind == model.String {
		item := q.item(call.Child(0))
		item.Name = alias.Text
		return item
	}
	item := jpql.Item{Computed: true}
	if isCall && !strings.HasPrefix(call.Name(), "count") {
		for _, part := range call.Children() {
			if part.Kind() != ir.Local || q.pathsOf(part) != nil {
				item.Paths = append(item.Paths, q.item(part).Paths...)
			}
		}
	}
	return item
}

// selectionOf reads the arguments of a call such as select.
func (q builtQuery) selectionOf(args []model.Expr) (s selection) {
	if len(args) == 1 {
		maker, _ := args[0].Call()
		switch name := maker.Name(); {
		case maker.Kind() == ir.New && q.pathsOf(args[0]) == nil:
			s.class, args = projectedBy(maker), maker.Args()
		case slices.Contains([]string{"construct", "constructor", "fields", "bean"}, name) && len(maker.Args()) > 0:
			s.class, args = maker.Arg(0).Const().Type.Erasure(), maker.Args()[1:]
			s.byName = name == "fields" || name == "bean"
		}
	}
	for _, arg := range args {
		s.items = append(s.items, q.item(arg))
	}
	return s
}

// projectedBy returns the class whose @QueryProjection has generated the one that is made here.
func projectedBy(creation model.Call) *model.Class {
	generated, file := creation.Type().Erasure(), creation.Frame.File()
	if generated == nil || queriedClass(generated.Name) == "" {
		return nil
	}
	name := strings.ReplaceAll(queriedClass(generated.Name), "_", ".")
	return file.World().Class(strings.TrimSuffix(generated.Qualified, generated.Name)+name, file)
}

func (q builtQuery) row(b *flow.Builder, s selection, line int) flow.Value {
	results := q.resultsOf(b, s.items, line)
	switch {
	case s.class == nil && len(results) == 1:
		return results[0]
	case s.class == nil:
		return b.Opaque()
	case s.byName:
		return filled(b, s.class, s.items, results, line)
	}
	return constructed(b, s.class, s.items, results, line)
}

// describeAccessors follows a value out of a tuple, and into a column that an update sets.
func (q builtQuery) describeAccessors() {
	for call := range q.frame.Calls() {
		switch args := call.Args(); {
		case !call.Method().IsLibrary():
		case call.Name() == "get" && len(args) == 1 && !args[0].Type().Erasure().IsJDK():
			if item := q.item(args[0]); item.Paths != nil && q.pathsOf(call.Expr) == nil {
				values.Describe(q.out, call, func(s *values.Site) flow.Value {
					return combined(s.Builder, item, q.inputsOf(s.Builder, item), s.Line)
				})
			}
		case call.Name() == "set" && len(args) == 2:
			q.stores(args[1], q.pathsOf(args[0]))
		}
	}
}

// stores says that an expression's value goes into the columns of some paths. It may be made of other paths.
func (q builtQuery) stores(value model.Expr, targets []orm.Path) {
	item := q.item(value)
	for _, target := range targets {
		values.Observe(q.out, value, func(b *flow.Builder, v flow.Value) {
			if item.Paths != nil {
				v = combined(b, item, q.inputsOf(b, item), value.Line())
			}
			for _, a := range target.Attributes {
				for _, column := range a.Columns() {
					b.Add(b.WrittenColumn(q.id, a.Table, column, false), v, value.Line())
				}
			}
		})
	}
}

// stepsOn returns the calls of the frame that are chained with one, or are made on the variable that the chain starts
// at, or that give that variable its value.
func (q builtQuery) stepsOn(e model.Expr) (steps []model.Call) {
	for call, isCall := e.Call(); isCall; call, isCall = e.Call() {
		steps, e = append(steps, call), call.Receiver()
	}
	if e.Kind() != ir.Local {
		return steps
	}
	if declared := chain.Declared(e); declared.Exists() {
		steps = append(steps, q.stepsOn(declared)...)
	}
	for call := range q.frame.Calls() {
		start := call.Receiver()
		for before, isCall := start.Call(); isCall; before, isCall = start.Call() {
			start = before.Receiver()
		}
		if start.Variable() == e.Variable() {
			steps = append(steps, call)
		}
	}
	return steps
}

func firstNamed(steps []model.Call, names ...string) model.Call {
	for _, step := range steps {
		if slices.Contains(names, step.Name()) && len(step.Args()) > 0 {
			return step
		}
	}
	return model.Call{}
}

// describeCriteria makes each query of an entity manager the object that its library rows take a row from.
func (q builtQuery) describeCriteria() {
	for call := range q.frame.Calls() {
		if call.Name() != "createQuery" || !call.Arg(0).Type().Is(queryTypes...) {
			continue
		}
		steps := q.stepsOn(call.Arg(0))
		wanted := firstNamed(steps, "createQuery").Arg(0).Const().Type.Erasure()
		s, list := selection{}, firstNamed(steps, "select", "multiselect")
		if list.Exists() {
			s = q.selectionOf(list.Args())
		} else if e := q.entities.Entity(wanted); e != nil {
			s.items = []jpql.Item{{Paths: []orm.Path{q.Root(e)}}}
		}
		if list.Name() == "multiselect" && !wanted.IsLibrary() {
			s.class = cmp.Or(s.class, wanted)
		}
		if s.items == nil {
			continue
		}
		values.Describe(q.out, call, func(site *values.Site) flow.Value {
			query := site.Object()
			site.Add(query.Field("row"), q.row(site.Builder, s, site.Line), site.Line)
			return query
		})
	}
	q.describeAccessors()
}

func isFetch(step model.Call) bool { return step.Name() == "fetch" }

// describeQuerydsl says what the calls give that end a query.
func (q builtQuery) describeQuerydsl() {
	for call := range q.frame.Calls() {
		name := call.Name()
		many := name == "fetch" || name == "stream" || name == "iterate"
		if !many && name != "fetchOne" && name != "fetchFirst" || !call.Method().IsLibrary() {
			continue
		}
		steps := q.stepsOn(call.Receiver())
		list := cmp.Or(firstNamed(steps, "select", "selectDistinct", "selectFrom"), firstNamed(steps, "from"))
		if !list.Exists() || name == "stream" && slices.ContainsFunc(steps, isFetch) {
			continue
		}
		s := q.selectionOf(list.Args())
		values.Describe(q.out, call, func(site *values.Site) flow.Value {
			row := q.row(site.Builder, s, site.Line)
			if !many {
				return row
			}
			rows := site.Object()
			site.Add(rows.Elements(), row, site.Line)
			return rows
		})
	}
	q.describeAccessors()
}

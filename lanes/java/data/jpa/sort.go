package jpa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/derived"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/jpql"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const dataDomain = "org.springframework.data.domain."

var sortTypes = []string{dataDomain + "Sort", dataDomain + "Pageable", dataDomain + "Sort.Order"}

// A sortReader gathers the properties that a Sort or a Pageable orders by.
type sortReader struct {
	chain.Reader
	ordering
}

// An ordering is what a call's arguments order by.
type ordering struct {
	properties []string
	// open says that there may be more, which only run time knows.
	open bool
}

func sortedBy(call model.Call) ordering {
	r := &sortReader{}
	r.Reader = chain.Reader{Types: sortTypes, Immutable: true, Start: r.readArguments, Unknown: r.readUnknown}
	r.Step = func(step model.Call) bool {
		r.readArguments(step)
		return false
	}
	for i, arg := range call.Args() {
		if r.Holds(arg) || call.ParameterType(i).Is(sortTypes...) {
			r.Read(arg)
		}
	}
	return r.ordering
}

func (r *sortReader) readArguments(call model.Call) {
	for _, arg := range call.Args() {
		items, complete := sqlsite.Items(arg)
		r.open = r.open || !complete
		for _, item := range items {
			switch {
			case r.Holds(item):
				r.Read(item)
			case metamodelClass(item) != "":
				r.add(attributeName(item))
			case item.Type().Is("java.lang.String"):
				r.add(sqlsite.Strings(item)...)
			}
		}
	}
}

func (r *sortReader) readUnknown(origin model.Expr) {
	r.open = r.open || origin.Kind() != ir.Literal
	r.readDefaults(origin)
}

// readDefaults reads the order that a handler's parameter has when the request names none.
func (r *sortReader) readDefaults(parameter model.Expr) {
	const web = "org.springframework.data.web."
	on := parameter.Annotations()
	r.add(meta.Texts(on.Get(web+"PageableDefault"), "sort")...)
	for _, a := range append(mapping.Nested(on.Get(web+"SortDefault.SortDefaults"), "value"),
		on.Get(web+"SortDefault")) {
		r.add(slices.Concat(meta.Texts(a, "sort"), meta.Texts(a, "value"))...)
	}
}

func (r *sortReader) add(properties ...string) {
	for _, property := range properties {
		property, _, _ = strings.Cut(property, ",") // a default may end in its direction
		switch {
		case strings.ContainsAny(property, "$( "):
			r.open = true
		case property != "" && !slices.Contains(r.properties, property):
			r.properties = append(r.properties, property)
		}
	}
}

// linkSortedCall gives a call of a query method a statement for the order that it adds to the method's own.
func linkSortedCall(out *link.Out, call model.Call, repository *model.Type, m *model.Method) {
	order := sortedBy(call)
	if len(order.properties) == 0 && !order.open {
		return
	}
	s := newStatement(out, call.Frame.File(), "sort")
	domain := domainOf(repository).Erasure()
	s.sort(cmp.Or(s.entities.Entity(domain), s.entities.Aggregate(domain)), queryOn(repository, m), order)
	declared := fact.Statement{
		ID:   model.StatementID(out.From(), "#sort-"+callLabel(call)),
		Name: "order of " + repository.Erasure().Name + "." + m.Name, Span: sqlsite.Place(out, call),
	}
	s.emit(declared, fact.Edge{From: out.From(), Grade: fact.Exact, Line: call.Line(), Rule: "sort"})
}

// sort reads the properties as Spring Data adds them to a query: as paths of the entity, as
// expressions of a declared query, or as the columns of a native one. query may be nil.
func (s *statement) sort(e *orm.Entity, query *model.Annotation, order ordering) {
	if e == nil {
		return
	}
	plan, text := s.At(fact.Exact, "sort"), strings.ReplaceAll(meta.Text(query, "value"), "#{#entityName}", e.Name)
	if order.open {
		s.gap(fact.GapHole, "sort", "what it orders by is only known at run time")
		// The table ties the gap to the answers about its columns.
		if text == "" || strings.Contains(text, e.Name) || strings.Contains(text, e.Primary.Table) {
			plan.Maybe(text != "").From(e)
		}
	}
	for _, property := range order.properties {
		switch {
		case text == "":
			s.sortByPath(plan, e, property)
		case isNative(query):
			for _, a := range orm.Flatten(e.Attributes) {
				if slices.Contains(a.Columns(), strings.ToLower(property)) && strings.Contains(text, a.Table) {
					plan.Maybe(true).Columns(fact.Read, a)
				}
			}
		default:
			s.report(jpql.ReadOrder(text, property, s.entityNamed, s.entities.Sharing().NewPlan(""), plan))
		}
	}
}

func (s *statement) sortByPath(plan orm.Plan, e *orm.Entity, property string) {
	root := plan.Root(e)
	if names := derived.Property(root, strings.ReplaceAll(property, ".", "_")); names != nil {
		plan.Use(plan.Walk(root, names...))
		return
	}
	s.missing(root, strings.Split(property, "."), "")
}

package jpa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/derived"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const dataJPA = "org.springframework.data.jpa.repository."

// method adds what a repository's method does. m is nil for a library's that no stub has.
func (s *statement) method(e *orm.Entity, repository *model.Type, name string, m *model.Method) {
	annotation := func(names ...string) *model.Annotation {
		if m == nil {
			return nil
		}
		return meta.OnMethod(repository.Erasure(), m, names...)
	}
	var result *model.Type
	if m != nil {
		result = contentOf(repository.Member(m.Class, m.Result()))
	}
	query, graph := queryOn(repository, m), annotation(dataJPA+"EntityGraph")
	if graph != nil && graph.Text("type") != "LOAD" {
		s.Plan = s.DeferringEager()
	}
	switch named := meta.Text(query, "name"); {
	case annotation(dataJPA+"query.Procedure") != nil:
		s.gap(fact.GapStatement, name, "it calls a stored procedure, whose body is not read")
	case meta.Text(query, "value") != "":
		s.declaredQuery(query, e, s.resultEntity(e, result))
	case named != "":
		if !s.namedQuery(named) {
			s.gap(fact.GapStatement, named, "no query of this name is declared")
		}
	case s.namedQuery(mapping.Class(e).Name + "." + name), s.standard(e, name):
	case m.IsLibrary():
		s.gap(fact.GapStatement, name, "what this library method does to "+e.Name+" is not known")
	case derived.NameLength.Exceeded(len(name)):
		s.reached(derived.NameLength)
	default:
		s.derived(e, m, result, doubtOfDerivation(repository.Erasure(), m, query))
	}
	if graph != nil {
		s.entityGraph(graph, e)
	}
}

func queryOn(repository *model.Type, m *model.Method) *model.Annotation {
	if m == nil {
		return nil
	}
	return meta.OnMethod(repository.Erasure(), m, queryAnnotations...)
}

var queryAnnotations = append([]string{dataJPA + "Query", dataJPA + "NativeQuery"}, sqlQueries...)

func isNative(query *model.Annotation) bool {
	return query.Class.Name == "NativeQuery" || meta.Text(query, "nativeQuery") == "true" ||
		query.Class.Named(sqlQueries...)
}

func (s *statement) declaredQuery(query *model.Annotation, e, result *orm.Entity) {
	for _, text := range slices.Concat(meta.Texts(query, "value"), meta.Texts(query, "countQuery")) {
		text = strings.ReplaceAll(text, "#{#entityName}", e.Name)
		text = strings.ReplaceAll(text, "#{#tableName}", e.Primary.Table)
		if isNative(query) {
			s.native(text, result)
		} else {
			s.jpql(text)
		}
	}
}

// standard adds what the methods of the library's own interfaces do, and reports whether name is one.
func (s *statement) standard(e *orm.Entity, name string) bool {
	if mapping.IsAggregate(e) && s.changeAggregate(e, name) {
		return true
	}
	switch name {
	case "save", "saveAll", "saveAndFlush", "saveAllAndFlush", "merge", "mergeAll", "mergeAndFlush", "update",
		"updateAll":
		s.Save(e)
	case "persist", "persistAll", "persistAndFlush", "persistAllAndFlush":
		s.Persist(e)
	case "findById", "findAllById", "lockById", "findByIdOrNull":
		s.Find(e)
	case "getById", "getOne", "getReferenceById":
		s.Refer(e)
	case "findAll", "findOne", "findBy":
		s.Load(e)
	case "count", "exists":
		s.From(e)
	case "existsById":
		s.Use(s.From(e))
	case "deleteById", "deleteAllById", "deleteAll", "delete":
		s.At(fact.SoundSet, "load-before-remove").Find(e)
		s.Remove(e)
	case "deleteInBatch", "deleteAllInBatch", "deleteAllByIdInBatch":
		s.DeleteRows(e)
	case "flush", "getDomainClass":
	default:
		return false
	}
	return true
}

// doubtOfDerivation says why Spring Data may not derive a method's query from its name after all, or returns "".
func doubtOfDerivation(repository *model.Class, m *model.Method, query *model.Annotation) string {
	for _, a := range m.Annotations() {
		known := slices.ContainsFunc([]string{"org.springframework.", "java.", "javax.", "jakarta."}, a.Class.IsUnder)
		if !known || a == query {
			return "@" + a.Class.Name + " may give the method its query"
		}
	}
	for _, sub := range meta.Running(repository.Subtypes(), repository.File()) {
		if own := sub.Implementation(m); own != m {
			return sub.Name + " declares the method again"
		}
	}
	if domainOf(m.Class.Type()) == nil {
		return m.Class.Name + " may be a fragment whose implementation was not found"
	}
	return ""
}

func (s *statement) derived(e *orm.Entity, m *model.Method, result *model.Type, doubt string) {
	plan := s.At(fact.Exact, "derived-query")
	action, unknown := derived.Read(m.Name, e, plan)
	for _, part := range unknown {
		s.gap(fact.GapStatement, m.Name, part+" is no property of "+e.Name)
		fault, found := mapping.Missing(plan.Root(e), derived.Nearest(plan.Root(e), part, mapping.IsValue)...)
		if found && strings.Contains(m.Name, "By") {
			fault.Doubt = cmp.Or(fault.Doubt, doubt)
			s.AddFault(fault)
		}
	}
	switch {
	case action == derived.Delete && mapping.IsAggregate(e):
		s.deleteAggregate(s.Plan, e)
	case action == derived.Delete:
		plan.Load(e)
		plan.Remove(e)
	case action == derived.Find && len(unknown) > 0 && !strings.Contains(m.Name, "By"):
		s.gap(fact.GapStatement, m.Name, "it has no query, and no implementation was found")
	case action == derived.Find && !s.project(plan, e, result.Erasure(), doubt):
		plan.Load(e)
	}
}

// project reads only what a closed projection has, and reports whether the class is one.
// doubt says why the query may not be derived.
func (s *statement) project(plan orm.Plan, e *orm.Entity, class *model.Class, doubt string) bool {
	if class.IsLibrary() || s.entities.Entity(class) != nil || mapping.Class(e).Extends(class) {
		return false
	}
	var properties []string
	for _, m := range class.AllMethods() {
		if m.Has(ir.Abstract) {
			if m.Annotations().Get("org.springframework.beans.factory.annotation.Value") != nil {
				return false
			}
			properties = append(properties, mapping.PropertyName(m.Name))
		}
	}
	for _, f := range class.Fields() {
		if !f.Has(ir.Static) {
			properties = append(properties, f.Name)
		}
	}
	root := s.Root(e)
	for _, property := range properties {
		names := derived.Property(root, property)
		if names == nil {
			if doubt == "" {
				s.missingFromProjection(root, class, property)
			}
			return false
		}
		plan.Select(plan.Walk(root, names...))
	}
	return len(properties) > 0
}

// missingFromProjection reports a property of a closed projection that the entity lacks.
func (s *statement) missingFromProjection(root orm.Path, projection *model.Class, property string) {
	if property == "" {
		return
	}
	fault, found := mapping.Missing(root, derived.Nearest(root, property, mapping.IsValue)...)
	if !found {
		return
	}
	fault.Cause += ", which " + projection.Name + " selects"
	if !projection.Has(ir.Interface) {
		fault.Doubt, fault.Tolerated = cmp.Or(fault.Doubt, "its constructor may not take it"), true
	}
	s.AddFault(fault)
}

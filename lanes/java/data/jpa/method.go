package jpa

import (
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
	query := annotation(dataJPA+"Query", dataJPA+"NativeQuery")
	switch named := meta.Text(query, "name"); {
	case annotation(dataJPA+"query.Procedure") != nil:
		s.gap(fact.GapStatement, name, "it calls a stored procedure, whose body is not read")
	case meta.Text(query, "value") != "":
		s.declaredQuery(query, e, s.entities.Entity(result.Erasure()))
	case named != "":
		if !s.namedQuery(named) {
			s.gap(fact.GapStatement, named, "no query of this name is declared")
		}
	case s.namedQuery(mapping.Class(e).Name + "." + name), s.standard(e, name):
	case m.IsLibrary():
		s.gap(fact.GapStatement, name, "what this library method does to "+e.Name+" is not known")
	default:
		s.derived(e, m, result)
	}
	if graph := annotation(dataJPA + "EntityGraph"); graph != nil {
		s.entityGraph(graph, e)
	}
}

func (s *statement) declaredQuery(query *model.Annotation, e, result *orm.Entity) {
	native := query.Class.Name == "NativeQuery" || meta.Text(query, "nativeQuery") == "true"
	for _, text := range slices.Concat(meta.Texts(query, "value"), meta.Texts(query, "countQuery")) {
		if text = strings.ReplaceAll(text, "#{#entityName}", e.Name); native {
			s.native(text, result)
		} else {
			s.jpql(text)
		}
	}
}

// standard adds what the methods of the library's own interfaces do, and reports whether name is one.
func (s *statement) standard(e *orm.Entity, name string) bool {
	switch name {
	case "save", "saveAll", "saveAndFlush", "saveAllAndFlush", "merge", "mergeAll", "mergeAndFlush", "update", "updateAll":
		s.Save(e)
	case "persist", "persistAll", "persistAndFlush", "persistAllAndFlush":
		s.Persist(e)
	case "findById", "findAllById", "getById", "getOne", "getReferenceById", "lockById":
		s.Find(e)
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

// argument adds what an example or a sort order reads. A specification's code has a statement of its own.
func (s *statement) argument(e *orm.Entity, method string, arg model.Expr) {
	switch t := arg.Type(); {
	case t.Is("org.springframework.data.domain.Example"):
		s.At(fact.SoundSet, "query-by-example").Scan(e)
	case strings.HasPrefix(method, "find") && t.Is("org.springframework.data.domain.Sort", "org.springframework.data.domain.Pageable"):
		s.ordering(e, arg, 0)
	}
}

// ordering reads the constant properties in a Sort or a PageRequest made on the spot.
func (s *statement) ordering(e *orm.Entity, arg model.Expr, depth int) {
	const maxDepth = 6
	if value := arg.Const(); value.Kind == model.String {
		s.Use(s.Walk(s.Root(e), strings.Split(value.Text, ".")...))
	} else if arg.Kind() == ir.Local {
		arg = localValue(arg)
	}
	if call, ok := arg.Call(); ok && depth < maxDepth && call.Method().IsLibrary() {
		for _, inner := range append(call.Args(), call.Receiver()) {
			s.ordering(e, inner, depth+1)
		}
	}
}

func (s *statement) derived(e *orm.Entity, m *model.Method, result *model.Type) {
	plan := s.At(fact.Exact, "derived-query")
	action, unknown := derived.Read(m.Name, e, plan)
	for _, part := range unknown {
		s.gap(fact.GapStatement, m.Name, part+" is no property of "+e.Name)
	}
	switch {
	case action == derived.Delete:
		plan.Load(e)
		plan.Remove(e)
	case action == derived.Find && len(unknown) > 0 && !strings.Contains(m.Name, "By"):
		s.gap(fact.GapStatement, m.Name, "it has no query, and no implementation was found")
	case action == derived.Find && !s.project(plan, e, result.Erasure()):
		plan.Load(e)
	}
}

// project reads only what a closed projection has, and reports whether the class is one.
func (s *statement) project(plan orm.Plan, e *orm.Entity, class *model.Class) bool {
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
			return false
		}
		plan.Select(plan.Walk(root, names...))
	}
	return len(properties) > 0
}

package jpa

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/ir"
	"github.com/cascade-graph/cascade/lanes/java/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/jpa/orm"
	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// isMapper recognises a method that MapStruct generates.
func isMapper(call model.Call) bool {
	return call.Method().Has(ir.Abstract) && meta.OnClass(call.ReceiverType().Erasure(), "org.mapstruct.Mapper") != nil
}

// targetOf returns the object that a library or generated code fills with another's properties.
func targetOf(call model.Call) model.Expr {
	switch call.Name() {
	case "copyProperties", "populate":
		if call.On("org.apache.commons.beanutils.BeanUtils", "org.apache.commons.beanutils.PropertyUtils") {
			return call.Arg(0)
		}
		return call.Arg(1)
	case "updateValue", "readerForUpdating":
		return call.Arg(0)
	case "map":
		if call.On("org.modelmapper.ModelMapper") {
			return call.Arg(1)
		}
	}
	if !isMapper(call) {
		return model.Expr{}
	}
	return call.Arg(slices.IndexFunc(call.Method().Parameters(), func(p model.Parameter) bool {
		return p.Annotations.Get("org.mapstruct.MappingTarget") != nil
	}))
}

func (u *managedUse) copyInto(call model.Call) {
	target := targetOf(call)
	if roleOf(u.out.World, target.Type()) != mapped || call.Method().HasBody() || !u.mayFlush(call.Expr) || (!isThis(target) && isFresh(target)) {
		return
	}
	plan := u.plan(&u.flush, call.Expr, "copied-properties")
	for _, e := range u.flush.entitiesOf(call.Expr, u.typesOf(effect{at: call.Expr, object: target, typ: target.Type()})...) {
		plan.ChangeAll(e)
	}
}

// mapFrom loads the lazy associations that a generated mapper copies by name.
func (u *managedUse) mapFrom(call model.Call) {
	if !isMapper(call) || len(call.Method().Parameters()) == 0 {
		return
	}
	m, receiver := call.Method(), call.ReceiverType()
	source, result := contentOf(receiver.Member(m.Class, m.Parameters()[0].Type)), contentOf(receiver.Member(m.Class, m.Result()))
	if roleOf(u.out.World, source) != mapped {
		return
	}
	if e := mapping.Of(u.out.World).Entity(source.Erasure()); e != nil {
		for _, a := range e.Attributes {
			if a.Lazy && result.Erasure().Field(a.Name) != nil {
				u.plan(&u.load, call.Expr, "lazy-load").Select(orm.Path{Attributes: []*orm.Attribute{a}})
			}
		}
	}
}

// serialize loads what Jackson reads of an entity that a handler returns while the session is open.
func (u *managedUse) serialize() {
	m, file := u.frame.Method, u.frame.File()
	result := contentOf(m.Result())
	if roleOf(u.out.World, result) != mapped || !mvc.IsController(m.Class) || meta.OnMethod(m.Class, m, route.RequestMapping) == nil ||
		!sessionStaysOpen(file) || file.Module.HasLibrary("jackson-datatype-hibernate") {
		return
	}
	returned := u.frame.Results()
	if len(returned) == 0 {
		return
	}
	entities := mapping.Of(u.out.World)
	seen := map[*orm.Attribute]bool{}
	var visit func(e *orm.Entity, ignored []string)
	visit = func(e *orm.Entity, ignored []string) {
		if e == nil {
			return
		}
		ignored = slices.Concat(ignored, ignoredBy(entities.Class(e).Annotations()))
		for _, a := range orm.Flatten(e.Attributes) {
			on := entities.Annotations(a)
			if !a.IsLink() || seen[a] || slices.Contains(ignored, a.Name) || isHidden(on) {
				continue
			}
			if seen[a] = true; a.Lazy {
				u.plan(&u.load, returned[0], "serialized").Select(orm.Path{Attributes: []*orm.Attribute{a}})
			}
			visit(a.Target, ignoredBy(on))
		}
	}
	visit(entities.Entity(u.frame.Substitute(result).Erasure()), nil)
}

const jackson = "com.fasterxml.jackson.annotation."

func ignoredBy(on model.Annotations) []string {
	return meta.Texts(on.Get(jackson+"JsonIgnoreProperties"), "value")
}

func isHidden(on model.Annotations) bool {
	return on.Get(jackson+"JsonIgnore", jackson+"JsonBackReference") != nil || on.Get(jackson+"JsonProperty").Text("access") == "WRITE_ONLY"
}

// linkBoundParameters loads the entities that Spring Data finds for a handler by their ids in the URL.
func linkBoundParameters(out *link.Out, frame *model.Frame) {
	const binding = "org.springframework.web.bind.annotation."
	for _, parameter := range frame.Parameters() {
		if parameter.Annotations().Get(binding+"PathVariable", binding+"RequestParam") == nil || roleOf(out.World, parameter.Type()) != mapped {
			continue
		}
		s := newStatement(out, frame.File(), "bound-by-id")
		for _, e := range s.entitiesOf(parameter, frame.Substitute(parameter.Type())) {
			s.Find(e)
		}
		s.emitAt(parameter, "bind-"+parameter.Name(), "look-up of "+parameter.Name(), fact.Exact, "bound-by-id")
	}
}

package jpa

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/mapstruct"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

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
	if mapstruct.Of(call) == nil {
		return model.Expr{}
	}
	return call.Arg(slices.IndexFunc(call.Method().Parameters(), func(p model.Parameter) bool {
		return p.Annotations.Get(mapstruct.Package+"MappingTarget") != nil
	}))
}

func (u *managedUse) copyInto(call model.Call) {
	target := targetOf(call)
	if roleOf(u.out.World, target.Type()) != mapped || call.Method().HasBody() {
		return
	}
	detached, grade := !isThis(target) && isDetached(target), flushGrade(u.out.World, call.Expr)
	if detached || grade == "" {
		return
	}
	plan := u.plan(&u.flush, call.Expr, "copied-properties").At(grade, "copied-properties")
	types := u.typesOf(effect{at: call.Expr, object: target, typ: target.Type()})
	for _, e := range u.flush.entitiesOf(call.Expr, types...) {
		plan.ChangeAll(e)
	}
}

// linkBoundParameters loads the entities that Spring Data finds for a handler by their ids in the URL.
func linkBoundParameters(out *link.Out, frame *model.Frame) {
	const binding = "org.springframework.web.bind.annotation."
	for _, parameter := range frame.Parameters() {
		if parameter.Annotations().Get(binding+"PathVariable", binding+"RequestParam") == nil ||
			roleOf(out.World, parameter.Type()) != mapped ||
			mapping.IsEmbeddable(parameter.Type().Erasure()) {
			continue
		}
		s := newStatement(out, frame.File(), "bound-by-id")
		for _, e := range s.entitiesOf(parameter, frame.Substitute(parameter.Type())) {
			s.Find(e)
		}
		s.emitAt(parameter, "bind-"+parameter.Name(), "look-up of "+parameter.Name(), fact.Exact, "bound-by-id")
	}
}

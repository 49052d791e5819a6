// Package mvc finds the endpoints and views of Spring MVC and WebFlux.
package mvc

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/web/generated"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed mvc.stub
var stubs string

//go:embed router.stub
var routerStubs string

const (
	component      = "org.springframework.stereotype.Component"
	controller     = "org.springframework.stereotype.Controller"
	annotations    = "org.springframework.web.bind.annotation."
	modelAttribute = annotations + "ModelAttribute"
)

// Framework reads annotated controllers, functional routes and view controllers.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs + "\n" + routerStubs, Class: linkController, Body: linkRoutes}
}

// IsController reports whether Spring looks for handlers in the class.
func IsController(class *model.Class) bool {
	if !class.IsConcrete() || class.Annotations().Find(component) == nil {
		return false
	}
	// A fallback implements a client's interface, mappings and all, and serves nothing.
	return meta.OnClass(class, controller) != nil ||
		(meta.OnClass(class, route.RequestMapping) != nil && meta.OnClass(class, "org.springframework.cloud.openfeign.FeignClient") == nil)
}

func linkController(out *link.Out, class *model.Class) {
	if out.File.Test || (!IsController(class) && !isDelegate(class)) {
		return
	}
	prefixes, grade := prefixesOf(out, class)
	before, preparing := modelAttributes(out, class)
	for _, m := range class.AllMethods() {
		if !m.HasBody() {
			continue
		}
		mappings := route.Of(class, m)
		endpoint := fact.Endpoint{Line: route.LineIn(class, m), Grade: grade, Rule: "request-mapping"}
		if mappings == nil {
			mappings, endpoint.Grade, endpoint.Rule = generatedMappings(out, class, m), fact.SoundSet, generated.Rule
		}
		if mappings == nil {
			continue
		}
		endpoint.Handler, endpoint.Before = out.MethodFor(class, m), slices.Concat(before, validatorsOf(m))
		endpoint.Around = resolversOf(out, class, m)
		for _, prefix := range prefixes {
			for _, mapping := range mappings {
				endpoint.Method, endpoint.Path = mapping.Method, route.Join(prefix, mapping.Path)
				endpoint.Routing = routingOf(out, endpoint.Path)
				route.Add(out, endpoint)
			}
		}
		linkViews(out, class, m, endpoint)
		linkBinding(out, class, m, endpoint, preparing)
	}
}

// modelAttributes returns the methods that run before each handler of the controller.
func modelAttributes(out *link.Out, class *model.Class) (ids []string, methods []*model.Method) {
	for _, advice := range meta.Running(advisers(out.World), out.File) {
		if advises(advice.Annotations().Find(annotations+"ControllerAdvice"), class) {
			for _, m := range attributeMethods(advice) {
				ids, methods = append(ids, m.ID()), append(methods, m)
			}
		}
	}
	for _, m := range attributeMethods(class) {
		ids, methods = append(ids, out.MethodFor(class, m)), append(methods, m)
	}
	return ids, methods
}

func attributeMethods(class *model.Class) []*model.Method {
	return slices.DeleteFunc(class.AllMethods(), func(m *model.Method) bool {
		return !m.HasBody() || meta.OnMethod(class, m, modelAttribute) == nil || meta.OnMethod(class, m, route.RequestMapping) != nil
	})
}

type advisersKey struct{}

func advisers(w *model.World) []*model.Class {
	return model.Memo(w, advisersKey{}, func() []*model.Class {
		return slices.DeleteFunc(meta.Annotated(w, annotations+"ControllerAdvice", annotations+"RestControllerAdvice"),
			func(class *model.Class) bool { return len(attributeMethods(class)) == 0 })
	})
}

func advises(advice *model.Annotation, class *model.Class) bool {
	packages := meta.Texts(advice, "value", "basePackages")
	for _, marker := range meta.Classes(advice, "basePackageClasses") {
		packages = append(packages, packageOf(marker))
	}
	types, markers := meta.Classes(advice, "assignableTypes"), meta.Classes(advice, "annotations")
	return len(packages)+len(types)+len(markers) == 0 ||
		slices.ContainsFunc(packages, func(pkg string) bool { return meta.InPackage(class, pkg) }) ||
		slices.ContainsFunc(types, class.Extends) ||
		slices.ContainsFunc(markers, func(marker *model.Class) bool { return meta.OnClass(class, marker.Qualified) != nil })
}

func packageOf(class *model.Class) string {
	if file := class.File(); file != nil {
		return file.Package()
	}
	return strings.TrimSuffix(class.Qualified, "."+class.Name)
}

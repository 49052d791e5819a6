package mvc

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A resolver is the project's own code that supplies an argument to handlers.
type resolver struct {
	code *model.Method
	// markers and types are the annotations and the other classes that supportsParameter names.
	markers, types []*model.Class
}

// resolversOf returns the methods that make the handler's arguments.
func resolversOf(out *link.Out, class *model.Class, handler *model.Method) (found []fact.Around) {
	for _, r := range allResolvers(out.World) {
		if class.File().Reaches(r.code.File()) && slices.ContainsFunc(handler.Parameters(), r.supports) {
			found = append(found, fact.Around{Handler: r.code.ID(), Kind: "argument-resolver"})
		}
	}
	return found
}

func (r resolver) supports(p model.Parameter) bool {
	if len(r.markers) > 0 {
		return slices.ContainsFunc(r.markers, func(marker *model.Class) bool { return p.Annotations.Find(marker.Qualified) != nil })
	}
	// Spring's own resolvers come first, and take what is bound from the request.
	bound := slices.ContainsFunc(p.Annotations, func(a *model.Annotation) bool { return a.Class.IsUnder(annotations) })
	return !bound && slices.ContainsFunc(r.types, p.Type.Erasure().Extends)
}

type resolversKey struct{}

func allResolvers(w *model.World) []resolver {
	return model.Memo(w, resolversKey{}, func() []resolver { return findResolvers(w) })
}

func findResolvers(w *model.World) (all []resolver) {
	for _, class := range meta.Subtypes(w, "org.springframework.web.method.support.HandlerMethodArgumentResolver",
		"org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver") {
		var r resolver
		for _, m := range class.AllMethods() {
			if m.HasBody() && m.Name == "resolveArgument" {
				r.code = m
			} else if m.HasBody() && m.Name == "supportsParameter" {
				r.readTest(model.FrameOf(m))
			}
		}
		if r.code != nil && class.IsConcrete() && !class.File().Test {
			all = append(all, r)
		}
	}
	return all
}

func (r *resolver) readTest(frame *model.Frame) {
	for e := range frame.Nodes() {
		if e.Kind() != ir.ClassLit {
			continue
		}
		class := e.Const().Type.Erasure()
		if test, _ := e.Parent().Call(); class != nil && (test.Name() == "hasParameterAnnotation" || test.Name() == "getParameterAnnotation") {
			r.markers = append(r.markers, class)
		} else if !class.IsLibrary() {
			r.types = append(r.types, class)
		}
	}
}

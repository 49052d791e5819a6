package around

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/around/pointcut"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An advice is a method that runs with those which its pointcut selects.
type advice struct {
	code     *model.Method
	kind     string
	pointcut pointcut.Pointcut
}

var (
	adviceMarks = under("org.aspectj.lang.annotation", "Around", "Before", "After", "AfterReturning",
		"AfterThrowing")
	aroundInvoke       = meta.EE("interceptor.AroundInvoke")
	nameBinding        = meta.EE("ws.rs.NameBinding")
	interceptorBinding = meta.EE("interceptor.InterceptorBinding")
	securityMarks      = under("org.springframework.security.access.prepost", "PreAuthorize", "PostAuthorize")
)

func adviseBody(out *link.Out, frame *model.Frame) {
	if frame.Method != nil {
		advise(out, out.From(), frame.Method)
	}
}

// adviseInterface covers the methods that a library implements, as those of a repository or a mapper.
func adviseInterface(out *link.Out, class *model.Class) {
	if !class.Has(ir.Interface) || class.Has(ir.AnnotationType) || len(allAdvice(out.World)) == 0 {
		return
	}
	for _, m := range class.Methods() {
		if !m.HasBody() && (meta.IsComponent(class) || len(m.Annotations()) > 0) && len(class.Subtypes()) == 0 {
			advise(out, m.ID(), m)
		}
	}
}

type advisedKey struct{ *model.Method }

func advise(out *link.Out, from string, m *model.Method) {
	// A proxy sees none of these.
	if out.File.Test || m.Has(ir.Private|ir.Static|ir.Constructor) || m.Class.Name == "" {
		return
	}
	all := allAdvice(out.World)
	if len(all) == 0 && !out.World.UsesAnnotation("PreAuthorize") && !out.World.UsesAnnotation("PostAuthorize") {
		return
	}
	edges := model.Memo(out.World, advisedKey{m}, func() []fact.Edge {
		return append(adviceOf(m, all), guardsOf(m)...)
	})
	for _, edge := range edges {
		edge.From, edge.Type, edge.Line = from, fact.RunsWith, m.Line()
		out.Edge(edge)
	}
}

func adviceOf(m *model.Method, all []advice) (edges []fact.Edge) {
	for _, a := range all {
		if a.code.Class == m.Class || !m.File().Reaches(a.code.File()) {
			continue
		}
		switch a.pointcut(m) {
		case pointcut.Yes:
			edges = append(edges, fact.Edge{To: a.code.ID(), Grade: fact.Exact, Rule: a.kind})
		case pointcut.Maybe:
			edges = append(edges, fact.Edge{To: a.code.ID(), Grade: fact.SoundSet, Rule: a.kind})
		case pointcut.No:
		}
	}
	return edges
}

var beanCall = regexp.MustCompile(`@(\w+)\.(\w+)\s*\(`)

// guardsOf returns the methods of beans that a security expression such as "@rights.has('x')" calls.
func guardsOf(m *model.Method) (edges []fact.Edge) {
	mark := cmp.Or(meta.OnMethod(m.Class, m, securityMarks...), meta.OnClass(m.Class, securityMarks...))
	for _, call := range beanCall.FindAllStringSubmatch(meta.Text(mark, "value"), -1) {
		var targets []*model.Method
		for _, class := range beansNamed(m.File().World(), call[1]) {
			if class.IsLibrary() || !m.File().Reaches(class.File()) {
				continue
			}
			for _, declared := range class.MethodsNamed(call[2]) {
				for _, target := range dispatch.Targets(class.Type(), declared, m.File()) {
					targets = append(targets, target.Method)
				}
			}
		}
		for _, target := range targets {
			grade := fact.Exact
			if len(targets) > 1 {
				grade = fact.SoundSet
			}
			edges = append(edges, fact.Edge{To: target.ID(), Grade: grade, Rule: guard})
		}
	}
	return edges
}

type adviceKey struct{}

func allAdvice(w *model.World) []advice {
	return model.Memo(w, adviceKey{}, func() []advice {
		all := slices.Concat(aspects(w), aspectsInXML(w), boundByAnnotation(w))
		return slices.DeleteFunc(all, func(a advice) bool { return !a.code.HasBody() || a.code.File().Test })
	})
}

func aspects(w *model.World) (all []advice) {
	for _, class := range w.Annotated("org.aspectj.lang.annotation.Aspect") {
		for _, t := range class.Ancestors() {
			for _, m := range t.Class.AnnotatedMethods() {
				if mark := m.Annotations().Get(adviceMarks...); mark != nil {
					cut := pointcut.Parse(meta.Text(mark, "pointcut", "value"), class, m)
					all = append(all, advice{m, aspect, cut})
				}
			}
		}
	}
	return all
}

func aspectsInXML(w *model.World) (all []advice) {
	for _, module := range w.Layout.Modules {
		env := w.Config.For(module)
		for _, declared := range env.Elements("aspect") {
			if w.Layout.ModuleOf(declared.File) != module {
				continue
			}
			class := beanClass(w, env, declared.Attr("ref"))
			for _, node := range declared.Children {
				expression := node.Attr("pointcut")
				for _, named := range env.Elements("pointcut") {
					if expression == "" && named.Attr("id") == node.Attr("pointcut-ref") {
						expression = named.Attr("expression")
					}
				}
				for _, m := range class.MethodsNamed(node.Attr("method")) {
					all = append(all, advice{m, aspect, pointcut.Parse(expression, class, m)})
				}
			}
		}
	}
	return all
}

// boundByAnnotation returns CDI's interceptors and the JAX-RS filters with a name binding.
func boundByAnnotation(w *model.World) (all []advice) {
	for _, class := range meta.Annotated(w, aroundInvoke...) {
		for _, m := range class.AnnotatedMethods() {
			if m.Annotations().Get(aroundInvoke...) != nil {
				all = append(all, advice{m, interceptor, boundTo(class, bindingsOf(class, interceptorBinding))})
			}
		}
	}
	for _, class := range meta.Subtypes(w, resourceFilters...) {
		if bindings := bindingsOf(class, nameBinding); len(bindings) > 0 {
			for _, m := range callbacksOf(class) {
				all = append(all, advice{m, filter, boundTo(class, bindings)})
			}
		}
	}
	return all
}

// bindingsOf returns the names of a class's annotations that are themselves marked as bindings.
func bindingsOf(class *model.Class, marks []string) (names []string) {
	for _, a := range class.Annotations() {
		if a.Class.Annotations().Get(marks...) != nil {
			names = append(names, a.Class.Qualified)
		}
	}
	return names
}

// boundTo selects the methods that have all of an interceptor's bindings, or that name it in @Interceptors.
func boundTo(interceptor *model.Class, bindings []string) pointcut.Pointcut {
	return func(m *model.Method) pointcut.Verdict {
		find := func(names ...string) *model.Annotation {
			return cmp.Or(meta.OnMethod(m.Class, m, names...), meta.OnClass(m.Class, names...))
		}
		lacks := func(binding string) bool { return find(binding) == nil }
		return pointcut.If(len(bindings) > 0 && !slices.ContainsFunc(bindings, lacks) ||
			slices.Contains(meta.Classes(find(namedInterceptors...), "value"), interceptor))
	}
}

var namedInterceptors = meta.EE("interceptor.Interceptors")

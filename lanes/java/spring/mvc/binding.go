package mvc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/binding"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

var (
	httpEntities = []string{
		"org.springframework.http.HttpEntity", "org.springframework.http.RequestEntity",
		"org.springframework.http.ResponseEntity",
	}
	models = []string{"org.springframework.ui.Model", "org.springframework.ui.ModelMap", "java.util.Map"}
)

// A binder says which values Spring gives to the methods that serve one request.
type binder struct {
	*binding.Binding
	out *link.Out
	// prepared holds the attributes that @ModelAttribute methods have put in the model.
	prepared map[string]flow.Value
	// handlesErrors says that the handler is called even if validation fails.
	handlesErrors bool
}

// linkBinding says how values get from the request to a handler, and from there to the response or the page.
func linkBinding(out *link.Out, class *model.Class, m *model.Method, endpoint fact.Endpoint, before []*model.Method) {
	binding.Add(out, class, m, endpoint.Handler, func(base *binding.Binding) {
		b := binder{Binding: base, out: out, prepared: map[string]flow.Value{}}
		b.handlesErrors = slices.ContainsFunc(m.Parameters(), func(p model.Parameter) bool {
			return p.Type.Is("org.springframework.validation.BindingResult", "org.springframework.validation.Errors")
		})
		for _, method := range before {
			b.prepare(method)
		}
		result, t := b.Run(endpoint.Handler, m, b.argument), m.Result()
		switch {
		case t.Is(modelAndView):
			b.Merge(b.Model(), result, b.Line, "")
			b.renderByBean(m)
		case t.Is(httpEntities...), meta.OnClass(class, annotations+"ResponseBody") != nil,
			meta.OnMethod(class, m, annotations+"ResponseBody") != nil:
			b.respond(m, result)
		case shape.Of(t) != "":
			b.Add(b.Model().Field(attributeName(m.Annotations(), t)), result, b.Line)
		}
	})
}

// renderByBean is for the views that are no templates: one that writes the model as JSON, or one that makes a file.
func (b binder) renderByBean(m *model.Method) {
	for e := range model.FrameOf(m).Nodes() {
		var view string
		if name := e.Const(); e.Kind() == ir.Literal && isViewBean(b.out, name.Text) {
			view = name.Text
		} else if call, _ := e.Parent().Call(); e.Kind() == ir.New && e == call.Arg(0) && call.On(modelAndView) && e.Type().Erasure() != nil {
			view = e.Type().Erasure().Name
		}
		if strings.Contains(strings.ToLower(view), "json") {
			b.Encode(b.Response(), b.Model(), b.Line, "", flow.AllGroups)
		} else if view != "" {
			b.Output(flow.Export, view, e.Line(), b.Model())
		}
	}
}

func (b binder) prepare(m *model.Method) {
	id := m.ID()
	if b.Class.Extends(m.Class) {
		id = b.out.MethodFor(b.Class, m)
	}
	result := b.Run(id, m, b.argument)
	if !m.Result().Erasure().Named("void") {
		name := attributeName(m.Annotations(), m.Result())
		b.prepared[name] = result
		b.Add(b.Model().Field(name), result, b.Line)
	}
}

// attributeName returns the name that @ModelAttribute gives, or else the one that Spring makes from the type.
func attributeName(on model.Annotations, t *model.Type) string {
	class := shape.ContentType(t).Erasure()
	if name := on.Get(modelAttribute).Text("value", "name"); name != "" || class == nil || class.Name == "" {
		return cmp.Or(name, flow.AnyKey)
	}
	name := strings.ToLower(class.Name[:1]) + class.Name[1:]
	if shape.IsCollection(t) {
		name += "List"
	}
	return name
}

func (b binder) argument(p model.Parameter) flow.Value {
	if v, isServlet := b.Servlet(p.Type); isServlet {
		return v
	}
	named := p.Annotations.Get(annotations+"RequestParam", annotations+"PathVariable", annotations+"RequestPart")
	name := named.Text("value", "name")
	if isRequired(named, p) {
		b.Require(cmp.Or(name, p.Name), b.Line)
	}
	switch {
	case p.Annotations.Get(annotations+"RequestBody") != nil, p.Type.Is(httpEntities...):
		b.RequireValid(p, b.refusal())
		return b.Body(p.Type)
	case named != nil && name == "" && p.Type.Is("java.util.Map"):
		return b.Request()
	case named != nil && shape.Of(p.Type) != "":
		return values.Decode(b.Builder, b.Request().Field(cmp.Or(name, p.Name)), p.Type, b.Line)
	case named != nil && model.ElementOf(named, "defaultValue").Exists():
		return b.Either(b.Line, b.Named(cmp.Or(name, p.Name), p.Type), b.Opaque())
	case named != nil:
		return b.Named(cmp.Or(name, p.Name), p.Type)
	case b.isSupplied(p):
		return b.Supplied(p)
	case p.Type.Is(models...) && p.Annotations.Get(modelAttribute) == nil:
		return b.Model()
	case p.Type.Is(modelAndView):
		return b.Model()
	case shape.IsPlain(shape.ContentType(p.Type)):
		return b.Named(p.Name, p.Type)
	case shape.Of(p.Type) != "" && !shape.IsCollection(p.Type):
		return b.form(p)
	}
	return b.Supplied(p)
}

// refusal says how surely a request that fails validation is turned away.
func (b binder) refusal() flow.Need {
	if b.handlesErrors {
		return flow.Likely
	}
	return flow.Certain
}

func isRequired(named *model.Annotation, p model.Parameter) bool {
	return named != nil && named.Class.Name != "PathVariable" && !model.ElementOf(named, "defaultValue").Exists() &&
		named.Text("required") != "false" && !p.Optional && !p.Type.Is("java.util.Optional", "java.util.Map") &&
		!slices.ContainsFunc(p.Annotations, func(a *model.Annotation) bool { return a.Class.Name == "Nullable" })
}

// isSupplied reports whether a parameter's value comes from a header, the session or a resolver of the project's.
func (b binder) isSupplied(p model.Parameter) bool {
	return slices.ContainsFunc(p.Annotations, func(a *model.Annotation) bool {
		return a.Class.IsUnder(annotations) && slices.Contains(suppliers, a.Class.Name) ||
			a.Class.Name == "AuthenticationPrincipal" || !a.Class.IsLibrary() && len(a.Class.Annotations()) > 0 &&
			a.Class.Annotations().Get(meta.EE("validation.Constraint")...) == nil
	}) || slices.ContainsFunc(allResolvers(b.out.World), func(r resolver) bool { return r.supports(p) })
}

var suppliers = []string{"RequestHeader", "CookieValue", "SessionAttribute", "RequestAttribute", "MatrixVariable"}

// form returns an object whose properties are bound from the request's parameters, by their names in Java.
func (b binder) form(p model.Parameter) flow.Value {
	name, class := attributeName(p.Annotations, p.Type), p.Type.Erasure()
	object, isPrepared := b.prepared[name]
	if !isPrepared {
		object = values.Construct(b.Builder, class, b.Line)
		b.Add(b.Model().Field(name), object, b.Line)
	}
	if p.Annotations.Get(modelAttribute).Text("binding") != "false" {
		b.Merge(object, b.Request(), b.Line, shape.ID(class), disallowedFields(b.Class, name)...)
		// The session, or a method that prepares the object, may have filled it.
		if isPrepared || b.Class.Annotations().Get(annotations+"SessionAttributes") != nil {
			b.RequireValid(p, flow.Possible)
		} else {
			b.RequireValid(p, flow.Likely)
		}
	}
	return object
}

// disallowedFields returns the properties that an @InitBinder method keeps a request from setting in an attribute.
func disallowedFields(class *model.Class, attribute string) (fields []string) {
	for _, m := range class.AnnotatedMethods() {
		initialises := m.Annotations().Get(annotations + "InitBinder")
		only := meta.Texts(initialises, "value")
		if initialises == nil || !m.HasBody() || len(only) > 0 && !slices.Contains(only, attribute) {
			continue
		}
		for call := range model.FrameOf(m).Calls() {
			for _, arg := range call.Args() {
				if call.Name() == "setDisallowedFields" && arg.Const().Kind == model.String {
					fields = append(fields, arg.Const().Text)
				}
			}
		}
	}
	return fields
}

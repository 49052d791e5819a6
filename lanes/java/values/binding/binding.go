// Package binding has what the web frameworks share in saying how they call a handler: which part of the request
// each parameter gets, and what becomes of the result.
package binding

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Binding is being written for one handler.
type Binding struct {
	*flow.Builder
	// Class is the one whose instance serves the request.
	Class *model.Class
	Line  int

	responses []flow.Value
}

// Add has write describe the call of an endpoint's handler m, unless the shard has its binding already.
func Add(out *link.Out, class *model.Class, m *model.Method, handler string, write func(*Binding)) {
	if slices.ContainsFunc(out.Values.Summaries, func(s flow.Summary) bool { return s.Binding && s.ID == handler }) {
		return
	}
	b := &Binding{Builder: flow.NewBinding(handler), Class: class, Line: m.Line()}
	write(b)
	for _, response := range b.responses {
		b.Add(b.Response(), response.Field("body"), b.Line)
	}
	out.Values.Add(b.Builder)
}

// Parameters returns those of m as a member of a class, with the annotations of the methods that it overrides.
func Parameters(class *model.Class, m *model.Method) []model.Parameter {
	parameters := m.Parameters()
	for i := range parameters {
		parameters[i].Type = class.Type().Member(m.Class, parameters[i].Type)
	}
	for _, overridden := range m.Overridden() {
		for i, p := range overridden.Parameters() {
			parameters[i].Annotations = slices.Concat(parameters[i].Annotations, p.Annotations)
		}
	}
	return parameters
}

// Run calls m, whose node has that id, with what argument gives each parameter.
func (b *Binding) Run(id string, m *model.Method, argument func(model.Parameter) flow.Value) flow.Value {
	var arguments []flow.Value
	for _, p := range Parameters(b.Class, m) {
		arguments = append(arguments, argument(p))
	}
	return b.Call(flow.Call{Targets: []string{id}, Line: int32(b.Line)}, flow.Value{}, arguments...)
}

// Named returns the request's parameter of that name, as a value of type t.
func (b *Binding) Named(name string, t *model.Type) flow.Value {
	return shape.Holding(b.Builder, b.Line, t, b.Request().Field(name))
}

var (
	validations   = append(meta.EE("validation.Valid"), "org.springframework.validation.annotation.Validated")
	constraints   = meta.EE("validation.Constraint")
	defaultGroups = meta.EE("validation.groups.Default")
	presences     = meta.EE(
		"validation.constraints.NotNull", "validation.constraints.NotBlank", "validation.constraints.NotEmpty",
	)
)

// RequireValid names the keys without which the object in a parameter fails validation. Most says how surely such a
// failure ends the request. An object that the framework does not validate may still be validated by hand.
func (b *Binding) RequireValid(p model.Parameter, most flow.Need) {
	validation := p.Annotations.Get(validations...)
	class := p.Type.Erasure()
	if shape.ID(class) == "" {
		return
	}
	if validation == nil {
		most = flow.Possible
	}
	groups := groupsIn(model.ElementOf(validation, "value"))
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			need := flow.Needless
			for _, constraint := range field.Annotations() {
				need = max(need, needOf(constraint, groups))
			}
			if shape.Aliases(field) != nil {
				need = min(need, flow.Possible)
			}
			if need != flow.Needless && !model.InitializerOf(field).Exists() && !shape.IsPrimitive(field.Type()) {
				b.Demand(b.Request().Field(shape.KeyIn(class, field)), min(need, most), b.Line)
			}
		}
	}
}

// needOf says how surely an annotation refuses null, in a validation of some groups.
func needOf(constraint *model.Annotation, groups []*model.Class) flow.Need {
	need := flow.Certain
	switch own := constraint.Class; {
	case own.Is(presences...):
	case own.IsLibrary() || own.Annotations().Get(constraints...) == nil:
		return flow.Needless
	case own.Annotations().Get(presences...) == nil:
		need = flow.Possible // the project's validator decides
	}
	its := groupsIn(model.ElementOf(constraint, "groups"))
	if groups == nil && its == nil {
		return need
	}
	for _, group := range groups {
		isAmong := func(listed *model.Class) bool { return group == listed || group.Extends(listed) }
		if slices.ContainsFunc(its, isAmong) || its == nil && group.Is(defaultGroups...) {
			return need
		}
	}
	return flow.Possible // a sequence of groups, or other code, may still come to it
}

func groupsIn(listed model.Expr) (groups []*model.Class) {
	if listed.Kind() == ir.ClassLit {
		return []*model.Class{listed.Child(0).Type().Erasure()}
	}
	for _, element := range listed.Children() {
		groups = append(groups, groupsIn(element)...)
	}
	return groups
}

// Body returns the request's JSON, bound to a type.
func (b *Binding) Body(t *model.Type) flow.Value {
	object, class := values.Decode(b.Builder, b.Request(), t, b.Line), t.Erasure()
	if shape.ID(class) == "" || !class.IsConcrete() {
		return object
	}
	for _, ancestor := range class.Ancestors() {
		for _, field := range ancestor.Class.Fields() {
			for _, alias := range shape.Aliases(field) {
				b.Add(shape.Member(object, class, field), b.Request().Field(alias), b.Line)
			}
		}
	}
	return object
}

// Respond answers with the result of m as JSON.
func (b *Binding) Respond(m *model.Method, result flow.Value) {
	t := b.Class.Type().Member(m.Class, m.Result())
	if t.Is("java.util.concurrent.Callable") {
		result, t = b.Invoke(result, b.Line), t.Arg(0)
	}
	if !t.Erasure().Named("void") {
		b.Encode(b.Response(), result, b.Line, shape.Of(t), shape.Groups(m.Annotations())...)
	}
}

var servletResponses = meta.EE("servlet.ServletResponse", "servlet.http.HttpServletResponse")

// Servlet returns the servlet's request or response, in the form that the library rows read, if t is one of those.
func (b *Binding) Servlet(t *model.Type) (flow.Value, bool) {
	switch {
	case t.Is(shape.ServletRequests...):
		request := b.Object()
		b.Add(request.Field("parameters"), b.Request(), b.Line)
		b.Add(request.Field("attributes"), b.Model(), b.Line)
		return request, true
	case t.Is(servletResponses...):
		b.responses = append(b.responses, b.Object())
		return b.responses[len(b.responses)-1], true
	}
	return flow.Value{}, false
}

// Supplied returns an argument that the framework, or code of the project's, takes from elsewhere than the parameters.
func (b *Binding) Supplied(p model.Parameter) flow.Value {
	return b.Unknown("the argument "+p.Name, b.Line)
}

// ForServlet adds the binding of a servlet's method.
func ForServlet(out *link.Out, class *model.Class, m *model.Method, endpoint fact.Endpoint) {
	Add(out, class, m, endpoint.Handler, func(b *Binding) {
		b.Run(endpoint.Handler, m, func(p model.Parameter) flow.Value {
			v, _ := b.Servlet(p.Type)
			return v
		})
	})
}

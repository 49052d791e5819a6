package jaxrs

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/binding"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

var (
	// NamedParameters are the annotations that bind one parameter of the path, the query or a form.
	NamedParameters = append(meta.EE("ws.rs.QueryParam", "ws.rs.PathParam", "ws.rs.FormParam"),
		"org.glassfish.jersey.media.multipart.FormDataParam", "org.jboss.resteasy.reactive.RestQuery",
		"org.jboss.resteasy.reactive.RestPath", "org.jboss.resteasy.reactive.RestForm")
	suppliedParameters = append(meta.EE("ws.rs.HeaderParam", "ws.rs.CookieParam", "ws.rs.MatrixParam",
		"ws.rs.core.Context", "ws.rs.container.Suspended"), "io.dropwizard.auth.Auth")
	beanParameters = meta.EE("ws.rs.BeanParam")
)

// linkBinding says how values get from the request to a resource's method, and from there to the response.
func linkBinding(out *link.Out, class *model.Class, m *model.Method, handler string) {
	binding.Add(out, class, m, handler, func(b *binding.Binding) {
		b.Respond(m, b.Run(handler, m, func(p model.Parameter) flow.Value { return argument(b, p) }))
	})
}

func argument(b *binding.Binding, p model.Parameter) flow.Value {
	if v, isServlet := b.Servlet(p.Type); isServlet {
		return v
	}
	switch named := p.Annotations.Get(NamedParameters...); {
	case named != nil:
		return b.Named(cmp.Or(named.Text("value"), p.Name), p.Type)
	case p.Annotations.Get(suppliedParameters...) != nil:
		return b.Supplied(p)
	case p.Annotations.Get(beanParameters...) == nil:
		b.RequireValid(p, flow.Certain)
		return b.Body(p.Type)
	}
	class := p.Type.Erasure()
	object := values.Construct(b.Builder, class, b.Line)
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			value := flow.Value{}
			if on := field.Annotations(); on.Get(slices.Concat(NamedParameters, suppliedParameters)...) != nil {
				value = argument(b, model.Parameter{Name: field.Name, Type: field.Type(), Annotations: on})
			}
			b.Add(shape.Member(object, class, field), value, b.Line)
		}
	}
	return object
}

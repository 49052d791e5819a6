package ktor

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A handler's context and its call are one object with these two fields, so that helpers can be handed either.
const (
	requestField  = "request"
	responseField = "response"
)

const (
	callClass       = "io.ktor.server.application.ApplicationCall"
	contextClass    = "io.ktor.server.application.CallContext"
	requestClass    = "io.ktor.server.application.ApplicationRequest"
	parametersClass = "io.ktor.http.Parameters"
)

// bind says how Ktor calls a handler that is a lambda. A second parameter is the body, or the resource.
func bind(out *link.Out, handler model.Expr, id string) {
	if handler.Kind() != ir.Lambda {
		return
	}
	values.Summarise(out, handler, id)
	b, line := flow.NewBinding(id), handler.Line()
	context := b.Object()
	b.Add(context.Field(requestField), b.Request(), line)
	arguments := []flow.Value{context}
	if parameters := handler.Parameters(); len(parameters) > 1 {
		arguments = append(arguments, values.Decode(b, b.Request(), parameters[1].Type(), line))
	}
	b.Call(flow.Call{Targets: []string{id}, Line: int32(line)}, flow.Value{}, arguments...)
	b.Add(b.Response(), context.Field(responseField), line)
	out.Values.Add(b)
}

func describeCall(out *link.Out, call model.Call) {
	if !call.Frame.File().IsKotlin() || !call.Method().IsLibrary() {
		return
	}
	if _, takesHandler := methods[call.Name()]; takesHandler && call.On(routeClass) {
		// Ktor drops a handler's result.
		values.Describe(out, call, func(s *values.Site) flow.Value { return s.Opaque() })
	}
	if !call.On(callClass, contextClass, requestClass, parametersClass) {
		return
	}
	var describe func(*values.Site) flow.Value
	switch name := call.Name(); {
	case name == "getCall", name == "getRequest":
		describe = (*values.Site).Receiver
	case name == "receive", name == "receiveNullable", name == "receiveOrNull":
		describe = func(s *values.Site) flow.Value { return s.Decoded(s.Receiver().Field(requestField)) }
	case name == "receiveParameters", name == "getParameters", name == "getQueryParameters",
		name == "getPathParameters":
		describe = func(s *values.Site) flow.Value { return s.Receiver().Field(requestField) }
	case call.On(parametersClass) && (name == "get" || name == "getOrFail"):
		describe = func(s *values.Site) flow.Value { return s.Receiver().Field(s.Key(0)) }
	case name == "respond" && len(call.Args()) > 0:
		describe = respond
	default:
		return
	}
	values.Describe(out, call, describe)
}

func respond(s *values.Site) flow.Value {
	message := s.Count() - 1
	s.Add(s.Receiver().Field(responseField), s.Encoded(s.Arg(message), s.ArgType(message)), s.Line)
	return s.Opaque()
}

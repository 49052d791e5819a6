package mvc

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// An envelope is what a ResponseBodyAdvice puts around the result of each handler, as in Result.ok(body).
type envelope struct {
	advice *model.Class
	// maker is the constructor or static method, which gets the body at position.
	maker    *model.Method
	position int
	// always says that the advice supports every handler.
	always bool
}

type envelopesKey struct{}

func envelopes(w *model.World) []envelope {
	return model.Memo(w, envelopesKey{}, func() (all []envelope) {
		for _, class := range meta.Subtypes(w, "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice") {
			if e := envelopeOf(class); e.maker != nil && !class.File().Test {
				all = append(all, e)
			}
		}
		return all
	})
}

func envelopeOf(advice *model.Class) envelope {
	e := envelope{advice: advice}
	for _, m := range advice.Methods() {
		switch {
		case !m.HasBody() || m.Arity() == 0:
		case m.Name == "supports":
			mayRefuse := func(result model.Expr) bool { return result.Const().Text != "true" }
			e.always = !slices.ContainsFunc(model.FrameOf(m).Results(), mayRefuse)
		case m.Name == "beforeBodyWrite":
			for _, read := range model.FrameOf(m).Parameters()[0].Reads() {
				call, _ := read.Parent().Call()
				maker := call.Method()
				if call.Parent().Kind() == ir.Return && maker.HasBody() && maker.Has(ir.Static|ir.Constructor) {
					e.maker, e.position = maker, slices.Index(call.Args(), read)
				}
			}
		}
	}
	return e
}

// respond answers with a handler's result, in the envelope of the advice that applies to it.
func (b binder) respond(m *model.Method, result flow.Value) {
	for _, e := range envelopes(b.out.World) {
		made := e.maker.Class
		if !e.maker.Has(ir.Constructor) {
			made = e.maker.Result().Erasure()
		}
		if shape.ContentType(m.Result()).Erasure().Extends(made) || !b.Class.File().Reaches(e.advice.File()) ||
			!advises(e.advice.Annotations().Find(annotations+"ControllerAdvice"), b.Class) {
			continue
		}
		arguments := slices.Repeat([]flow.Value{b.Opaque()}, e.maker.Arity())
		arguments[min(e.position, len(arguments)-1)] = result
		object := b.Object()
		returned := b.Call(flow.Call{Targets: []string{e.maker.ID()}, Line: int32(b.Line)}, object, arguments...)
		b.Encode(b.Response(), b.Either(b.Line, object, returned), b.Line, shape.ID(made), shape.Groups(m.Annotations())...)
		if e.always {
			return
		}
	}
	b.Respond(m, result)
}

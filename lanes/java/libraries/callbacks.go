package libraries

import (
	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework applies the rows that say whether a library runs the objects that it is given, and notes which of the
// profile's rows are in use.
func Framework(models *Models) link.Framework {
	return link.Framework{
		Class: models.noteClass,
		Call: func(out *link.Out, call model.Call) {
			models.noteCall(out, call)
			if row := models.ForCall(library.Runs, call); row != nil {
				pass(out, call, At(call, row.Handler, nil))
			}
		},
		Inspects: func(call model.Call) bool { return models.ForCall(library.Inspects, call) != nil },
	}
}

func pass(out *link.Out, call model.Call, handler Value) {
	for _, object := range handler.Exprs {
		if handler.Member == "" {
			out.PassObject(call, object)
			continue
		}
		for _, m := range MethodsOf(object, handler.Member) {
			out.EdgeAt(call.Expr, fact.Passes, m.ID(), fact.SoundSet, "library-row")
		}
	}
}

// MethodsOf returns the project's code that may run when a method of that name is called on an object.
func MethodsOf(object model.Expr, name string) (methods []*model.Method) {
	t := object.Type()
	if t.Erasure() == nil {
		return nil
	}
	for _, declared := range t.Erasure().MethodsNamed(name) {
		for _, target := range dispatch.Targets(t, declared, object.Frame.File()) {
			if target.Method.HasBody() {
				methods = append(methods, target.Method)
			}
		}
	}
	return methods
}

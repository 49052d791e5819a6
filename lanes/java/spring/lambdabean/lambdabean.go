// Package lambdabean links a call on an injected interface to the @Bean methods that implement it with a lambda.
//
// No class overrides the method then, so dispatch by the hierarchy finds nothing. What a lambda calls counts as
// called by the method that it is written in, which makes that method the target.
package lambdabean

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework returns the framework.
func Framework() link.Framework { return link.Framework{Call: linkCall} }

func linkCall(out *link.Out, call model.Call) {
	field := call.Receiver().Field()
	if field == nil || field.Has(ir.Static) {
		return
	}
	// Too much has the type of one of the JDK's functions for that to tell which is meant.
	class := field.Type().Erasure()
	if class == nil || class.IsJDK() || !class.IsLibrary() && !class.Has(ir.Interface) {
		return
	}
	if m := call.Method(); m == nil || !m.Class.IsJDK() {
		Dispatch(out, call, class)
	}
}

// Dispatch leads a call to the lambdas that are beans of an interface.
func Dispatch(out *link.Out, call model.Call, class *model.Class) {
	for _, m := range makersOf(out.World, class) {
		if call.Frame.File().Reaches(m.Class.File()) {
			out.EdgeAt(call.Expr, fact.Dispatches, m.ID(), fact.SoundSet, "lambda-bean")
		}
	}
}

type makersKey struct{ *model.Class }

type beansKey struct{}

func makersOf(w *model.World, class *model.Class) []*model.Method {
	return model.Memo(w, makersKey{class}, func() (makers []*model.Method) {
		for _, m := range beanMethods(w)[class] {
			if slices.ContainsFunc(model.FrameOf(m).Results(), isFunction) {
				makers = append(makers, m)
			}
		}
		return makers
	})
}

// beanMethods reads only signatures, so that an edit to a body links again just the users of that bean's type.
func beanMethods(w *model.World) map[*model.Class][]*model.Method {
	return model.Memo(w, beansKey{}, func() map[*model.Class][]*model.Method {
		byType := map[*model.Class][]*model.Method{}
		for _, configuration := range w.Annotated(meta.Bean) {
			for _, m := range configuration.AnnotatedMethods() {
				if class := m.Result().Erasure(); m.Annotations().Get(meta.Bean) != nil && m.HasBody() {
					byType[class] = append(byType[class], m)
				}
			}
		}
		return byType
	})
}

func isFunction(result model.Expr) bool {
	return slices.ContainsFunc(result.KnownOrigins(), func(origin model.Expr) bool {
		return origin.Kind() == ir.Lambda || origin.Kind() == ir.MethodRef
	})
}

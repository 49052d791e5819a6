package link

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// linkCallbacks links the project's objects that are handed over as a library's type, such
// as a task given to an executor: the library may call what they override.
func (o *Out) linkCallbacks(call model.Call) {
	if m := call.Method(); m != nil && len(call.Args()) == 0 {
		return
	}
	for i, arg := range call.Args() {
		if kind := arg.Kind(); kind == ir.Literal || kind == ir.Lambda || kind == ir.MethodRef || kind == ir.Binary {
			continue
		}
		parameter := call.ParameterType(i)
		if parameter != nil && (parameter.Class == nil || !parameter.Class.IsLibrary() ||
			parameter.Class.Named("java.lang.Object") || parameter.Class.Has(ir.Final)) {
			continue
		}
		o.passArgument(call, arg, func() bool {
			return !slices.ContainsFunc(o.frameworks, func(f Framework) bool {
				return f.Inspects != nil && f.Inspects(call)
			})
		})
	}
}

// PassObject links a call to the methods that a library calls on an object of the project's.
func (o *Out) PassObject(call model.Call, object model.Expr) {
	o.passArgument(call, object, func() bool { return true })
}

// passArgument asks mayRun only about an object that has something to run, which few have.
func (o *Out) passArgument(call model.Call, arg model.Expr, mayRun func() bool) {
	if arg.Kind() == ir.Local && arg.Type().Erasure().IsLibrary() {
		if initial := arg.Variable().LastChild(); initial.Kind() == ir.New {
			arg = initial
		}
	}
	class := arg.Type().Erasure()
	if !class.IsLibrary() && class.Name != "" && len(callbacksOf(o.World, class)) > 0 && mayRun() {
		o.passObject(call, arg.Type(), arg.Kind() == ir.New || arg.Kind() == ir.Local)
	}
}

// passObject passes the methods that implement one of the JDK's functions and, for an
// object made for the purpose, all that override a library's.
func (o *Out) passObject(call model.Call, t *model.Type, purposeMade bool) {
	for _, m := range callbacksOf(o.World, t.Erasure()) {
		if !purposeMade && !m.functional {
			continue
		}
		for _, target := range dispatch.Targets(t, m.Method, call.Frame.File()) {
			o.EdgeAt(call.Expr, fact.Passes, target.Method.ID(), fact.SoundSet, "callback-object")
		}
	}
}

type callback struct {
	*model.Method
	functional bool
}

type callbacksKey struct{ *model.Class }

var functions = []string{
	"java.lang.Runnable", "java.util.concurrent.Callable", "java.util.Comparator",
	"java.util.function.Function", "java.util.function.BiFunction",
	"java.util.function.Consumer", "java.util.function.BiConsumer", "java.util.function.Supplier",
	"java.util.function.Predicate",
}

func callbacksOf(w *model.World, class *model.Class) []callback {
	return model.Memo(w, callbacksKey{class}, func() (found []callback) {
		extendsLibrary := false
		for _, t := range class.Ancestors() {
			if t.Class.Named(functions...) {
				found = append(found, callback{t.Class.Methods()[0], true})
			}
			extendsLibrary = extendsLibrary || (t.Class.IsLibrary() && !t.Class.IsJDK())
		}
		if !extendsLibrary {
			return found
		}
		for _, m := range class.AllMethods() {
			if m.HasBody() && m.IsMarkedOverride() &&
				!slices.Contains([]string{"toString", "equals", "hashCode"}, m.Name) &&
				!slices.ContainsFunc(m.Overridden(), func(other *model.Method) bool {
					return !other.IsLibrary() && len(other.Annotations()) == 0
				}) {
				found = append(found, callback{m, false})
			}
		}
		return found
	})
}

// Package vue links Vue components: their templates, options, mixins and
// reactive values, what an application registers for all of them, and their stores.
package vue

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var packages = []string{"vue", "@vue/composition-api", "@vue/runtime-core", "vue-demi", "#imports"}

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{
		Survey: survey, File: linkFile, Call: call, Handed: handed, Result: result, Global: templateName, This: receiver, Missing: missing,
	}
}

func inUse(u *script.Unit, file string) bool {
	return idiom.IsSingleFile(file) || u.PackageOf(file).Has("vue", "nuxt")
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	first := func() *eval.Value { return u.Arg(made.Args, 0) }
	switch idiom.Made(made, packages...) {
	case "defineComponent", "extend", "markRaw", "unref", "toRaw", "toRefs", "readonly":
		return first()
	case "toValue":
		return idiom.Resolved(u.Evaluator, first())
	case "ref", "shallowRef", "reactive", "shallowReactive":
		return idiom.State(first())
	case "computed":
		if getter := first(); getter.Kind == eval.Function {
			return idiom.State(u.Call(getter, eval.With()))
		}
	case "defineAsyncComponent":
		loader := first()
		if loader.Kind == eval.Object {
			loader = u.Member(loader, "loader")
		}
		return idiom.Custom(idiom.Deferred{Loader: loader})
	case "defineProps":
		return props(first(), made.Args.Env)
	case "withDefaults":
		return props(u.Arg(made.Args, 1), made.Args.Env)
	case "getCurrentInstance":
		return currentInstance(u, made.Node)
	case "inject":
		return provided(u, made)
	}
	return storeResult(u, made)
}

// props returns a component's properties: each is its default, or whatever a parent gives.
func props(declared *eval.Value, env *eval.Env) *eval.Value {
	return idiom.Custom(idiom.Dynamic{Get: func(e *eval.Evaluator, name string) *eval.Value {
		if env != nil && env.Node.Kind() == ir.Program {
			if given := idiom.Own(e, env.This, name); given != nil {
				return given
			}
		}
		return propValue(e, idiom.Own(e, declared, name))
	}})
}

func propValue(e *eval.Evaluator, declared *eval.Value) *eval.Value {
	if declared == nil {
		return nil
	}
	if declared.Kind == eval.Object {
		declared = e.Member(declared, "default")
	}
	if declared.Kind != eval.String {
		return eval.Anything
	}
	return eval.OneOf(idiom.State(declared), eval.Anything)
}

func missing(u *script.Unit, v *eval.Value, name string) *eval.Value {
	switch {
	case name == "value" && (v.Kind == eval.String || v.Kind == eval.Function || v.Kind == eval.List):
		return v // a reference is not told apart from what it holds
	case name == "default" && v.Kind == eval.Module && idiom.IsSingleFile(v.Node.File.Path):
		return v
	case v.Kind == eval.Instance && idiom.IsSingleFile(v.Node.File.Path):
		return globalProperty(u, v.Node, name)
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	callee := site.Callee
	switch {
	case site.Node.Kind() == ir.Element:
		if callee.Kind == eval.Object || callee.Kind == eval.Module {
			idiom.Render(u, callee, fact.Exact, site.Node.Line(), "jsx")
		}
		return false
	case callee.Kind == eval.External && slices.ContainsFunc(packages, callee.From):
		// linkFile decides which of a component's options run.
		return (callee.Path == "defineComponent" || callee.Path == "extend") && site.Args.Node(0).Kind() == ir.Object
	}
	return storeCall(u, site)
}

// handed renders a component that is handed to h(), a dialog or <component :is>.
func handed(u *script.Unit, v *eval.Value, at ir.Node) bool {
	isComponent := v.Kind == eval.Object && idiom.IsOptions(v.Node) || v.Kind == eval.Module && idiom.IsSingleFile(v.Node.File.Path)
	if mutable, ok := v.Behaviour.(idiom.Mutable); ok {
		u.Pass(mutable.Initial, at)
	}
	if !isComponent {
		return false
	}
	if holder, _ := idiom.Holder(at.Parent()); holder.Text() != "mixins" && at.Parent().Text() != "extends" {
		idiom.Render(u, v, fact.SoundSet, at.Line(), "handed-component")
	}
	return true
}

func linkFile(u *script.Unit) {
	if !inUse(u, u.File.Path) {
		return
	}
	for object := range u.File.Root().Find(ir.Object) {
		if idiom.IsOptions(object) {
			linkOptions(u, object)
		}
	}
	if idiom.IsSingleFile(u.File.Path) {
		linkTemplate(u)
	}
}

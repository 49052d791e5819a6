// Package angular links Angular's components to their members, templates and
// children, and follows its injection and signals.
package angular

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const core = "@angular/core"

// declarables are the decorators of the classes that a template can use.
var declarables = []string{"Component", "Directive", "Pipe"}

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{
		Survey: survey, File: linkFile, Call: call, Reference: reference, Handed: handed, Result: result, Injected: injected,
	}
}

// decorator returns the call that decorates n under one of the names.
func decorator(n ir.Node, names ...string) ir.Node {
	for call := range n.All(ir.Decorator) {
		if slices.Contains(names, idiom.CalleeName(call)) {
			return call
		}
	}
	return ir.Node{}
}

func survey(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(core) {
		return
	}
	for class := range u.File.Root().Find(ir.Class) {
		surveySelectors(u, class)
	}
	for object := range u.File.Root().Find(ir.Object) {
		if token := idiom.Written(object, "provide"); token.Exists() {
			u.Publish(providerKey+token.Text(), object)
		}
	}
}

func linkFile(u *script.Unit) {
	if !u.Package.Has(core) {
		return
	}
	for class := range u.File.Root().Find(ir.Class) {
		if !class.Get(ir.Decorator).Exists() || !class.Owner().Exists() {
			continue
		}
		linkConstructorInjection(u, class)
		if metadata := decorator(class, declarables...); metadata.Exists() {
			idiom.As(u, class.Symbol(), func() {
				idiom.LinkMembers(u, class, func(name string) bool { return strings.HasPrefix(name, "ng") })
				linkTemplate(u, class, metadata.Get(ir.Arg))
			})
		}
	}
}

func call(u *script.Unit, site *script.Site) bool {
	if name := site.Node.Get(ir.Callee); name.Kind() == ir.Member && site.Args != nil {
		reference(u, name, site.Args.Env)
	}
	switch callee := site.Callee; {
	case callee.Is(core, "inject"):
		linkInjection(u, u.Arg(site.Args, 0), site.Node)
		return true
	case callee.From("@ngrx/signals") && callee.Path == "rxMethod()" && callee.Node.Owner().Exists():
		idiom.Link(u, callee.Node.Symbol(), fact.Dispatches, fact.SoundSet, site.Node.Line(), "store-method")
	}
	// Naming a component in imports or in a query does not place it.
	return site.Callee.Is(core, "Component", "NgModule", "ViewChild", "ViewChildren", "ContentChild", "ContentChildren",
		"viewChild", "viewChild.required", "viewChildren", "contentChild", "contentChildren")
}

func reference(u *script.Unit, n ir.Node, env *eval.Env) {
	if n.Kind() != ir.Member || !u.PackageOf(n.File.Path).Has(core) {
		return
	}
	for _, owner := range u.Eval(n.Get(ir.Base), env).Alternatives() {
		if owner.Kind == eval.Instance && !owner.Node.Has(ir.Interface) {
			idiom.UseField(u, owner, n.Text(), n.Line())
		}
	}
}

// handed renders a component that is handed to a dialog service or an outlet.
func handed(u *script.Unit, v *eval.Value, at ir.Node) bool {
	if v.Kind == eval.Class && decorator(v.Node, "Component").Exists() {
		idiom.Render(u, v, fact.SoundSet, at.Line(), "handed-component")
	}
	return false
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	first := func() *eval.Value { return u.Arg(made.Args, 0) }
	if made.Is(eval.Global, "$localize()") {
		return sourceText(first())
	}
	switch idiom.Made(made, core, "@ngrx/signals") {
	case "inject":
		return provided(u, first(), made.Args.Node(0))
	case "forwardRef":
		return u.Call(first(), eval.With())
	case "signal", "input", "model":
		return signal(func(*eval.Evaluator) *eval.Value { return idiom.State(first()) })
	case "computed":
		return signal(func(e *eval.Evaluator) *eval.Value { return e.Call(first(), eval.With()) })
	case "signalStore":
		return signalStore(u, made)
	}
	return nil
}

// sourceText returns a translatable message in its source language, without its ":meaning@@id:".
func sourceText(message *eval.Value) *eval.Value {
	if described, ok := strings.CutPrefix(message.Text, ":"); ok && message.Kind == eval.String {
		_, text, _ := strings.Cut(described, ":")
		return eval.Text(text)
	}
	return message
}

func signal(value func(*eval.Evaluator) *eval.Value) *eval.Value {
	return idiom.Custom(idiom.Dynamic{
		Get:  func(_ *eval.Evaluator, name string) *eval.Value { return eval.Library(core, "Signal#."+name) },
		Give: func(e *eval.Evaluator, _ *eval.Args) *eval.Value { return value(e) },
	})
}

// signalStore returns the methods of an NgRx signal store.
func signalStore(u *script.Unit, made *eval.Value) *eval.Value {
	var methods []*eval.Value
	for _, feature := range u.AllArgs(made.Args) {
		if idiom.Made(feature, "@ngrx/signals") == "withMethods" {
			methods = append(methods, u.Call(u.Arg(feature.Args, 0), eval.With(eval.Anything)))
		}
	}
	return eval.Merge(methods...)
}

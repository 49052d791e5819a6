// Package react follows React's wrappers, hooks and contexts, and the data and
// state libraries that go with it. JSX itself is linked by package script.
package react

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const providersKey = "react providers"

// Framework returns the hooks.
func Framework() script.Framework {
	file := func(u *script.Unit) {
		linkClasses(u)
		postedForms(u)
	}
	return script.Framework{Survey: survey, File: file, Call: call, Handed: handed, Result: result}
}

func survey(u *script.Unit) {
	for element := range u.File.Root().Find(ir.Element) {
		if u.Out.Test || !element.Get(ir.Callee).Exists() || !idiom.Property(element.Get(ir.Arg), "value").Exists() {
			continue
		}
		// Since React 19, a context is its own provider.
		tag := element.Get(ir.Callee)
		if tag.Text() == "Provider" || strings.HasSuffix(u.Eval(tag, nil).Path, "createContext()") {
			u.Publish(providersKey, element)
		}
	}
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	first := func() *eval.Value { return u.Arg(made.Args, 0) }
	if made.Is("next/dynamic", "()") || made.Is("@loadable/component", "()", "lazy()") {
		return idiom.Custom(idiom.Deferred{Loader: first()})
	}
	if made.Is("react-loadable", "()") {
		return idiom.Custom(idiom.Deferred{Loader: u.Member(first(), "loader")})
	}
	switch idiom.Made(made, "react", "preact", "ahooks", "mobx-react", "mobx-react-lite") {
	case "lazy":
		return idiom.Custom(idiom.Deferred{Loader: first()})
	case "memo", "forwardRef", "observer", "useCallback", "useMemoizedFn", "cache":
		return first()
	case "useMemo":
		return u.Call(first(), eval.With())
	case "useState":
		return eval.ListOf(idiom.State(idiom.Resolved(u.Evaluator, first())), eval.Library("react", "setState"))
	case "useRef":
		return idiom.Record("current", idiom.State(first()))
	case "useContext", "use":
		return provided(u, first())
	}
	if model := umiModel(u, made); model != nil {
		return u.Call(model, eval.With())
	}
	return dataResult(u, made)
}

type providersOf struct{}

// provided returns what the providers of a context give.
func provided(u *script.Unit, context *eval.Value) *eval.Value {
	byContext := script.Shared(u, providersOf{}, func(u *script.Unit) map[ir.Node][]ir.Node {
		found := map[ir.Node][]ir.Node{}
		for _, element := range u.Lookup(providersKey) {
			if made := idiom.Root(u.Eval(element.Get(ir.Callee), nil)); made != nil {
				found[made.Node] = append(found[made.Node], idiom.Written(element.Get(ir.Arg), "value"))
			}
		}
		return found
	})
	var values []*eval.Value
	for _, value := range byContext[context.Node] {
		values = append(values, u.Eval(value, providerEnv(u, value)))
	}
	if values == nil {
		return nil
	}
	return eval.OneOf(values...)
}

// providerEnv closes a provider's properties: no caller of a consumer can supply them.
func providerEnv(u *script.Unit, value ir.Node) *eval.Env {
	if fn := value.Enclosing(ir.Function); fn.Get(ir.Param).Exists() {
		if provider := u.Eval(fn, nil); provider.Kind == eval.Function {
			return eval.Enter(provider, eval.With(eval.Anything))
		}
	}
	return nil
}

// umiModel returns the hook that useModel("name") shares.
func umiModel(u *script.Unit, made *eval.Value) *eval.Value {
	if idiom.Made(made, "umi", "@umijs/max") != "useModel" || !made.Node.Exists() {
		return nil
	}
	name, _ := u.Arg(made.Args, 0).Constant()
	from := path.Join(u.PackageOf(made.Node.File.Path).Dir, "src/index")
	if file := u.Open(u.Resolve(from, "./models/"+name).File); file != nil {
		return u.Member(eval.ModuleOf(file), "default")
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	callee, line := site.Callee, site.Node.Line()
	switch {
	case site.Node.Kind() != ir.Element:
		passReturned(u, site)
		return dataCall(u, site)
	case callee.Kind == eval.Function:
		for _, id := range idiom.Enclosed(u, callee) {
			idiom.Link(u, id, fact.Renders, fact.SoundSet, line, "wrapped-component")
		}
	case callee.Kind == eval.Custom, callee.Kind == eval.External:
		idiom.Render(u, callee, fact.Exact, line, "jsx")
	}
	return false
}

// passReturned hands over the functions that a library takes from a callback's result.
func passReturned(u *script.Unit, site *script.Site) {
	if site.Callee.Is("react-redux", "connect") || site.Callee.Is("react", "useImperativeHandle") {
		u.Pass(idiom.Resolved(u.Evaluator, u.Arg(site.Args, 1)), site.Node)
	}
}

func handed(u *script.Unit, v *eval.Value, at ir.Node) bool {
	_, deferred := v.Behaviour.(idiom.Deferred)
	if deferred || v.Kind == eval.Class && isComponent(v.Node) {
		idiom.Render(u, v, fact.SoundSet, at.Line(), "handed-component")
	}
	return false
}

func isComponent(class ir.Node) bool {
	for member := range class.All(ir.Item) {
		if member.Text() == "render" {
			return idiom.Holds(member, ir.Element)
		}
	}
	return false
}

// linkClasses links each class component to its members.
func linkClasses(u *script.Unit) {
	for class := range u.File.Root().Find(ir.Class) {
		if !isComponent(class) || !class.Owner().Exists() {
			continue
		}
		idiom.As(u, class.Symbol(), func() {
			idiom.LinkMembers(u, class, func(name string) bool { return strings.HasPrefix(name, "component") })
		})
	}
}

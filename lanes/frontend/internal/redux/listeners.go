package redux

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	listenersKey = "action listeners"
)

var libraries = []string{
	"redux-saga", "typed-redux-saga", "redux-observable", "@ngrx/effects", "@ngxs/store", toolkit, "dva", "umi", "@umijs/max",
}

// An action is known by its type, or else by the code that makes it.
type action struct {
	text string
	node ir.Node
}

func surveyListeners(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(libraries...) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		switch idiom.CalleeName(call) {
		case "takeEvery", "takeLatest", "takeLeading", "take", "throttle", "debounce", "ofType", "Action":
			if slices.ContainsFunc(libraries, u.Eval(call.Get(ir.Callee), nil).From) {
				u.Publish(listenersKey, call)
			}
		}
	}
	for object := range u.File.Root().Find(ir.Object) {
		isModel := idiom.Property(object, "effects").Exists() && idiom.Property(object, "reducers", "namespace").Exists()
		if isModel || idiom.Property(object, "effect").Exists() && idiom.Property(object, "actionCreator", "type").Exists() {
			u.Publish(listenersKey, object)
		}
	}
}

type listenersOf struct{}

// listeners maps each action to the ids of the code that it sets off.
func listeners(u *script.Unit) map[action][]string {
	return script.Shared(u, listenersOf{}, func(u *script.Unit) map[action][]string {
		found := map[action][]string{}
		for _, n := range u.Lookup(listenersKey) {
			for _, l := range listenersAt(u, n) {
				for _, a := range actionsOf(u, l.pattern) {
					if l.code.Owner().Exists() {
						found[a] = append(found[a], l.code.Symbol())
					}
				}
			}
		}
		return found
	})
}

type listener struct {
	pattern *eval.Value
	code    ir.Node
}

func listenersAt(u *script.Unit, n ir.Node) (found []listener) {
	if n.Kind() == ir.Object {
		return declaredListeners(u, u.Eval(n, nil))
	}
	args := u.AllArgs(&eval.Args{Call: n})
	name := idiom.CalleeName(n)
	if name == "throttle" || name == "debounce" {
		args = args[min(1, len(args)):]
	}
	if name == "take" || name == "ofType" || name == "Action" {
		return []listener{{eval.ListOf(args...), n}}
	}
	if len(args) > 1 {
		for _, worker := range idiom.Functions(args[1]) {
			found = append(found, listener{args[0], worker.Node})
		}
	}
	return found
}

// declaredListeners reads a dva model, or an entry of Redux Toolkit's listener middleware.
func declaredListeners(u *script.Unit, object *eval.Value) (found []listener) {
	for _, effect := range idiom.Functions(u.Member(object, "effect")) {
		found = append(found, listener{eval.ListOf(u.Member(object, "actionCreator"), u.Member(object, "type")), effect.Node})
	}
	namespace, _ := u.Member(object, "namespace").Constant()
	namespace = cmp.Or(namespace, idiom.Stem(path.Base(object.Node.File.Path)))
	effects, _ := u.Props(u.Member(object, "effects"))
	for _, effect := range effects {
		found = append(found, listener{eval.Text(namespace + "/" + effect.Name), effect.Node})
	}
	return found
}

func actionsOf(u *script.Unit, pattern *eval.Value) (actions []action) {
	candidates := pattern.Alternatives()
	visited := map[ir.Node]bool{} // a list may hold itself
	for i := 0; i < len(candidates); i++ {
		if list := candidates[i]; list.Kind == eval.List {
			if list.Node.Exists() && visited[list.Node] {
				continue
			}
			visited[list.Node] = true
			candidates = append(slices.Clip(candidates), u.Elements(candidates[i])...)
		} else if a, ok := actionOf(candidates[i]); ok {
			actions = append(actions, a)
		}
	}
	return actions
}

func actionOf(v *eval.Value) (action, bool) {
	if text, ok := v.Constant(); ok {
		return action{text: text}, true
	}
	if root := idiom.Root(v); root != nil {
		return action{strings.TrimSuffix(strings.TrimSuffix(v.Path, ".type"), ".toString()"), root.Node}, true
	}
	return action{node: v.Node}, v.Kind == eval.Class
}

func listening(u *script.Unit, at ir.Node) map[action][]string {
	if !u.PackageOf(at.File.Path).Has(libraries...) {
		return nil
	}
	return listeners(u)
}

func link(u *script.Unit, ids []string, at ir.Node) {
	for _, id := range ids {
		idiom.Link(u, id, fact.Dispatches, fact.SoundSet, at.Line(), "action-listener")
	}
}

// linkCreator links the making of an action to its listeners.
func linkCreator(u *script.Unit, creator *eval.Value, at ir.Node) {
	a, ok := actionOf(creator)
	if !ok || !a.node.Exists() {
		return
	}
	all := listening(u, at)
	link(u, all[a], at)
	if creator.Kind == eval.Class && len(all) > 0 {
		for _, text := range u.Member(u.InstanceOf(creator), "type").Constants() {
			link(u, all[action{text: text}], at)
		}
	}
}

// handedCreator links a creator that is handed over by name, as to connect.
func handedCreator(u *script.Unit, v *eval.Value, at ir.Node) bool {
	if holder, _ := idiom.Holder(at); v.Kind == eval.External && holder.Exists() && holder.Text() != "actionCreator" {
		linkCreator(u, v, at)
	}
	return false
}

// linkPlainActions links each {type: …} to the listeners of that type.
func linkPlainActions(u *script.Unit) {
	for object := range u.File.Root().Find(ir.Object) {
		typ := idiom.Written(object, "type")
		if !typ.Exists() || object.Parent().Kind() == ir.Element || idiom.Property(object, "effect").Exists() {
			continue
		}
		all := listening(u, object)
		if len(all) == 0 {
			return
		}
		for _, a := range actionsOf(u, u.Eval(typ, nil)) {
			idiom.As(u, object.Symbol(), func() { link(u, all[a], object) })
		}
	}
}

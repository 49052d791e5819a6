package vue

import (
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A piniaHook is what defineStore returns: a function that gives the store.
type piniaHook struct {
	definition *eval.Value
	at         ir.Node
}

// Member implements eval.Behaviour.
func (piniaHook) Member(*eval.Evaluator, string) *eval.Value { return nil }

// Call implements eval.Behaviour.
func (h piniaHook) Call(e *eval.Evaluator, _ *eval.Args) *eval.Value {
	if h.definition.Kind == eval.Function {
		return e.Call(h.definition, nil)
	}
	return idiom.Custom(piniaStore{h.definition})
}

// A piniaStore is a store that is written as options.
type piniaStore struct{ options *eval.Value }

// Member implements eval.Behaviour.
func (s piniaStore) Member(e *eval.Evaluator, name string) *eval.Value {
	if action := idiom.Own(e, e.Member(s.options, "actions"), name); action != nil {
		return action
	}
	if name != "" && name[0] == '$' {
		return eval.Library("pinia", name)
	}
	return idiom.State(e.Member(idiom.Resolved(e, e.Member(s.options, "state")), name))
}

// Call implements eval.Behaviour.
func (piniaStore) Call(*eval.Evaluator, *eval.Args) *eval.Value { return nil }

func isPiniaOptions(object ir.Node) bool {
	return object.Role() == ir.Arg && idiom.CalleeName(object.Parent()) == "defineStore"
}

func storeResult(u *script.Unit, made *eval.Value) *eval.Value {
	switch idiom.Made(made, "pinia") {
	case "defineStore":
		definition := u.Arg(made.Args, 1)
		if definition.Absent() {
			definition = u.Arg(made.Args, 0)
		}
		return idiom.Custom(piniaHook{definition, made.Node})
	case "storeToRefs":
		return u.Arg(made.Args, 0)
	case "mapActions":
		store := u.Call(u.Arg(made.Args, 0), eval.With())
		return mapped(u, u.Arg(made.Args, 1), func(name string) *eval.Value { return u.Member(store, name) })
	}
	return vuexResult(u, made)
}

// mapped returns the methods that a mapActions helper makes of a list or a map of names.
func mapped(u *script.Unit, names *eval.Value, action func(name string) *eval.Value) *eval.Value {
	methods := &eval.Value{Kind: eval.Object}
	props, _ := u.Props(names)
	if names.Kind == eval.List {
		for _, name := range u.Elements(names) {
			props = append(props, eval.NewProp(name.Text, name))
		}
	}
	for _, prop := range props {
		if name, ok := u.Value(prop).Constant(); ok {
			methods.Fields = append(methods.Fields, eval.NewProp(prop.Name, action(name)))
		}
	}
	return methods
}

func storeCall(u *script.Unit, site *script.Site) bool {
	if hook, ok := site.Callee.Behaviour.(piniaHook); ok && hook.at.Owner().Exists() {
		// The first use runs the store's own setup.
		idiom.Link(u, hook.at.Symbol(), fact.Calls, fact.Exact, site.Node.Line(), "store")
		return false
	}
	// An action runs where it is called, not where the store is defined.
	return site.Callee.Is("pinia", "defineStore") || dispatch(u, site)
}

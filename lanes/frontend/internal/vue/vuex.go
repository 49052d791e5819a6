package vue

import (
	"cmp"
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	storesKey  = "vuex stores"
	modulesKey = "vuex modules"
)

func surveyVuex(u *script.Unit) {
	if !u.Package.Has("vuex", "nuxt") {
		return
	}
	for object := range u.File.Root().Find(ir.Object) {
		switch maker := idiom.CalleeName(object.Parent()); {
		case maker == "Store" || maker == "createStore":
			u.Publish(idiom.Key(u, object, storesKey), object)
		case idiom.Property(object, "actions").Exists() && idiom.Property(object, "mutations", "namespaced").Exists():
			u.Publish(idiom.Key(u, object, modulesKey), object)
		}
	}
	if strings.Contains("/"+u.File.Path, "/store/") && u.File.TopLevel("actions").Exists() && u.Package.Has("nuxt") {
		u.Publish(idiom.Key(u, u.File.Root(), modulesKey), u.File.Root())
	}
}

// vuexActions are an application's actions by their full names.
type vuexActions struct {
	byName map[string][]ir.Node
	// namespaces holds, for each action, the prefix that its own dispatches get.
	namespaces map[ir.Node]string
	modules    *[]vuexModule
}

// A vuexModule is a part of a store. Path leads to its state, with slashes.
type vuexModule struct {
	value           *eval.Value
	namespace, path string
}

type actionsKey struct{ app string }

func actionsOf(u *script.Unit, at ir.Node) vuexActions {
	return actionsIn(u, u.PackageOf(at.File.Path).App)
}

func actionsIn(u *script.Unit, app string) vuexActions {
	return script.Shared(u, actionsKey{app}, func(u *script.Unit) vuexActions {
		a := vuexActions{map[string][]ir.Node{}, map[ir.Node]string{}, new([]vuexModule)}
		seen := map[ir.Node]bool{}
		for _, store := range u.Lookup(app + " " + storesKey) {
			a.add(u, u.Eval(store, nil), "", "", seen)
		}
		// Modules that are gathered from a folder are named after their files.
		for _, module := range u.Lookup(app + " " + modulesKey) {
			switch name := nameOfFile(module.File.Path); {
			case module.Kind() != ir.Program:
				a.add(u, u.Eval(module, nil), "", name, seen)
			case name == "store":
				a.add(u, eval.ModuleOf(module.File), "", "", seen)
			default:
				a.add(u, eval.ModuleOf(module.File), name+"/", name, seen)
			}
		}
		return a
	})
}

func (a vuexActions) add(u *script.Unit, module *eval.Value, namespace, name string, seen map[ir.Node]bool) {
	if seen[module.Node] || !module.Node.Exists() {
		return
	}
	seen[module.Node] = true
	if name != "" && namespace != name+"/" && u.Member(module, "namespaced").Text == "true" {
		namespace += path.Base(name) + "/"
	}
	*a.modules = append(*a.modules, vuexModule{module, namespace, name})
	actions, _ := u.Props(u.Member(module, "actions"))
	for _, action := range actions {
		if _, known := a.namespaces[u.Value(action).Node]; known {
			continue
		}
		for _, fn := range idiom.Functions(u.Value(action)) {
			a.byName[namespace+action.Name] = append(a.byName[namespace+action.Name], fn.Node)
			a.namespaces[fn.Node] = namespace
		}
	}
	children, _ := u.Props(u.Member(module, "modules"))
	for _, child := range children {
		a.add(u, u.Value(child), namespace, path.Join(name, path.Base(child.Name)), seen)
	}
}

func (a vuexActions) named(u *script.Unit, name string) *eval.Value {
	var actions []*eval.Value
	for _, fn := range a.byName[name] {
		actions = append(actions, u.Eval(fn, nil))
	}
	return eval.OneOf(actions...)
}

func vuexResult(u *script.Unit, made *eval.Value) *eval.Value {
	name := idiom.Made(made, "vuex")
	if !strings.HasSuffix(name, "mapActions") || !made.Node.Exists() {
		return nil
	}
	namespace, names := eval.Undefined, u.Arg(made.Args, 0)
	if names.Kind == eval.String {
		namespace, names = names, u.Arg(made.Args, 1)
	} else if helpers := idiom.Root(made); helpers != made {
		namespace = u.Arg(helpers.Args, 0) // createNamespacedHelpers
	}
	prefix, _ := namespace.Constant()
	actions := actionsOf(u, made.Node)
	return mapped(u, names, func(name string) *eval.Value { return actions.named(u, path.Join(prefix, name)) })
}

// dispatch links store.dispatch("user/login") to the actions of that name.
func dispatch(u *script.Unit, site *script.Site) bool {
	if idiom.CalleeName(site.Node) != "dispatch" || site.Callee.Kind == eval.Function || !u.PackageOf(site.Node.File.Path).Has("vuex", "nuxt") {
		return false
	}
	actions := actionsOf(u, site.Node)
	namespace, inAction := "", false
	for fn := site.Node.Enclosing(ir.Function); fn.Exists() && !inAction; fn = fn.Enclosing(ir.Function) {
		namespace, inAction = actions.namespaces[fn]
	}
	if site.Callee.From("vuex") || u.Member(u.Arg(site.Args, 2), "root").Text == "true" {
		namespace = ""
	}
	action := u.Arg(site.Args, 0)
	action = cmp.Or(idiom.Own(u.Evaluator, action, "type"), action)
	if u.Need(action); len(action.Constants()) == 0 && site.Callee.From("vuex") {
		u.Gap(fact.GapCall, site.Node, "dispatch", "the action's name is only known at run time")
	}
	found := false
	for _, name := range action.Constants() {
		targets := idiom.Functions(actions.named(u, namespace+name))
		for _, fn := range targets {
			args := eval.With(eval.Anything, u.Arg(site.Args, 1))
			u.Invoke(&script.Site{Node: site.Node, Callee: fn, Args: args, Alternative: len(targets) > 1 || action.Kind == eval.Union})
			found = true
		}
	}
	return found
}

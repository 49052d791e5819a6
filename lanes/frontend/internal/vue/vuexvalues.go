package vue

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// vuexStore returns the application's store. Beside its state and getters, it has the payloads of its mutations.
func vuexStore(w *values.Writer) flow.Value { return w.Shared(w.Unit.Package.App + " vuex") }

func payload(w *values.Writer, mutation string) flow.Value {
	return vuexStore(w).Field("mutations").Field(mutation)
}

func stateOf(w *values.Writer, module string) flow.Value {
	return values.AtPath(vuexStore(w).Field("state"), strings.ReplaceAll(module, "/", "."))
}

// A vuexFunction is a mutation, a getter or an action of a module.
type vuexFunction struct {
	vuexModule
	kind, name string
}

var vuexKinds = []string{"mutations", "getters", "actions"}

type functionsKey struct{ app string }

// vuexFunctionAt returns what a function is to the store. Only one that is written in a group of the right name is looked up.
func vuexFunctionAt(u *script.Unit, fn ir.Node) (vuexFunction, bool) {
	_, group := idiom.Holder(fn)
	isGrouped := slices.Contains(vuexKinds, group.Parent().Text()) || group.Parent().Kind() == ir.Default
	if !isGrouped || !u.PackageOf(fn.File.Path).Has("vuex", "nuxt") {
		return vuexFunction{}, false
	}
	app := u.PackageOf(fn.File.Path).App
	found, ok := script.Shared(u, functionsKey{app}, func(u *script.Unit) map[ir.Node]vuexFunction {
		functions := map[ir.Node]vuexFunction{}
		for _, module := range *actionsIn(u, app).modules {
			for _, kind := range vuexKinds {
				props, _ := u.Props(u.Member(module.value, kind))
				for _, p := range props {
					functions[u.Value(p).Node] = vuexFunction{module, kind, module.namespace + p.Name}
				}
			}
		}
		return functions
	})[fn]
	return found, ok
}

func vuexRole(w *values.Writer, fn ir.Node) *values.Role {
	f, ok := vuexFunctionAt(w.Unit, fn)
	if !ok {
		return nil
	}
	store, state, line := vuexStore(w), stateOf(w, f.path), fn.Line()
	switch f.kind {
	case "mutations":
		return &values.Role{Arguments: []flow.Value{state, payload(w, f.name)}}
	case "getters":
		return &values.Role{
			Arguments: []flow.Value{state, store.Field("getters"), store.Field("state")},
			Returned:  func(v flow.Value, written ir.Node) { w.Add(store.Field("getters").Field(f.name), v, written.Line()) },
		}
	}
	context := w.Record(line, "state", state)
	w.Add(context.Field("rootState"), store.Field("state"), line)
	w.Add(context.Field("getters"), store.Field("getters"), line)
	return &values.Role{Arguments: []flow.Value{context}}
}

func vuexCall(c *values.Call, file string) (flow.Value, bool) {
	if c.Callee.Is("vuex", "Store", "createStore", "useStore") {
		return vuexStore(c.Writer), true
	}
	if targets := c.Targets(); len(targets) > 0 {
		if f, ok := vuexFunctionAt(c.Unit, targets[0].Code); ok && f.kind == "actions" {
			given := c.Arg(0)
			if c.Name == "dispatch" {
				given = c.Arg(1)
			}
			return c.CallTargets(targets, c.Line, flow.Value{}, c.Absent(), given), true
		}
	}
	if c.Name != "commit" || !c.Unit.PackageOf(file).Has("vuex", "nuxt") {
		return flow.Value{}, false
	}
	namespace := ""
	for fn := c.Node.Enclosing(ir.Function); fn.Exists() && c.Names == nil; fn = fn.Enclosing(ir.Function) {
		if f, ok := vuexFunctionAt(c.Unit, fn); ok && !c.Callee.From("vuex") && !c.Written(2).Exists() {
			namespace = f.namespace
		}
	}
	for _, name := range c.Static(c.Written(0)).Constants() {
		c.Add(payload(c.Writer, namespace+name), c.Arg(1), c.Line)
	}
	return c.Absent(), true
}

// mapHelper reads mapState and its like among a component's options.
func mapHelper(w *values.Writer, self flow.Value, call ir.Node) {
	callee, first, names := w.Static(call.Get(ir.Callee)), call.Get(ir.Arg), call.Nth(ir.Arg, 1)
	if !names.Exists() {
		first, names = ir.Node{}, first
	}
	owner, line := w.Static(first), call.Line()
	namespace, _ := owner.Constant()
	state := stateOf(w, namespace)
	if hook, isPinia := owner.Behaviour.(piniaHook); isPinia {
		state = w.Shared(slotName(hook.at))
	} else if !callee.From("vuex") {
		return
	}
	for entry := range names.Children() {
		local, source := self.Field(entry.Text()), entry
		if entry.Kind() == ir.Property {
			source = entry.Get(ir.Value)
		}
		switch helper := idiom.CalleeName(call); {
		case source.Kind() == ir.Function:
			w.Add(local, w.Run(source, state), line)
		case helper == "mapMutations":
			w.Add(payload(w, path.Join(namespace, source.Text())), local.Argument(0), line)
		case helper == "mapGetters" && owner.Kind != eval.Custom:
			w.Add(local, vuexStore(w).Field("getters").Field(path.Join(namespace, source.Text())), line)
		case helper != "mapActions":
			w.Add(local, state.Field(source.Text()), line)
		}
	}
}

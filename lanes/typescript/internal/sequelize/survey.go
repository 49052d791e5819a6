package sequelize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
)

const (
	// modelKey alone holds every model, and with a name after it those of that name.
	modelKey = "sequelize model:"
	// setupKey holds the calls that complete a model: init, associations, scopes and hooks.
	setupKey    = "sequelize setup"
	defaultsKey = "sequelize defaults"
	syncKey     = "sequelize sync"
	// registryKey marks an object that gathers models under names that only run time gives.
	registryKey = "sequelize registry:"
)

// isDefinition recognises sequelize.define('name', attributes) by its shape.
func isDefinition(call ir.Node) bool {
	callee := call.Get(ir.Callee)
	return call.Kind() == ir.Call && callee.Kind() == ir.Member && callee.Text() == "define" &&
		call.Nth(ir.Arg, 1).Exists() &&
		call.Nth(ir.Arg, 1).Kind() != ir.Function
}

func extendsModel(u *script.Unit, class ir.Node) bool {
	if !class.Get(ir.Extends).Exists() || class.Has(ir.Interface) {
		return false
	}
	_, library := u.Ancestry(u.Eval(class, nil))
	return library != nil && isFrom(library) && strings.HasSuffix(library.Path, "Model#")
}

var associationKinds = []string{"belongsTo", "hasOne", "hasMany", "belongsToMany"}

func isHook(name string) bool {
	return strings.HasPrefix(name, "before") || strings.HasPrefix(name, "after")
}

func survey(u *script.Unit) {
	if !ormcall.Uses(u, packages...) {
		return
	}
	root := u.File.Root()
	for class := range root.Find(ir.Class) {
		if extendsModel(u, class) {
			table, _ := find(decorator.Of(u, class, nil), "Table")
			publishModel(u, class, class.Text(), ormcall.Text(u.Member(table.Options(u), "modelName")))
		}
	}
	for call := range root.Find(ir.Call) {
		surveyCall(u, call)
	}
	for property := range root.Find(ir.Property) {
		if property.Text() == "define" && u.Briefly(property, nil).Kind == eval.Object {
			u.Publish(defaultsKey, property)
		}
	}
	for assignment := range root.Find(ir.Assign) {
		if target := assignment.Get(ir.Target); target.Kind() == ir.Index && isKeyedByName(target) {
			if registry := u.Briefly(target.Get(ir.Base), nil); registry.Kind == eval.Object && registry.Node.Exists() {
				u.Publish(registryKey, ir.Node{})
				u.Publish(registryKeyOf(registry.Node), ir.Node{})
			}
		}
	}
}

// isKeyedByName recognises db[model.name], in a file that loads Sequelize.
func isKeyedByName(target ir.Node) bool {
	for member := range target.Find(ir.Member) {
		if member.Text() == "name" {
			return slices.Contains(target.File.Strings, pkg)
		}
	}
	return false
}

func registryKeyOf(object ir.Node) string {
	return registryKey + object.File.Path + ":" + strconv.Itoa(object.Line())
}

func publishModel(u *script.Unit, model ir.Node, names ...string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, "")))) {
		u.Publish(modelKey+name, model)
	}
}

func surveyCall(u *script.Unit, call ir.Node) {
	callee := call.Get(ir.Callee)
	switch name := callee.Text(); {
	case callee.Kind() != ir.Member:
	case isDefinition(call):
		receiver := u.Eval(callee.Get(ir.Base), nil).Present().Alternatives()[0]
		if name := ormcall.Text(u.Eval(call.Get(ir.Arg), nil)); name != "" &&
			(isFrom(receiver) || receiver.Kind == eval.Unknown) {
			publishModel(u, call, name)
		}
	case name == "init" && call.Nth(ir.Arg, 1).Exists():
		class := initialised(u, call)
		if class.Exists() && extendsModel(u, class) {
			u.Publish(setupKey, call)
			if name := ormcall.Text(u.Member(u.Eval(call.Nth(ir.Arg, 1), nil), "modelName")); name != "" &&
				name != class.Text() {
				u.Publish(modelKey+name, class)
			}
		}
	case slices.Contains(associationKinds, name), name == "addScope", name == "addHook", name == "removeAttribute",
		isHook(name) && call.Get(ir.Arg).Kind() == ir.Function:
		u.Publish(setupKey, call)
	case name == "sync" && callee.Get(ir.Base).Kind() != ir.Call:
		if slices.ContainsFunc(u.Eval(callee, nil).Alternatives(), isFrom) && altersTables(u, call) {
			u.Publish(syncKey, ir.Node{})
		}
	}
}

// altersTables tells a call of sync that changes the tables there are from one that only creates those missing.
func altersTables(u *script.Unit, sync ir.Node) bool {
	options := u.Arg(&eval.Args{Call: sync}, 0)
	return !ormcall.Off(u.Member(options, "alter")) || !ormcall.Off(u.Member(options, "force"))
}

// initialised returns the class that a call of init is for.
func initialised(u *script.Unit, call ir.Node) ir.Node {
	receiver := call.Get(ir.Callee).Get(ir.Base)
	if receiver.Kind() == ir.Super {
		return call.Enclosing(ir.Class)
	}
	if class := u.Eval(receiver, nil); class.Kind == eval.Class {
		return class.Node
	}
	return ir.Node{}
}

// find returns the first of Sequelize's decorators that has one of the names.
func find(decorators decorator.List, names ...string) (decorator.Decorator, bool) {
	for _, library := range packages {
		if d, ok := decorators.Find(library, names...); ok {
			return d, true
		}
	}
	return decorator.Decorator{}, false
}

package router

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
)

// Plugins put their routers into records, such as {type, router}, and a registry that cannot be followed hands those to
// the code that mounts them. A mount of record.router is therefore taken for each router that is stored under that
// property anywhere in the application, unless the router has a mount that is sure.

// storedKey lists, for a property's name, the routers that object literals have under it.
const storedKey = "router stored:"

func publishStored(u *script.Unit) {
	for property := range u.File.Root().Find(ir.Property) {
		name := property.Get(ir.Value)
		if binding, _ := name.Binding(); !binding.Top || property.Parent().Parent().Kind() == ir.Element {
			continue
		}
		// Few constants are made by a call, and only those are worth evaluating.
		made := values.Bare(u.Define(name).Get(ir.Value)).Kind()
		if (made == ir.Call || made == ir.New) && mayBeRouter(u, name) {
			u.Publish(storedKey+property.Text(), name)
		}
	}
}

// storedRouters returns the routers that an argument of use() may be, when it is a property of an unknown record.
func storedRouters(u *script.Unit, written ir.Node, app string) (found []router) {
	if callee := written.Get(ir.Callee); slices.Contains(chainMethods, callee.Text()) {
		written = callee.Get(ir.Base)
	}
	if definition := written.Definition(); definition.Kind() == ir.Var {
		written = values.Bare(definition.Get(ir.Value))
	} else if definition.Kind() == ir.Part {
		written = definition
	}
	if written.Kind() != ir.Member && written.Kind() != ir.Part || isKnownCode(u, u.Eval(written, nil)) {
		return nil
	}
	for _, stored := range u.Lookup(storedKey + written.Text()) {
		found = append(found, routersAmong(u, u.Eval(stored, nil))...)
	}
	return slices.DeleteFunc(found, func(r router) bool { return !isMade(r) || r.app != app })
}

// isKnownCode reports whether a value is surely something else, such as a library's or the project's middleware.
func isKnownCode(u *script.Unit, v *eval.Value) bool {
	return !slices.ContainsFunc(v.Alternatives(), func(v *eval.Value) bool {
		_, isRouter := asRouter(u, v)
		return v.Kind == eval.Unknown || isRouter
	})
}

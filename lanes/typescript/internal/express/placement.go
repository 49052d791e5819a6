package express

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A mount is one place where a router is served.
type mount struct {
	paths []route.Path
	// order holds the use() calls that lead to it, outermost first.
	order       []fact.Step
	conditional bool
}

var atRoot = []mount{{paths: route.Root}}

// stepOf places a call among those of its function. In a chain, the call that ends first is made first.
func stepOf(call ir.Node) fact.Step {
	return fact.Step{Scope: call.Symbol(), Position: int(call.File.Cells[call.At].End)}
}

func isConditional(call ir.Node) bool {
	return call.Enclosing(ir.If).Exists() || call.Enclosing(ir.Case).Exists()
}

// has reports whether a Router was made with an option, or the file of an application turns on a setting.
func (r router) has(u *script.Unit, option, setting string) bool {
	if !r.made.Exists() {
		return false
	}
	if !r.application {
		return u.Member(u.Eval(r.made.Get(ir.Arg), nil), option).Text == "true"
	}
	for literal := range r.made.File.Root().Find(ir.String) {
		if call := literal.Parent(); literal.Text() == setting {
			return call.Get(ir.Callee).Text() == "enable" || call.Nth(ir.Arg, 1).Text() == "true"
		}
	}
	return false
}

// mountPoints returns where a router is served. Inside lists the routers that are being placed, which a cycle would
// meet again.
func mountPoints(u *script.Unit, r router, inside []ir.Node) (mounts []mount) {
	if !r.made.Exists() {
		return atRoot
	}
	if slices.Contains(inside, r.made) {
		return nil
	}
	for _, call := range slices.Concat(u.Lookup(mountKey+nodeKey(r.made)), u.Lookup(abstractKey)) {
		for _, env := range u.Iterations(call, nil) {
			args := &eval.Args{Call: call, Env: env}
			if slices.Contains(mounted(u, args), r) {
				mounts = append(mounts, mountedAt(u, args, append(slices.Clip(inside), r.made))...)
			}
		}
	}
	switch {
	case mounts != nil:
		return mounts
	case r.application:
		return atRoot
	}
	return []mount{{paths: route.Prefix(u, u.Package.App, []route.Path{{Unknown: "where the router is mounted"}})}}
}

func mountedAt(u *script.Unit, args *eval.Args, inside []ir.Node) (mounts []mount) {
	parents := routers(u, args.Call.Get(ir.Callee).Get(ir.Base), args.Env)
	for _, parent := range parents {
		mounts = append(mounts, mountPoints(u, parent, inside)...)
	}
	if parents == nil {
		mounts = slices.Clone(atRoot) // a server of another library that takes Express routers
	}
	for i := range mounts {
		m := &mounts[i]
		if first := u.Arg(args, 0); isPath(u, first, args.Node(0)) {
			m.paths = route.Join(m.paths, route.Prefix(u, u.Package.App, route.Fold(u, first, args.Node(0))))
		}
		m.order = append(slices.Clip(m.order), stepOf(args.Call))
		m.conditional = m.conditional || isConditional(args.Call)
	}
	return mounts
}

// isPath tells the path of use(path, router) from the middleware of use(middleware, router). A value that cannot be
// followed counts as a path unless a call makes it: that leaves the route where it is, and states the limit.
func isPath(u *script.Unit, v *eval.Value, written ir.Node) bool {
	if v.Kind == eval.List {
		v = eval.OneOf(u.Elements(v)...)
	}
	return slices.ContainsFunc(v.Alternatives(), func(v *eval.Value) bool {
		switch v.Kind {
		case eval.String:
			return true
		case eval.Literal:
			return !v.Absent()
		case eval.External:
			return v.Package == eval.Global || v.From("config") || v.Package != "express" && written.Kind() == ir.Member
		default:
			return v.Kind == eval.Unknown && written.Kind() != ir.Call && written.Parent().Nth(ir.Arg, 1).Exists()
		}
	})
}

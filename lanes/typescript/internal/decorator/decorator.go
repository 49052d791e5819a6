// Package decorator reads the library decorators on a class, member or parameter.
package decorator

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Decorator is a library's decorator as it was applied.
type Decorator struct {
	Package, Name string
	Args          *eval.Args
	// Node is where it is written.
	Node ir.Node
}

// A List holds a node's decorators in source order.
type List []Decorator

// Of returns the decorators of n. A project's own decorator counts as the
// library's ones that it returns or composes.
func Of(u *script.Unit, n ir.Node, env *eval.Env) (list List) {
	for written := range n.All(ir.Decorator) {
		list = list.add(u, u.Eval(written, env), written, 0)
	}
	return list
}

var composition = fact.Cap{Most: 8, Of: "decorators composed inside one another"}

func (l List) add(u *script.Unit, v *eval.Value, written ir.Node, depth int) List {
	for _, applied := range v.Alternatives() {
		switch {
		case applied.Kind != eval.External:
		case composition.Exceeded(depth):
			u.Exceed(composition, written.Line())
		case applied.Is("@nestjs/common", "applyDecorators()"):
			for _, part := range u.AllArgs(applied.Args) {
				l = l.add(u, part, written, depth+1)
			}
		default:
			name := strings.TrimSuffix(applied.Path, "()")
			l = append(l, Decorator{Package: applied.Package, Name: name, Args: applied.Args, Node: written})
		}
	}
	return l
}

// From reports whether d comes from a package or from a path inside it.
func (d Decorator) From(pkg string) bool {
	return d.Package == pkg || strings.HasPrefix(d.Package, pkg+"/")
}

// Find returns the first decorator of a package that has one of the names.
func (l List) Find(pkg string, names ...string) (Decorator, bool) {
	for _, d := range l {
		for _, name := range names {
			if d.Name == name && d.From(pkg) {
				return d, true
			}
		}
	}
	return Decorator{}, false
}

// Arg evaluates an argument; a decorator that is absent or not called has none.
func (d Decorator) Arg(u *script.Unit, position int) *eval.Value {
	if d.Args == nil {
		return eval.Undefined
	}
	return u.Arg(d.Args, position)
}

// Options returns the first argument that is an object.
func (d Decorator) Options(u *script.Unit) *eval.Value {
	for _, arg := range u.AllArgs(d.Args) {
		if arg.Kind == eval.Object {
			return arg
		}
	}
	return eval.Undefined
}

// Named returns the first argument, or the option of that name if it is an object.
func (d Decorator) Named(u *script.Unit, option string) *eval.Value {
	first := d.Arg(u, 0)
	if first.Kind == eval.Object {
		return u.Member(first, option)
	}
	return first
}

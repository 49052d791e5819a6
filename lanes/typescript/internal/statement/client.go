package statement

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A Client says how to recognise a library's database client. The evaluator has already followed
// it through variables, fields, factories, subclasses and types, to a path from the library's exports.
type Client struct {
	// IsRoot recognises the value where a client begins: an instance, a type or a factory's result.
	IsRoot func(u *script.Unit, v *eval.Value) bool
	// Same lists the steps of a path that give the same client again, such as "transaction()<0>".
	Same []string
}

// Trace returns the root of the client that a value was reached from, or nil, and
// the steps from there to the value, as in "user", "findMany". A call ends in "()".
func (c *Client) Trace(u *script.Unit, v *eval.Value) (root *eval.Value, steps []string) {
	for root = v; root != nil && root.Kind == eval.External; root = root.Base {
		if c.IsRoot(u, root) {
			steps = strings.Split(strings.TrimPrefix(v.Path, root.Path), ".")[1:]
			return root, slices.DeleteFunc(steps, func(step string) bool { return slices.Contains(c.Same, step) })
		}
	}
	return nil, nil
}

// HandsOver reports whether a call gives a database client to a parameter whose
// type does not say that it is one, so that only a copy can see its queries.
func HandsOver(u *script.Unit, site *script.Site, isClient func(*eval.Value) bool) bool {
	for param := range site.Callee.Node.All(ir.Param) {
		written := site.Args.Node(param.Position())
		if kind := written.Kind(); kind != ir.Ident && kind != ir.Member && kind != ir.Call || !isReceiver(param) {
			continue
		}
		if !isClient(u.Type(param.Get(ir.Type), nil)) && isClient(u.Arg(site.Args, param.Position())) {
			return true
		}
	}
	return false
}

// isReceiver reports whether a function calls methods on a parameter, or passes it on.
func isReceiver(param ir.Node) bool {
	for use := range param.Uses() {
		for use.Role() == ir.Base || use.Role() == ir.Left {
			use = use.Parent()
		}
		if use.Role() == ir.Callee || use.Role() == ir.Arg || use.Parent().Kind() == ir.Var {
			return true
		}
	}
	return false
}

package express

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
)

// A handler is one of the functions given to a route.
type handler struct {
	value *eval.Value
	// written is its expression, unless it came in a list.
	written ir.Node
	// code is the project's function inside any wrappers, if there is one.
	code ir.Node
}

// lastHandler returns the function that ends a request that meets no error.
func lastHandler(u *script.Unit, args *eval.Args, first int) (handler, bool) {
	all := u.AllArgs(args)
	spread := len(all) != len(slices.Collect(args.Call.All(ir.Arg)))
	var chain []handler
	for i := first; i < len(all); i++ {
		switch {
		case all[i].Kind == eval.List:
			for _, element := range u.Elements(all[i]) {
				chain = append(chain, handler{value: element})
			}
		case spread:
			chain = append(chain, handler{value: all[i]})
		default:
			chain = append(chain, handler{value: all[i], written: args.Node(i)})
		}
	}
	for _, h := range slices.Backward(chain) {
		if h.value.Kind == eval.Function && arity(h.value.Node) > 3 {
			continue // Express keeps it for errors
		}
		if inner := route.Unwrapped(u, h.value); inner.Kind == eval.Function && inner.Node.Get(ir.Body).Exists() {
			h.code = inner.Node
		}
		return h, true
	}
	return handler{}, false
}

// arity is a function's length in JavaScript.
func arity(fn ir.Node) (count int) {
	for param := range fn.All(ir.Param) {
		if param.Has(ir.Rest) || param.Get(ir.Value).Exists() {
			break
		}
		count++
	}
	return count
}

// usesOf returns the mentions of one of the handler's parameters.
func (h handler) usesOf(position int) []ir.Node {
	uses := slices.Collect(h.code.Nth(ir.Param, position).Uses())
	return slices.DeleteFunc(uses, func(use ir.Node) bool { return use.Role() == ir.Target })
}

// mayPassOn reports whether a later route may get a request after this handler. Next with an error skips them all.
func (h handler) mayPassOn() bool {
	return !h.code.Exists() || h.code.Get(ir.Param).Has(ir.Rest) || slices.ContainsFunc(h.usesOf(2), func(next ir.Node) bool {
		if next.Role() == ir.Callee {
			reason := next.Parent().Get(ir.Arg)
			return !reason.Exists() || reason.Kind() == ir.String && reason.Text() == "route"
		}
		return next.Role() != ir.Arg || next.Parent().Get(ir.Callee).Text() != "catch"
	})
}

var answers = []string{"json", "jsonp", "send", "sendFile", "render", "download", "end"}

// isMiddleware reports whether the handler calls next() and gives no answer of its own but a refusal.
func (h handler) isMiddleware() bool {
	continues := slices.ContainsFunc(h.usesOf(2), func(next ir.Node) bool {
		return next.Role() == ir.Callee && !next.Parent().Get(ir.Arg).Exists()
	})
	return continues && !slices.ContainsFunc(h.usesOf(1), func(response ir.Node) bool {
		member := response.Parent()
		if status := member.Parent().Get(ir.Arg).Text(); member.Text() == "status" && len(status) == 3 {
			return status[0] == '2'
		}
		return member.Role() == ir.Callee && slices.Contains(answers, member.Text())
	})
}

// mayRefuseUnknownPaths reports whether the handler could be the one that answers "not found".
func (h handler) mayRefuseUnknownPaths() bool {
	for literal := range h.code.Find(ir.Literal) {
		if literal.Text() == "404" {
			return true
		}
	}
	return false
}

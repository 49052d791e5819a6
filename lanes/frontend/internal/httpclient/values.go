package httpclient

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values gives the caller of a client what that client's interceptors make of the response.
var Values = values.Hooks{Call: intercept}

const interceptorsKey = "response interceptors"

// SurveyInterceptors finds the calls of the form client.interceptors.response.use(…).
func SurveyInterceptors(u *script.Unit) {
	if u.Out.Test || !slices.Contains(u.File.Strings, "interceptors") {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		if list := call.Get(ir.Callee).Get(ir.Base); list.Text() == "response" && list.Get(ir.Base).Text() == "interceptors" {
			u.Publish(idiom.Key(u, call, interceptorsKey), call)
		}
	}
}

// An interceptor is known by the parts of the response that it may return. Only that is of interest, and it
// spares every request a call through code that they all share.
type interceptor struct {
	// client is as clientName gives it.
	client string
	parts  [][]string
}

type interceptorsOf struct{ key string }

func intercept(c *values.Call) (flow.Value, bool) {
	client := c.Callee
	if c.Requests() == nil || client.Kind != eval.External {
		return flow.Value{}, false
	}
	u, key := c.Unit, idiom.Key(c.Unit, c.Node, interceptorsKey)
	if !isClient(u, client) && isClient(u, client.Base) {
		client = client.Base
	}
	response := c.Library()
	for _, i := range script.Stable(u, interceptorsOf{key}, func(u *script.Unit) []interceptor { return interceptors(u, key) }) {
		if i.client != clientName(client) {
			continue
		}
		passed := c.Local()
		for _, part := range i.parts {
			v := response
			for _, name := range part {
				v = v.Field(name)
			}
			c.Add(passed, v, c.Line)
		}
		response = passed
	}
	return response, true
}

func interceptors(u *script.Unit, key string) (found []interceptor) {
	for _, call := range u.Lookup(key) {
		client := u.Eval(call.Get(ir.Callee).Get(ir.Base).Get(ir.Base).Get(ir.Base), nil)
		var parts [][]string
		for _, fn := range idiom.Functions(u.Eval(call.Get(ir.Arg), nil)) {
			parts = append(parts, returnedParts(fn.Node)...)
		}
		for _, alternative := range client.Alternatives() {
			if parts != nil && alternative.Kind == eval.External {
				found = append(found, interceptor{clientName(alternative), parts})
			}
		}
	}
	return found
}

// returnedParts returns the paths into its first parameter that a function returns or resolves with.
func returnedParts(fn ir.Node) (parts [][]string) {
	returned := []ir.Node{fn.Get(ir.Body)}
	for statement := range fn.Own(ir.Return) {
		returned = append(returned, statement.Get(ir.Value))
	}
	for i := 0; i < len(returned); i++ {
		switch n := values.Bare(returned[i]); {
		case n.Kind() == ir.Call && idiom.CalleeName(n) == "resolve":
			returned = append(returned, n.Get(ir.Arg))
		case n.Kind() == ir.Conditional:
			returned = append(returned, n.Get(ir.Then), n.Get(ir.Else))
		case n.Kind() == ir.Binary:
			returned = append(returned, n.Get(ir.Left), n.Get(ir.Right))
		default:
			part, ok := pathFrom(fn.Get(ir.Param), n)
			if ok && !slices.ContainsFunc(parts, func(known []string) bool { return slices.Equal(known, part) }) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// pathFrom follows an expression back to a parameter, through variables and destructuring.
func pathFrom(param, n ir.Node) (path []string, ok bool) {
	for seen := []ir.Node{}; n.Exists() && !slices.Contains(seen, n); n = values.Bare(n) {
		switch seen = append(seen, n); n.Kind() {
		case ir.Member:
			path, n = slices.Insert(path, 0, n.Text()), n.Get(ir.Base)
		case ir.Part:
			path, n = slices.Insert(path, 0, n.Text()), n.Parent().Parent()
		case ir.Ident:
			n = n.Definition()
		case ir.Var:
			n = n.Get(ir.Value)
		default:
			return path, n == param
		}
	}
	return nil, false
}

package vue

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/httpclient"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A child is a single-file component with one property set by its parent.
type child struct {
	u   *script.Unit
	url string
	// module is the context of its code: the root frame's receiver holds the property.
	module *eval.Env
	// self is nil unless it is written as options.
	self *instance
}

// sendGiven records the requests that a child makes to an address which the
// template gives it. They are the parent's: another parent gives another address.
func sendGiven(u *script.Unit, file *ir.File, prop string, given ir.Node) {
	url := u.Eval(given.Get(ir.Item), nil)
	if file == nil || url.Kind != eval.String || !strings.Contains(url.Text, "/") {
		return
	}
	root := file.Root()
	c := child{u: u, url: url.Text, module: &eval.Env{Node: root, This: idiom.Record(prop, url)}}
	if options := u.Member(eval.ModuleOf(file), "default"); options.Kind == eval.Object && options.Node.Exists() {
		c.self = newInstance(u, options)
		c.self.members[prop] = url
		c.self.self.Node = given // this instance is the parent's, and no longer any instance of the options
	}
	before := len(u.Out.Requests)
	for call := range root.Find(ir.Call) {
		c.call(call, given)
	}
	for fragment := range root.Find(ir.Fragment) {
		if fragment.Text() != document.Upload {
			continue
		}
		if target := c.inTemplate(fragment.Get(ir.Item)); c.carries(target) {
			idiom.Send(u, idiom.Request{At: given, URL: target, Usual: "POST", Client: uploadClient})
		}
	}
	for i := range u.Out.Requests[before:] {
		u.Out.Requests[before+i].Line = given.Line()
	}
}

func (c child) call(call, given ir.Node) {
	args := &eval.Args{Call: call, Env: c.context(call)}
	if first := c.u.Arg(args, 0); !c.carries(first) && !c.carries(c.u.Member(first, "url")) {
		return
	}
	for _, callee := range c.u.Eval(call.Get(ir.Callee), args.Env).Alternatives() {
		site := &script.Site{Node: given, Callee: callee, Args: args}
		if httpclient.Recognise(c.u, site); callee.Kind == eval.Function {
			c.u.Invoke(site)
		}
	}
}

func (c child) context(n ir.Node) *eval.Env {
	fn := n.Enclosing(ir.Function)
	for fn.Has(ir.Arrow) {
		fn = fn.Enclosing(ir.Function)
	}
	if c.self == nil || !fn.Exists() {
		return c.module
	}
	return &eval.Env{Node: fn, Parent: c.module, This: c.self.self}
}

// inTemplate evaluates an expression of the child's template, which names properties and state directly.
func (c child) inTemplate(n ir.Node) *eval.Value {
	if n.Kind() != ir.Ident || n.Definition().Exists() {
		return c.u.Eval(n, c.module)
	}
	if c.self != nil {
		return c.u.Member(c.self.self, n.Text())
	}
	return c.u.Member(c.module.This, n.Text())
}

func (c child) carries(v *eval.Value) bool {
	return slices.ContainsFunc(v.Alternatives(), func(v *eval.Value) bool { return v.Kind == eval.String && strings.Contains(v.Text, c.url) })
}

package pages

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/httpclient"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// The keys of the index, each followed by a name.
const (
	globalKey = "page global "
	pluginKey = "jquery plugin "
)

var helperCap = fact.Cap{Most: 3, Of: "nameless helpers between a call and its request"}

func survey(u *script.Unit) {
	if u.Out.Test || !isClassic(u.File) {
		return
	}
	root := u.File.Root()
	publishGlobals(u, root)
	for fragment := range root.Children() {
		if fragment.Kind() == ir.Fragment {
			publishGlobals(u, fragment)
		}
	}
	for assignment := range root.Find(ir.Assign) {
		target := assignment.Get(ir.Target)
		if base := target.Get(ir.Base).Text(); target.Kind() == ir.Member && (base == "$" || base == "jQuery") {
			u.Publish(pluginKey+target.Text(), assignment)
		}
	}
	for call := range root.Find(ir.Call) {
		if name := call.Get(ir.Callee).Source(); (name == "$.extend" || name == "jQuery.extend") && !call.Nth(ir.Arg, 1).Exists() {
			for property := range call.Get(ir.Arg).Children() {
				u.Publish(pluginKey+property.Text(), property)
			}
		}
	}
}

func publishGlobals(u *script.Unit, scope ir.Node) {
	for n := range scope.Children() {
		name := n.Text()
		if (n.Kind() == ir.Var || n.Kind() == ir.Function) && name != "" && !slices.Contains([]string{"$", "jQuery", "axios", "fetch"}, name) {
			u.Publish(globalKey+name, n)
		}
	}
}

// global resolves a name that another script of the page declares.
func global(u *script.Unit, name ir.Node) *eval.Value {
	if name.Kind() != ir.Ident || !isClassic(name.File) {
		return nil
	}
	if definition := visible(u, name.File.Path, u.Lookup(globalKey+name.Text())); definition.Exists() {
		return u.Eval(definition, nil)
	}
	return nil
}

// visible picks the declaration that a file sees: its own, one that it loads, or
// else the only one. A script or an included part does not know its page.
func visible(u *script.Unit, file string, definitions []ir.Node) ir.Node {
	if len(definitions) == 0 {
		return ir.Node{}
	}
	if i := slices.IndexFunc(definitions, func(n ir.Node) bool { return n.File.Path == file }); i >= 0 {
		return definitions[i]
	}
	isPage := document.IsTemplate(file)
	if isPage {
		loaded := closure(u, file)
		if i := slices.IndexFunc(definitions, func(n ir.Node) bool { return loaded[n.File.Path] }); i >= 0 {
			return definitions[i]
		}
	}
	if len(definitions) != 1 {
		return ir.Node{}
	}
	if only := definitions[0]; only.Kind() != ir.Function || !document.IsTemplate(only.File.Path) {
		return only
	}
	return ir.Node{}
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	if path, ok := httpclient.JQueryPath(made); ok && path == ".extend()" {
		return eval.Merge(u.AllArgs(made.Args)...)
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	if !isClassic(site.Node.File) {
		return false
	}
	callee := plugin(u, site)
	if callee != site.Callee && callee.Node.Owner().Exists() {
		u.Invoke(&script.Site{Node: site.Node, Callee: callee, Args: site.Args})
	}
	if callee != site.Callee {
		sendOptions(u, site)
	}
	follow(u, callee, site.Args, site.Node, nil)
	return false
}

// sendOptions records options such as removeUrl, which a project's plugin keeps
// for later. Those that open another page, as createUrl does, are links.
func sendOptions(u *script.Unit, site *script.Site) {
	options, _ := u.Props(u.Arg(site.Args, 0))
	for _, option := range options {
		action, isURL := strings.CutSuffix(option.Name, "Url")
		if isURL && slices.Contains([]string{"remove", "delete", "clean", "export", "import", "save", "submit"}, action) {
			idiom.Send(u, idiom.Request{At: site.Node, URL: u.Value(option), Client: formClient})
		}
	}
}

// plugin returns the project's function behind $.name.method, or else the site's callee.
func plugin(u *script.Unit, site *script.Site) *eval.Value {
	path, ok := httpclient.JQueryPath(site.Callee)
	if !ok || !strings.HasPrefix(path, ".") {
		return site.Callee
	}
	names := strings.Split(path[1:], ".")
	definition := visible(u, site.Node.File.Path, u.Lookup(pluginKey+names[0]))
	for _, fn := range idiom.Functions(u.Path(u.Eval(definition, nil), names[1:]...)) {
		return fn
	}
	return site.Callee
}

// follow records the requests that a helper makes with a caller's arguments. A
// helper that is no declaration cannot be copied, so they count as the caller's own.
func follow(u *script.Unit, fn *eval.Value, args *eval.Args, origin ir.Node, inside []ir.Node) {
	if slices.Contains(inside, fn.Node) || fn.Kind != eval.Function || fn.Node.Owner().Exists() ||
		fn.Node.Role() == ir.Callee || !args.Node(0).Exists() {
		return
	}
	inside = append(slices.Clip(inside), fn.Node)
	if helperCap.Exceeded(len(inside)) {
		u.Exceed(helperCap, origin.Line())
		return
	}
	if len(inside) == 1 && fn.Node.File != origin.File {
		values.Describe(u, origin, func(c *values.Call) flow.Value { return c.Borrow(fn.Node, c.Args(0)...) })
	}
	before, env := len(u.Out.Requests), eval.Enter(fn, args)
	for inner := range fn.Node.Find(ir.Call) {
		for _, callee := range u.Eval(inner.Get(ir.Callee), env).Alternatives() {
			site := &script.Site{Node: inner, Callee: callee, Args: &eval.Args{Call: inner, Env: env}}
			httpclient.Recognise(u, site)
			next := plugin(u, site)
			if next.Kind == eval.Function && next.Node.Owner().Exists() {
				u.Invoke(&script.Site{Node: origin, Callee: next, Args: site.Args})
			}
			follow(u, next, site.Args, origin, inside)
		}
	}
	for i := before; i < len(u.Out.Requests) && !u.InCopy(); i++ {
		u.Out.Requests[i].Line = origin.Line()
	}
}

// Package httpclient recognises the calls that send HTTP requests, by the
// library or platform object that they come from. A project's own wrappers need
// no rule: they are linked again for each caller, down to one of these calls.
package httpclient

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Survey: surveyDefaults, Result: result, Missing: urlPart, Call: func(u *script.Unit, site *script.Site) bool {
		Recognise(u, site)
		return false
	}}
}

// Recognise records the request that a call makes, if it makes one.
func Recognise(u *script.Unit, site *script.Site) {
	if site.Callee.Kind != eval.External || site.Node.Kind() == ir.Element {
		return
	}
	if helper := attached(u, site.Callee); helper != nil {
		u.Invoke(&script.Site{Node: site.Node, Callee: helper, Args: site.Args})
		return
	}
	c := call{u, site.Callee, site.Args}
	for _, recognise := range clients {
		if request, ok := recognise(c); ok {
			if request.URL.From("swr") {
				return // an inline fetcher, which is linked again with its key
			}
			request.At = site.Node
			if u.InCopy() && site.Callee.Package == eval.Global {
				// Each wrapper of the platform's client may add a prefix of its own.
				request.Client = site.Node.File.Path
			}
			idiom.Send(u, request)
			return
		}
	}
}

var clients = []func(call) (idiom.Request, bool){platform, instances, angular, jQuery, tableWidgets}

type call struct {
	u      *script.Unit
	callee *eval.Value
	args   *eval.Args
}

func (c call) arg(position int) *eval.Value { return c.u.Arg(c.args, position) }

// option returns the first of the named options that is given.
func (c call) option(options *eval.Value, names ...string) *eval.Value {
	value := eval.Undefined
	for _, name := range names {
		if value = c.u.Member(options, name); !value.Absent() {
			break
		}
	}
	return value
}

// described reads a call that takes a URL and options, or options that hold the URL.
func (c call) described(client string, methodNames ...string) (request idiom.Request, options *eval.Value) {
	url, options := c.arg(0), c.arg(1)
	if c.takesOptions() {
		url, options = c.u.Member(url, "url"), url
	}
	return idiom.Request{URL: url, Method: c.option(options, methodNames...), Usual: "GET", Client: client}, options
}

func (c call) takesOptions() bool {
	first := c.arg(0).Present().Alternatives()
	if slices.ContainsFunc(first, func(v *eval.Value) bool { return v.Kind == eval.String }) {
		return false
	}
	return c.arg(1).Absent() || first[0].Kind == eval.Object
}

var verbs = []string{"get", "post", "put", "patch", "delete", "head", "options"}

// verb returns the HTTP method that a client's function is named after.
func verb(name string) (string, bool) {
	name = strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(name), "form"), "$")
	if name == "del" {
		name = "delete"
	}
	return strings.ToUpper(name), slices.Contains(verbs, name)
}

func platform(c call) (idiom.Request, bool) {
	switch callee := c.callee; {
	case callee.Is(eval.Global, "fetch"), callee.Path == "" && slices.Contains(fetchPackages, callee.Package):
		url, options := c.arg(0), c.arg(1)
		if url.Is(eval.Global, "Request#") && url.Args != nil {
			url, options = c.u.Arg(url.Args, 0), c.u.Arg(url.Args, 1)
		}
		return idiom.Request{URL: url, Method: c.option(options, "method"), Usual: "GET", Client: "fetch"}, true
	case callee.Is(eval.Global, "XMLHttpRequest#.open"):
		return idiom.Request{URL: c.arg(1), Method: c.arg(0), Client: "XMLHttpRequest"}, true
	case callee.Is(eval.Global, "EventSource"):
		return idiom.Request{URL: c.arg(0), Usual: "GET", Client: "fetch"}, true
	case callee.Is(eval.Global, "navigator.sendBeacon"):
		return idiom.Request{URL: c.arg(0), Usual: "POST", Client: "fetch"}, true
	case callee.Is(eval.Global, "open", "location.assign"):
		return idiom.Request{URL: c.arg(0), Usual: "GET", Client: "download"}, isDownload(c.arg(0))
	case callee.Is(eval.Global, "uni.request", "wx.request"), callee.Is("@tarojs/taro", "request"):
		request, _ := c.described(callee.Path, "method")
		return request, true
	}
	return idiom.Request{}, false
}

// isDownload tells an address that is opened for a file from one that leads to the next page.
func isDownload(url *eval.Value) bool {
	return slices.ContainsFunc(url.Alternatives(), func(v *eval.Value) bool {
		path := strings.ToLower(idiom.Public(v.Text))
		return v.Kind == eval.String && (strings.Contains(path, "/export") || strings.Contains(path, "/download"))
	})
}

var fetchPackages = []string{"cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "unfetch", "node-fetch"}

func angular(c call) (idiom.Request, bool) {
	const client = "HttpClient"
	name, ok := strings.CutPrefix(c.callee.Path, client+"#.")
	switch method, named := verb(name); {
	case c.callee.Package != "@angular/common/http":
	case ok && named:
		return idiom.Request{URL: c.arg(0), Usual: method, Client: client}, true
	case ok && name == "request":
		if first := c.arg(0); first.Kind == eval.External && first.Path == "HttpRequest#" && first.Args != nil {
			c.args = first.Args
		}
		return idiom.Request{URL: c.arg(1), Method: c.arg(0), Client: client}, true
	case slices.Contains([]string{"httpResource", "httpResource.text", "httpResource.blob", "httpResource.arrayBuffer"}, c.callee.Path):
		c.args = eval.With(idiom.Resolved(c.u.Evaluator, c.arg(0)).Present())
		request, _ := c.described(client, "method")
		return request, true
	}
	return idiom.Request{}, false
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	if made.Is(eval.Global, "URL#") {
		return urlText(u, made)
	}
	if made.Is("superagent-promise", "()") {
		return u.Arg(made.Args, 0)
	}
	if helper := attached(u, made.Base); helper != nil {
		return u.Call(helper, made.Args)
	}
	return nil
}

// urlText folds the platform's URL into its text.
func urlText(u *script.Unit, made *eval.Value) *eval.Value {
	url, base := u.Arg(made.Args, 0), u.Arg(made.Args, 1)
	if url.Kind != eval.String {
		return nil
	}
	if origin, ok := base.Constant(); ok && !strings.HasPrefix(url.Text, "/") && !strings.Contains(url.Text, "://") {
		return &eval.Value{Kind: eval.String, Text: origin[:strings.LastIndexByte(origin, '/')+1] + url.Text, Open: url.Open}
	}
	return url
}

// urlPart reads the text that stands for a URL object. Its query is of no interest.
func urlPart(_ *script.Unit, url *eval.Value, name string) *eval.Value {
	switch {
	case url.Kind != eval.String:
		return nil
	case name == "href" || name == "pathname":
		return url
	case name == "search" || name == "hash":
		return eval.Text("")
	}
	return nil
}

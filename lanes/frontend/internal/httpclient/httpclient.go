// Package httpclient recognises the calls that send HTTP requests. Library rows say which
// those are; the code here is for what a row cannot say. A project's own wrappers need
// no row: they are linked again for each caller, down to one of these calls.
package httpclient

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/script/request"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework returns the hooks.
func Framework() script.Framework {
	call := func(u *script.Unit, site *script.Site) bool {
		Recognise(u, site)
		return false
	}
	return script.Framework{Survey: surveyDefaults, File: offerRows, Result: result, Missing: urlPart, Call: call}
}

// Recognise records the request that a call makes, if it makes one.
func Recognise(u *script.Unit, site *script.Site) {
	if helper := attached(u, site.Callee); helper != nil && site.Callee.Kind == eval.External {
		u.Invoke(&script.Site{Node: site.Node, Callee: helper, Args: site.Args})
		return
	}
	r, ok := byRow(u, site)
	if !ok {
		r, ok = byForm(u, site)
	}
	if !ok || isInlineFetcher(u, site, r.URL) {
		return
	}
	r.At = site.Node
	if u.InCopy() && site.Callee.Kind == eval.External && site.Callee.Package == eval.Global {
		// Each wrapper of the platform's client may add a prefix of its own.
		r.Client = site.Node.File.Path
	}
	idiom.Send(u, r)
}

// isInlineFetcher recognises the function in useSWR(key, url => …), which is linked again with its key.
func isInlineFetcher(u *script.Unit, site *script.Site, url *eval.Value) bool {
	fn := site.Node.Enclosing(ir.Function)
	isCallback := fn.Role() == ir.Arg && fn.Get(ir.Param).Exists()
	return url.From("swr") ||
		url.Open != 0 && !u.InCopy() && isCallback && u.Eval(fn.Parent().Get(ir.Callee), nil).From("swr")
}

func byRow(u *script.Unit, site *script.Site) (idiom.Request, bool) {
	row := libraries.ForCall(u, library.Request, site)
	if row == nil {
		return idiom.Request{}, false
	}
	// A request object is made of the arguments that the call would otherwise take.
	first := u.Arg(site.Args, 0)
	if first.Args != nil && (first.Is(eval.Global, "Request#") || first.Is(angularHTTP, "HttpRequest#")) {
		site = &script.Site{Node: site.Node, Callee: site.Callee, Args: first.Args}
	}
	if site.Callee.Kind != eval.External || !hasInstances(row) {
		return request.ByRow(u, site, row)
	}
	r, ok := request.WithoutBase(u, site, row)
	if ok {
		placeInClient(u, site, row, &r)
	}
	return r, ok
}

const angularHTTP = "@angular/common/http"

// byForm reads the calls that are requests only with certain arguments, or that are given a function for their URL.
func byForm(u *script.Unit, site *script.Site) (idiom.Request, bool) {
	callee := site.Callee
	switch path, _ := JQueryPath(callee); {
	case callee.Is(eval.Global, "open", "location.assign"):
		url := u.Arg(site.Args, 0)
		return idiom.Request{URL: url, Usual: "GET", Client: "download"}, isDownload(url)
	case callee.Is(angularHTTP, "httpResource", "httpResource.text", "httpResource.blob", "httpResource.arrayBuffer"):
		given := &script.Site{Callee: callee, Args: eval.With(idiom.Resolved(u.Evaluator, u.Arg(site.Args, 0)).Present())}
		url, method := libraries.At(u, given, "arg0.url|arg0", nil), libraries.Method(u, given, "arg0.method|'GET'")
		return idiom.Request{URL: url.Value, Method: method, Client: "HttpClient"}, true
	case path == "().load":
		// With data it posts, and with only a function it is an event.
		r := idiom.Request{URL: u.Arg(site.Args, 0), Usual: "GET", Client: "jQuery"}
		if u.Arg(site.Args, 1).Kind == eval.Object {
			r.Usual = "POST"
		}
		return r, r.URL.Kind == eval.String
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

func result(u *script.Unit, made *eval.Value) *eval.Value {
	if made.Is(eval.Global, "URL#") {
		return urlText(u, made)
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

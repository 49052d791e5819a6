// Package httpclient finds the requests that Java code sends, for the core to match to endpoints.
package httpclient

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/spring/boot"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed client.stub
var stubs string

// Framework reads declared clients, RestTemplate, RestClient, WebClient and the plain HTTP libraries.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs, Class: linkInterface, Call: linkCall}
}

const restOperations = "org.springframework.web.client.RestOperations"

var (
	fluentClients = []string{"org.springframework.web.client.RestClient", "org.springframework.web.reactive.function.client.WebClient"}
	// urlFirst are the types whose methods get, post and so on take the URL.
	urlFirst = []string{restOperations, "org.springframework.http.RequestEntity", "cn.hutool.http.HttpUtil", "cn.hutool.http.HttpRequest"}
	verbs    = map[string]string{
		"get": "GET", "post": "POST", "put": "PUT", "patch": "PATCH", "delete": "DELETE", "head": "HEAD", "options": "OPTIONS",
		"getForObject": "GET", "getForEntity": "GET", "postForObject": "POST", "postForEntity": "POST", "postForLocation": "POST",
		"patchForObject": "PATCH", "headForHeaders": "HEAD", "optionsForAllow": "OPTIONS", "createGet": "GET", "createPost": "POST",
	}
)

func linkCall(out *link.Out, call model.Call) {
	name := call.Name()
	switch verb := verbs[name]; {
	case out.File.Test:
	case call.Kind() == ir.New:
		linkCreation(out, call)
	case (verb != "" || name == "method") && call.On(fluentClients...):
		linkFluent(out, call, verb)
	case verb != "" && len(call.Args()) > 0 && call.On(urlFirst...):
		send(out, call, []string{verb}, baseOf(call.Receiver()), call.Arg(0))
	case (name == "exchange" || name == "execute") && len(call.Args()) > 2 && call.On(restOperations):
		send(out, call, methodsIn(call.Arg(1)), baseOf(call.Receiver()), call.Arg(0))
	case name == "newBuilder" && call.On("java.net.http.HttpRequest"):
		linkBuilder(out, call, "uri")
	}
}

func linkCreation(out *link.Out, call model.Call) {
	class := call.ReceiverType().Erasure()
	if class == nil || !class.IsLibrary() || class.IsJDK() {
		return
	}
	verb, _ := strings.CutPrefix(strings.ToUpper(class.Name), "HTTP")
	switch {
	case class.Named("okhttp3.Request.Builder"):
		linkBuilder(out, call, "url")
	case slices.Contains(route.Verbs, verb) && len(call.Args()) == 1 &&
		class.Named("org.apache.http.client.methods."+class.Name, "org.apache.hc.client5.http.classic.methods."+class.Name):
		send(out, call, []string{verb}, "", call.Arg(0))
	}
}

func linkFluent(out *link.Out, call model.Call, verb string) {
	methods := []string{verb}
	if verb == "" {
		methods = methodsIn(call.Arg(0))
	}
	var url model.Expr
	for _, step := range following(call) {
		if step.Name() == "uri" {
			url = step.Arg(0)
		}
	}
	send(out, call, methods, baseOf(call.Receiver()), url)
}

// linkBuilder reads a request that is GET unless a later step of its builder says otherwise.
func linkBuilder(out *link.Out, call model.Call, setter string) {
	methods, url := []string{"GET"}, call.Arg(0)
	for _, step := range following(call) {
		switch name := step.Name(); {
		case name == setter:
			url = step.Arg(0)
		case name == "method":
			methods = methodsIn(step.Arg(0))
		case slices.Contains(route.Verbs, strings.ToUpper(name)):
			methods = []string{strings.ToUpper(name)}
		}
	}
	send(out, call, methods, "", url)
}

// following returns the calls made on a builder: along its chain, and on a local that holds it.
func following(start model.Call) (steps []model.Call) {
	last := start
	for {
		next, ok := last.Parent().Call()
		if !ok || next.Receiver() != last.Expr {
			break
		}
		steps, last = append(steps, next), next
	}
	for _, read := range last.Parent().Reads() {
		if next, ok := read.Parent().Call(); ok && next.Receiver() == read {
			steps = append(steps, next)
		}
	}
	return steps
}

// methodsIn returns the HTTP methods that an argument can be; "" for an unknown one.
func methodsIn(e model.Expr) (methods []string) {
	for _, origin := range e.Origins() {
		method := strings.ToUpper(origin.Const().Text)
		if !slices.Contains(route.Verbs, method) {
			method = ""
		}
		methods = append(methods, method)
	}
	if methods == nil {
		return []string{""}
	}
	return methods
}

func send(out *link.Out, call model.Call, methods []string, base string, url model.Expr) {
	urls := []string{""}
	if url.Exists() {
		urls = urlsIn(url)
	}
	for _, text := range urls {
		if !strings.Contains(text, "://") && !strings.HasPrefix(text, "${") {
			text = route.Join(base, text)
		}
		// Each caller's copy knows the URL that is handed in.
		if _, rest, _ := strings.Cut(text, "}"); !out.InCopy() && call.Frame.Need().Arguments() && strings.HasPrefix(text, "${") && !strings.Contains(rest, "/") {
			continue
		}
		for _, method := range methods {
			request := fact.Request{From: out.From(), Method: method, URL: text, Line: lineIn(out.File, call.Expr)}
			if len(urls)*len(methods) > 1 {
				request.Grade = fact.SoundSet
			}
			add(out, request)
		}
	}
}

// lineIn returns the line of the file's own code that leads to e, which in a copy lies elsewhere.
func lineIn(file *model.File, e model.Expr) int {
	for e.Frame.Caller.Exists() {
		e = e.Frame.Caller.Expr
	}
	if e.Frame.File() != file {
		return 0
	}
	return e.Line()
}

func add(out *link.Out, request fact.Request) {
	url, _, _ := strings.Cut(route.WithoutPatterns(config.Public(request.URL)), "?")
	_, address, _ := strings.Cut(url, "://")
	if address = cmp.Or(address, url); strings.HasPrefix(address, "${") && request.Service == "" {
		// One spelling for a base that may or may not end in a slash.
		if base, path, _ := strings.Cut(address, "}"); path == "" {
			url = address
		} else if address == url && !strings.HasPrefix(path, "${") {
			url = route.Join(base+"}", path)
		}
		// With no other application to call, a matching path is most likely a coincidence.
		if len(boot.Applications(out.World)) < 2 {
			request.Grade = fact.Heuristic
		}
	}
	if request.URL = url; url != "" && !slices.Contains(out.Shard.Requests, request) {
		out.Shard.Requests = append(out.Shard.Requests, request)
	}
}

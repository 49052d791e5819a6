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
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/spring/boot"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

//go:embed client.stub
var stubs string

// Framework reads declared clients, the calls that library rows describe, and the clients that build a request in steps.
func Framework(models *libraries.Models) link.Framework {
	l := linker{models}
	return link.Framework{Stubs: stubs, Class: l.linkInterface, Call: l.linkCall}
}

type linker struct{ *libraries.Models }

var (
	fluentClients = []string{
		"org.springframework.web.client.RestClient", "org.springframework.web.reactive.function.client.WebClient",
	}
	fluentStarts = []string{"get", "post", "put", "patch", "delete", "head", "options", "method"}
)

func (l linker) linkCall(out *link.Out, call model.Call) {
	switch name, row := call.Name(), l.ForCall(library.Request, call); {
	case row != nil:
		l.linkRow(out, call, row)
	case slices.Contains(fluentStarts, name) && (call.On(fluentClients...) || call.On(testClients...)):
		l.linkFluent(out, call, library.MethodNamed(name))
	case out.File.Test && isRestAssured(call):
		l.send(out, call, []string{library.MethodNamed(name)}, "", call.Arg(0))
	case call.Kind() == ir.New && call.ReceiverType().Erasure().Named("okhttp3.Request.Builder"):
		l.linkBuilder(out, call, "url")
	case name == "newBuilder" && call.On("java.net.http.HttpRequest"):
		l.linkBuilder(out, call, "uri")
	case slices.Contains(fluentStarts, name) && !out.File.Test:
		offerRow(out, call)
	}
}

func (l linker) linkRow(out *link.Out, call model.Call, row *library.Model) {
	// Overloads that take a whole request have neither. Such a request is read where it is built.
	url := libraries.At(call, row.URL, func(e model.Expr) bool {
		return !e.Type().Is("org.springframework.http.RequestEntity")
	})
	method := libraries.At(call, row.Method, func(e model.Expr) bool {
		return !e.Type().Is("java.lang.Class", "org.springframework.core.ParameterizedTypeReference")
	})
	if !url.Exists() || row.Method != "" && !method.Exists() {
		return
	}
	base := libraries.At(call, row.Base, nil)
	switch given := base.First(); {
	case !given.Exists():
	case given == call.Receiver():
		base.Text = baseOf(given)
	default:
		base.Text = newURLReader().text(given)
	}
	if url.Text != "" {
		base.Text = route.Join(base.Text, url.Text)
	}
	l.send(out, call, libraries.Methods(method), base.Text, url.First())
}

// offerRow reports a call of the form client.get("/path") into a library that no row describes.
func offerRow(out *link.Out, call model.Call) {
	class, last := call.ReceiverType().Erasure(), call.Arg(len(call.Args())-1).Kind()
	if call.Arg(0).Kind() != ir.Literal || !class.IsLibrary() || class.IsJDK() || last == ir.Lambda || last == ir.MethodRef {
		return
	}
	url, _, _ := strings.Cut(config.Public(call.Arg(0).Const().Text), "?")
	row, ok := libraries.Address(call)
	if !ok || call.Name() == "method" || out.InCopy() || !strings.HasPrefix(url, "/") && !strings.HasPrefix(url, "http") ||
		!strings.Contains(url, "/") {
		return
	}
	row.Role, row.Method, row.URL = library.Request, "name", "arg0"
	out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
		Kind: fact.GapRequest, From: out.From(), Name: library.MethodNamed(call.Name()) + " " + url, Line: call.Line(),
		Reason: row.Library + " is not known to send requests", Remedy: row.Remedy("it does"),
	})
}

func (l linker) linkFluent(out *link.Out, call model.Call, verb string) {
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
	l.send(out, call, methods, baseOf(call.Receiver()), url)
}

// linkBuilder reads a request that is GET unless a later step of its builder says otherwise.
func (l linker) linkBuilder(out *link.Out, call model.Call, setter string) {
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
	l.send(out, call, methods, "", url)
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

func methodsIn(e model.Expr) []string {
	return libraries.Methods(libraries.Value{Exprs: []model.Expr{e}})
}

func (l linker) send(out *link.Out, call model.Call, methods []string, base string, url model.Expr) {
	if l.Describes(library.Request, call) {
		return
	}
	urls, keys := []string{""}, []string(nil)
	if url.Exists() {
		urls, keys = urlsIn(url)
	}
	request := fact.Request{From: out.From(), Line: libraries.LineIn(out.File, call.Expr)}
	if len(urls)*len(methods) > 1 {
		request.Grade = fact.SoundSet
	}
	if !out.File.Test {
		request.Position = values.RequestPosition(out, call)
		describeRequest(out, call, request, keys)
	}
	for _, text := range urls {
		if !strings.Contains(text, "://") && !fact.StartsWithHole(text) {
			text = route.Join(base, text)
		}
		// Each caller's copy knows the URL that is handed in.
		if _, rest, _ := strings.Cut(text, "}"); !out.InCopy() && call.Frame.Need().Arguments() && fact.StartsWithHole(text) && !strings.Contains(rest, "/") {
			continue
		}
		for _, method := range methods {
			request.Method, request.URL = method, text
			add(out, request)
		}
	}
}

func add(out *link.Out, request fact.Request) {
	url, _, _ := strings.Cut(route.WithoutPatterns(config.Public(request.URL)), "?")
	_, address, _ := strings.Cut(url, "://")
	if address = cmp.Or(address, url); fact.StartsWithHole(address) && request.Service == "" {
		// One spelling for a base that may or may not end in a slash.
		if base, path, _ := strings.Cut(address, "}"); path == "" {
			url = address
		} else if address == url && !fact.StartsWithHole(path) {
			url = route.Join(base+"}", path)
		}
		// With no other application to call, a matching path is most likely a coincidence.
		if !out.File.Test && len(boot.Applications(out.World)) < 2 {
			request.Grade = fact.Heuristic
		}
		request.FromServer = !out.File.Test
	}
	if request.URL = url; url != "" && !slices.Contains(out.Shard.Requests, request) {
		out.Shard.Requests = append(out.Shard.Requests, request)
	}
}

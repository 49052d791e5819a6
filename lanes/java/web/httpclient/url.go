package httpclient

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxSteps ends builders that feed themselves. What is left becomes a hole in the URL, and so is not lost.
const maxSteps = 200

var urlTypes = []string{
	"java.net.URI", "java.net.URL", "org.springframework.web.util.UriComponents", "org.springframework.web.util.UriComponentsBuilder",
	"org.springframework.cloud.client.ServiceInstance",
}

// A urlReader spells URLs through the builders that make them.
type urlReader struct {
	speller setting.Speller
	steps   int
	// keys are those that steps of a builder add to the query. A hole stands for any.
	keys []string
}

func newURLReader() *urlReader {
	r := &urlReader{}
	r.speller.Other = func(hole model.Expr) (string, bool) {
		// Following an identifier or a number would make a copy for every caller, and tell nothing.
		if _, isCall := hole.Call(); !isCall && !hole.Type().Is(urlTypes...) {
			return "", false
		}
		return r.built(hole)
	}
	return r
}

// urlsIn also returns the keys of their queries.
func urlsIn(e model.Expr) (urls, keys []string) {
	r := newURLReader()
	if results := e.Results(); e.Kind() == ir.Lambda && len(results) > 0 {
		e = results[0]
	}
	urls = r.speller.Texts(e)
	for _, url := range urls {
		r.keys = append(r.keys, queryKeys(url)...)
	}
	return urls, slices.Compact(slices.Sorted(slices.Values(r.keys)))
}

func queryKeys(url string) (keys []string) {
	path, query, _ := strings.Cut(url, "?")
	if last := path[strings.LastIndexByte(path, '/')+1:]; query == "" && strings.LastIndex(last, "${") > 0 {
		return []string{last} // what is appended may be a query
	}
	for pair := range strings.SplitSeq(query, "&") {
		if key, _, _ := strings.Cut(pair, "="); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *urlReader) text(e model.Expr) string {
	for _, text := range r.speller.Texts(e) {
		return text
	}
	return ""
}

// built evaluates a URI, or a chain of calls on a builder. ok is false for anything else.
func (r *urlReader) built(e model.Expr) (url string, ok bool) {
	if r.steps++; r.steps > maxSteps || !e.Exists() {
		return "", false
	}
	if call, isCall := e.Call(); !isCall || !call.Method().IsLibrary() {
		origins := e.Origins()
		if len(origins) != 1 {
			return "", false
		}
		e = origins[0]
	}
	call, isCall := e.Call()
	switch name := call.Name(); {
	case !isCall:
		// The builder that a client hands to a lambda starts from its base URL.
		return "", e.Kind() == ir.Var && e.Parent().Kind() == ir.Lambda && e.Parent().Parent().Name() == "uri"
	case name == "substring" && len(call.Args()) == 1 && call.Arg(0).Const().Text == "1":
		return strings.TrimPrefix(r.text(call.Receiver()), "/"), true // the usual way to drop a leading slash
	case name == "getInstances" || name == "choose":
		return "http://" + r.text(call.Arg(0)), strings.Contains(call.ReceiverType().String(), "Client")
	case call.On(urlTypes...) && !call.Receiver().Exists():
		if name == "newInstance" {
			return "", true
		}
		return r.text(call.Arg(0)), len(call.Args()) == 1
	}
	if url, ok = r.built(call.Receiver()); !ok {
		return "", false
	}
	return r.step(url, call), true
}

func (r *urlReader) step(url string, call model.Call) string {
	switch call.Name() {
	case "scheme":
		return r.text(call.Arg(0)) + "://"
	case "host":
		return strings.TrimSuffix(url, "//") + "//" + r.text(call.Arg(0))
	case "port":
		return url + ":" + r.text(call.Arg(0))
	case "path", "pathSegment", "resolve":
		for _, arg := range call.Args() {
			url = route.Join(url, r.text(arg))
		}
	case "queryParam", "queryParamIfPresent", "replaceQueryParam":
		r.keys = append(r.keys, r.text(call.Arg(0)))
	case "query", "queryParams":
		r.keys = append(r.keys, fact.Hole("query"))
	case "getHost", "getPort":
		return fact.Hole(call.String())
	}
	return url
}

// baseOf returns the base URL that a client was built with, or a hole.
func baseOf(client model.Expr) string {
	if !client.Exists() {
		return ""
	}
	if base := newURLReader().base(client, true); base != "" {
		return base
	}
	return unknownBase
}

func (r *urlReader) base(client model.Expr, injected bool) string {
	if r.steps++; r.steps > maxSteps {
		return ""
	}
	for _, origin := range client.Origins() {
		call, isCall := origin.Call()
		base := ""
		switch name := call.Name(); {
		case !isCall && injected:
			base = r.baseOfBean(origin)
		case (name == "baseUrl" || name == "rootUri" || name == "create") && len(call.Args()) == 1:
			base = r.text(call.Arg(0))
		case isCall:
			base = r.base(call.Receiver(), injected)
		}
		if base != "" {
			return base
		}
	}
	return ""
}

// baseOfBean finds the @Bean method behind an injected client: the only one of its type, or the one with its name.
func (r *urlReader) baseOfBean(point model.Expr) string {
	const bean = "org.springframework.context.annotation.Bean"
	file, class := point.Frame.File(), point.Type().Erasure()
	var makers []*model.Method
	for _, configuration := range meta.Running(file.World().Annotated(bean), file) {
		for _, m := range configuration.Methods() {
			if m.HasBody() && m.Annotations().Get(bean) != nil && m.Result().Erasure().Extends(class) {
				makers = append(makers, m)
			}
		}
	}
	if len(makers) > 1 {
		wanted := point.Annotations().Get("org.springframework.beans.factory.annotation.Qualifier").Text("value")
		if wanted == "" {
			wanted = point.Name()
		}
		makers = slices.DeleteFunc(makers, func(m *model.Method) bool {
			return m.Name != wanted && m.Annotations().Get(bean).Text("name", "value") != wanted
		})
	}
	if len(makers) == 1 {
		for _, result := range model.FrameOf(makers[0]).Results() {
			return r.base(result, false)
		}
	}
	return ""
}

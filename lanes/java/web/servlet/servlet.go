// Package servlet finds the endpoints of HTTP servlets, and the pages that they forward to.
package servlet

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/lanes/java/values/binding"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var (
	httpServlet = meta.EE("servlet.http.HttpServlet")
	webServlet  = meta.EE("servlet.annotation.WebServlet")
	verbs       = map[string]string{
		"doGet": "GET", "doPost": "POST", "doPut": "PUT", "doPatch": "PATCH", "doDelete": "DELETE", "doHead": "HEAD", "doOptions": "OPTIONS", "service": route.Any,
	}
)

// Framework reads servlets mapped by @WebServlet, web.xml or a ServletRegistrationBean.
func Framework() link.Framework { return link.Framework{Class: linkServlet} }

func linkServlet(out *link.Out, class *model.Class) {
	if out.File.Test || class.Superclass() == nil || !class.IsConcrete() || !class.Is(httpServlet...) {
		return
	}
	patterns := patternsOf(class)
	if len(patterns) == 0 && len(class.Subtypes()) == 0 && !mvc.IsController(class) {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapRoute, From: class.ID(), Name: class.Name, Line: class.Line(), Reason: "no mapping of this servlet was found",
		})
	}
	for _, m := range class.AllMethods() {
		if verbs[m.Name] == "" || !m.HasBody() || len(patterns) == 0 {
			continue
		}
		endpoint := fact.Endpoint{Method: verbs[m.Name], Handler: out.MethodFor(class, m), Line: route.LineIn(class, m), Rule: "servlet"}
		for _, pattern := range patterns {
			// A servlet's "/*" matches any number of segments.
			if endpoint.Path = pattern; strings.HasSuffix(pattern, "/*") {
				endpoint.Path += "*"
			}
			route.Add(out, endpoint)
			binding.ForServlet(out, class, m, endpoint)
		}
		pages, _ := forwards(model.FrameOn(m, class.Type()), map[*model.Method]bool{})
		for _, page := range pages {
			if view := (fact.View{Handler: endpoint.Handler, Name: page, Line: endpoint.Line}); !slices.Contains(out.Shard.Views, view) {
				out.Shard.Views = append(out.Shard.Views, view)
			}
		}
	}
}

func patternsOf(class *model.Class) []string {
	patterns := route.Strings(class.Annotations().Get(webServlet...), "urlPatterns", "value")
	for _, declared := range setting.Env(class.File()).Servlets() {
		if declared.Class == class.Qualified {
			patterns = append(patterns, declared.Patterns...)
		}
	}
	if len(patterns) > 0 {
		return patterns
	}
	for _, configuration := range meta.Running(class.File().World().Annotated("org.springframework.context.annotation.Bean"), class.File()) {
		for _, m := range configuration.Methods() {
			if result := m.Result().Erasure(); m.HasBody() && result != nil && result.Name == "ServletRegistrationBean" {
				patterns = append(patterns, registered(model.FrameOf(m), class)...)
			}
		}
	}
	return patterns
}

// registered returns the patterns that a @Bean method names, if it is about the servlet.
func registered(frame *model.Frame, servlet *model.Class) (patterns []string) {
	about := false
	for call := range frame.Calls() {
		if owner := call.ReceiverType().Erasure(); owner == nil || owner.Name != "ServletRegistrationBean" || call.Name() == "setName" || call.Name() == "addInitParameter" {
			continue
		}
		for _, arg := range call.Args() {
			about = about || arg.Type().Erasure() == servlet
			if arg.Type().Is("java.lang.String") {
				patterns = append(patterns, setting.Text(arg))
			}
		}
	}
	if !about {
		return nil
	}
	return patterns
}

// forwards returns the pages that a method or the servlet's own helpers forward to, and reports whether they dispatch
// at all. Helpers that do not are remembered in plain, and entered only once.
func forwards(frame *model.Frame, plain map[*model.Method]bool) (pages []string, dispatches bool) {
	if plain[frame.Method] {
		return nil, false
	}
	for call := range frame.Calls() {
		if call.Name() == "getRequestDispatcher" {
			dispatches = true
			for _, text := range stringvalue.Of(call.Arg(0)) {
				if page, constant := text.Constant(); constant && strings.Contains(page, ".jsp") {
					page, _, _ = strings.Cut(page, "?")
					pages = append(pages, page)
				}
			}
		} else if call.Method() != nil && frame.Class.Extends(call.Method().Class) {
			for _, callee := range call.Callees() {
				more, does := forwards(callee, plain)
				pages, dispatches = append(pages, more...), dispatches || does
			}
		}
	}
	plain[frame.Method] = !dispatches
	return pages, dispatches
}

// Package route reads the mapping annotations that Spring's servers and clients
// share, and spells paths as endpoints have them.
package route

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The annotations that every mapping is composed of.
const (
	RequestMapping = "org.springframework.web.bind.annotation.RequestMapping"
	HTTPExchange   = "org.springframework.web.service.annotation.HttpExchange"
)

// Any is the method of an endpoint that takes them all.
const Any = "ANY"

// Verbs are the HTTP methods that frameworks have a name for.
var Verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// A Mapping is one method and path. The path may still hold placeholders.
type Mapping struct{ Method, Path string }

// Of returns the mappings of a method as a member of class.
func Of(class *model.Class, m *model.Method) []Mapping {
	own := meta.OnMethod(class, m, RequestMapping, HTTPExchange)
	if own == nil {
		return nil
	}
	outer := meta.OnClass(class, RequestMapping, HTTPExchange)
	methods := slices.Concat(meta.Texts(outer, "method"), meta.Texts(own, "method"))
	if len(methods) == 0 {
		methods = []string{Any}
	}
	var mappings []Mapping
	for _, prefix := range paths(outer) {
		for _, rest := range paths(own) {
			// A pattern that ends in one wildcard gives its place to the method's.
			joined := Join(prefix, rest)
			if trimmed, ok := strings.CutSuffix(prefix, "/*"); ok && rest != "" {
				joined = Join(trimmed, rest)
			}
			for _, method := range methods {
				mappings = append(mappings, Mapping{strings.ToUpper(method), joined})
			}
		}
	}
	return mappings
}

// Prefixes returns the paths that a class puts in front of its methods'.
func Prefixes(class *model.Class) []string {
	return paths(meta.OnClass(class, RequestMapping, HTTPExchange))
}

func paths(a *model.Annotation) []string {
	texts := Strings(a, "value", "path", "url")
	if len(texts) == 0 {
		return []string{""}
	}
	return texts
}

// Strings returns an element's strings, with a hole for a library's constant.
func Strings(a *model.Annotation, names ...string) []string {
	texts := meta.Texts(a, names...)
	decisive, spelt := meta.Element(a, names...)
	for i, item := range decisive.Value(spelt...).Items() {
		if item.Kind == model.Symbol {
			texts[i] = fact.Hole(item.Text)
		}
	}
	return texts
}

// Join puts one slash between the parts that are not empty.
func Join(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if joined != "" && part != "" {
			part = "/" + strings.TrimPrefix(part, "/")
			joined = strings.TrimSuffix(joined, "/")
		}
		joined += part
	}
	return joined
}

// Add adds an endpoint, with its path resolved and cleaned. A part of the path that
// stays unknown becomes a parameter, and a gap says so.
func Add(out *link.Out, endpoint fact.Endpoint) {
	resolved := setting.Resolve(setting.Env(out.File), endpoint.Path)
	if fact.HasHole(resolved) {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapRoute, From: endpoint.Handler, Name: resolved, Line: endpoint.Line,
			Reason: "part of the path is set outside the project's source and configuration",
		})
	}
	endpoint.Path = path.Clean("/" + WithoutPatterns(strings.ReplaceAll(resolved, "${", "{")))
	routing := fact.Routing{}
	if endpoint.Routing != nil {
		routing = *endpoint.Routing
	}
	// A part that is unknown may not take all that fits the parameter in its place.
	routing.Constraints, routing.PassesOn = constraints(resolved), fact.HasHole(resolved)
	if endpoint.Routing != nil || routing.Constraints != nil {
		endpoint.Routing = &routing
	}
	if routing.StrictSlash && endpoint.Path != "/" && strings.HasSuffix(resolved, "/") {
		endpoint.Path += "/"
	}
	if !slices.ContainsFunc(out.Shard.Endpoints, func(e fact.Endpoint) bool {
		return e.Method == endpoint.Method && e.Path == endpoint.Path && e.Handler == endpoint.Handler
	}) {
		out.Shard.Endpoints = append(out.Shard.Endpoints, endpoint)
	}
}

var constrained = regexp.MustCompile(`(?:^|[^$])\{\s*(\w+)\s*:\s*((?:[^{}]|\{[^{}]*\})+?)\s*\}`)

// constraints returns the regular expression of each "{id:\d+}".
func constraints(template string) map[string]string {
	var byName map[string]string
	for _, found := range constrained.FindAllStringSubmatch(template, -1) {
		if byName == nil {
			byName = map[string]string{}
		}
		byName[found[1]] = found[2]
	}
	return byName
}

// WithoutPatterns turns "{id: [0-9]{3}}" into "{id}".
func WithoutPatterns(template string) string {
	var plain strings.Builder
	depth, inPattern := 0, false
	for _, r := range template {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
			inPattern = inPattern && depth > 0
		case r == ':' && depth > 0:
			inPattern = true
		}
		if !inPattern && (depth == 0 || r != ' ') {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// LineIn returns a line of the class's own file for something that one of its methods declares.
func LineIn(class *model.Class, m *model.Method) int {
	if m.File() == class.File() {
		return m.Line()
	}
	return class.Line()
}

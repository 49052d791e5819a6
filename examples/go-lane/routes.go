package main

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// route records a call of Handle or HandleFunc, and reports whether it was one.
// The handler then belongs to the endpoint, not to the code that registers it.
func (l linker) route(call *ast.CallExpr, name *ast.Ident) bool {
	if !strings.HasPrefix(name.Name, "Handle") || len(call.Args) != 2 {
		return false
	}
	pattern := l.text(call.Args[0])
	method, path, ok := parsePattern(pattern)
	if !ok {
		l.gap(fact.GapRoute, call, pattern, "the pattern is only known at run time")
		return false
	}
	handler := l.handler(call.Args[1], method+" "+path)
	l.shard.Endpoints = append(l.shard.Endpoints, fact.Endpoint{Method: method, Path: path, Handler: handler, Line: l.file.line(call), Rule: "net-http"})
	return true
}

var restWildcard = regexp.MustCompile(`\{(\w+)\.\.\.\}$`)

// parsePattern reads "[METHOD ][HOST]/[PATH]", where a final slash matches all below it.
func parsePattern(pattern string) (method, path string, ok bool) {
	slash := strings.IndexByte(pattern, '/')
	if slash < 0 || strings.Contains(pattern, "${") {
		return "", "", false
	}
	method, _, hasMethod := strings.Cut(pattern[:slash], " ")
	if !hasMethod || method == "" {
		method = "ANY"
	}
	if path = pattern[slash:]; strings.HasSuffix(path, "/") {
		path += "**"
	}
	return strings.ToUpper(method), restWildcard.ReplaceAllString(strings.TrimSuffix(path, "{$}"), "{*$1}"), true
}

// handler returns the id of a named function, or declares one for any other
// expression: a literal, a value with ServeHTTP, or either inside middleware.
func (l linker) handler(expression ast.Expr, route string) string {
	if function, ok := l.info.Uses[calledName(expression)].(*types.Func); ok && l.ids[function] != "" {
		return l.ids[function]
	}
	id := l.from + "[" + route + "]"
	if !slices.ContainsFunc(l.shard.Declarations, func(d fact.Declaration) bool { return d.ID == id }) {
		l.shard.Declarations = append(l.shard.Declarations, fact.Declaration{
			ID: id, Name: route, Kind: "handler", Parent: l.from, Span: l.file.span(expression), Digest: l.file.digest(expression), Synthetic: true,
		})
	}
	l.from = id
	l.walk(expression)
	l.servers(expression)
	return id
}

// servers leads to the ServeHTTP method of the handler, or of the one that it wraps.
func (l linker) servers(expression ast.Expr) {
	if t := l.info.TypeOf(expression); t != nil {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, "ServeHTTP")
		l.edge(l.ids[method], fact.Passes, fact.SoundSet, expression, "serve-http")
		if strings.HasSuffix(t.String(), "net/http.ServeMux") {
			l.gap(fact.GapRoute, expression, "", "the routes of a mounted ServeMux are listed without its prefix")
		}
	}
	if call, ok := expression.(*ast.CallExpr); ok {
		for _, argument := range call.Args {
			l.servers(argument)
		}
	}
}

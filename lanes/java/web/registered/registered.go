// Package registered applies the library rows for routes, and those for listeners that a call registers.
package registered

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework returns the hooks. A handler written as a lambda takes over the edges that the other frameworks have added,
// so this one goes after them.
func Framework(models *libraries.Models) link.Framework {
	r := reader{models}
	return link.Framework{Class: r.annotatedRoutes, Body: r.registrations}
}

type reader struct{ *libraries.Models }

func (r reader) annotatedRoutes(out *link.Out, class *model.Class) {
	if out.File.Test || len(r.All(library.Route)) == 0 || !class.IsConcrete() {
		return
	}
	for _, m := range class.AllMethods() {
		row, annotation := r.ForAnnotations(library.Route, m)
		if row == nil || !m.HasBody() {
			continue
		}
		base := libraries.TextIn(class.Annotations().Get(row.ClassAnnotation), row.Base)
		route.Add(out, fact.Endpoint{
			Method:  cmp.Or(library.MethodNamed(libraries.TextIn(annotation, row.Method)), route.Any),
			Path:    withBraces(route.Join(base, libraries.TextIn(annotation, row.URL))),
			Handler: out.MethodFor(class, m), Line: route.LineIn(class, m), Rule: "library-row",
		})
	}
}

// withBraces respells ":id", which many small routers use, as "{id}".
func withBraces(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if name, ok := strings.CutPrefix(segment, ":"); ok {
			segments[i] = "{" + name + "}"
		}
	}
	return strings.Join(segments, "/")
}

func (r reader) registrations(out *link.Out, frame *model.Frame) {
	if out.File.Test || out.InCopy() {
		return
	}
	for call := range frame.Calls() {
		if len(call.Args()) == 0 {
			continue
		}
		if row := r.ForCall(library.Route, call); row != nil {
			r.addRoute(out, call, row)
		} else if row := r.ForCall(library.Listen, call); row != nil && row.Handler != "" {
			r.addListener(out, call, row)
		} else if looksLikeRoute(call) {
			offerRoute(out, call)
		}
	}
}

func (r reader) addRoute(out *link.Out, call model.Call, row *library.Model) {
	handler := libraries.At(call, row.Handler, nil)
	if !handler.First().Exists() || r.Describes(library.Route, call) {
		return
	}
	base := texts(libraries.At(call, row.Base, nil))[0]
	for _, method := range libraries.Methods(libraries.At(call, row.Method, nil)) {
		method = cmp.Or(method, route.Any)
		for _, url := range texts(libraries.At(call, row.URL, nil)) {
			path := withBraces(route.Join(base, url))
			for _, id := range handlers(out, handler, method+" "+path) {
				route.Add(out, fact.Endpoint{Method: method, Path: path, Handler: id, Line: call.Line(), Rule: "library-row"})
			}
		}
	}
}

func (r reader) addListener(out *link.Out, call model.Call, row *library.Model) {
	handler := libraries.At(call, row.Handler, nil)
	if !handler.First().Exists() || r.Describes(library.Listen, call) {
		return
	}
	topic := strings.Join(texts(libraries.At(call, row.Topic, nil)), ", ")
	for i, id := range handlers(out, handler, strings.TrimSpace(row.Kind+" "+topic)) {
		entryID := fact.EntryPrefix + row.Kind + " " + out.Site(call)
		if i > 0 {
			entryID += " " + strings.TrimPrefix(id, fact.SymbolPrefix)
		}
		entry := fact.Entry{ID: entryID, Kind: row.Kind, Name: topic, Handler: id, Line: call.Line()}
		out.Shard.Entries = append(out.Shard.Entries, entry)
	}
}

// texts returns at least one spelling of a value.
func texts(value libraries.Value) (all []string) {
	for _, e := range value.Exprs {
		all = append(all, new(setting.Speller).Texts(e)...)
	}
	if all == nil {
		return []string{value.Text}
	}
	return all
}

func handlers(out *link.Out, handler libraries.Value, name string) (ids []string) {
	if handler.Member == "" {
		return route.Handlers(out, handler.First(), name)
	}
	for _, m := range libraries.MethodsOf(handler.First(), handler.Member) {
		ids = append(ids, m.ID())
	}
	return ids
}

// looksLikeRoute recognises the form x.get("/path", …, function).
func looksLikeRoute(call model.Call) bool {
	last := call.Arg(len(call.Args()) - 1).Kind()
	return (last == ir.Lambda || last == ir.MethodRef) && slices.Contains(routeNames, call.Name()) &&
		strings.HasPrefix(call.Arg(0).Const().Text, "/")
}

var routeNames = []string{"get", "post", "put", "patch", "delete"}

func offerRoute(out *link.Out, call model.Call) {
	row, ok := libraries.Address(call)
	if !ok || call.ReceiverType().Erasure().IsJDK() || call.On("io.ktor.server.routing.Route") {
		return
	}
	row.Path = "{" + strings.Join(routeNames, ",") + "}"
	row.Role, row.Method, row.URL, row.Handler = library.Route, "name", "arg0", "last"
	out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
		Kind: fact.GapRoute, Name: call.Arg(0).Const().Text, Line: call.Line(), Remedy: row.Remedy("it is a route"),
		Reason: "it is given to " + row.Library + " with a function, as a route would be",
	})
}

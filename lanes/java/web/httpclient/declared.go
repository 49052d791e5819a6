package httpclient

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/lanes/java/web/jaxrs"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// unknownBase stands for a base URL that is given where the client is made.
const unknownBase = "${baseUrl}"

// linkInterface reads the interfaces that a library implements by sending requests.
func (l linker) linkInterface(out *link.Out, class *model.Class) {
	if out.File.Test || !class.Has(ir.Interface) {
		return
	}
	env := setting.Env(out.File)
	feign := class.Annotations().Find("org.springframework.cloud.openfeign.FeignClient", "org.springframework.cloud.netflix.feign.FeignClient")
	rest := class.Annotations().Get("org.eclipse.microprofile.rest.client.inject.RegisterRestClient")
	base, service, methods := unknownBase, "", class.Methods()
	switch {
	case feign != nil:
		var below string
		service, below, _ = strings.Cut(strings.TrimPrefix(setting.Resolve(env, meta.Text(feign, "name", "value", "serviceId")), "http://"), "/")
		url := setting.Resolve(env, cmp.Or(meta.Text(feign, "url"), "${spring.cloud.openfeign.client.config."+service+".url:}"))
		base, methods = route.Join(cmp.Or(url, "http://"+service), below, meta.Text(feign, "path")), class.AllMethods()
	case rest != nil:
		key := cmp.Or(rest.Text("configKey"), class.Qualified)
		base = setting.Resolve(env, "${quarkus.rest-client."+key+".url:${"+key+"/mp-rest/url:"+cmp.Or(rest.Text("baseUri"), unknownBase)+"}}")
	}
	for _, m := range methods {
		if !m.Has(ir.Abstract) || m.IsLibrary() {
			continue
		}
		for _, mapping := range l.mappingsOf(class, m, feign != nil || rest != nil) {
			url := setting.Resolve(env, mapping.Path)
			if !strings.Contains(url, "://") {
				url = route.Join(setting.Resolve(env, base), url)
			}
			request := fact.Request{From: m.ID(), Method: mapping.Method, URL: url, Client: class.Name, Line: route.LineIn(class, m)}
			if !fact.HasHole(service) {
				request.Service = service
			}
			add(out, request)
			describeDeclared(out, class, m, request)
		}
	}
}

// mappingsOf reads a server's annotations only on an interface that is marked as a client.
func (l linker) mappingsOf(class *model.Class, m *model.Method, marked bool) []route.Mapping {
	on := m.Annotations()
	if len(on) == 0 && !marked {
		return nil
	}
	if line := on.Get("feign.RequestLine"); line != nil {
		method, path, _ := strings.Cut(strings.TrimSpace(line.Text("value")), " ")
		return []route.Mapping{{Method: method, Path: strings.TrimSpace(path)}}
	}
	if row, a := l.ForAnnotations(library.Request, m); row != nil {
		path := route.Join(libraries.TextIn(a, row.Base), libraries.TextIn(a, row.URL))
		return []route.Mapping{{Method: library.MethodNamed(libraries.TextIn(a, row.Method)), Path: path}}
	}
	if !marked && on.Find(route.HTTPExchange) == nil {
		return nil
	}
	if mappings := route.Of(class, m); mappings != nil {
		// A client has to pick a method, and picks GET.
		if mappings[0].Method == route.Any {
			mappings[0].Method = "GET"
		}
		return mappings[:1]
	}
	root, _ := jaxrs.Root(class)
	if mapping := jaxrs.Mapping(class, m); mapping.Method != "" {
		return []route.Mapping{{Method: mapping.Method, Path: route.Join(root, mapping.Path)}}
	}
	return nil
}

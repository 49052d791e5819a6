// Package jaxrs finds the endpoints of JAX-RS resources.
package jaxrs

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var locatorCap = fact.Cap{Most: 6, Of: "nested sub-resource locators"}

var (
	pathAnnotation  = meta.EE("ws.rs.Path")
	applicationPath = meta.EE("ws.rs.ApplicationPath")
	verbs           = meta.EE("ws.rs.GET", "ws.rs.POST", "ws.rs.PUT", "ws.rs.PATCH", "ws.rs.DELETE", "ws.rs.HEAD", "ws.rs.OPTIONS", "ws.rs.HttpMethod")
)

// Framework reads root resources and the sub-resources that their locators return.
func Framework() link.Framework { return link.Framework{Class: linkResource} }

// Mapping returns the HTTP method of a resource method, or "", and its path below the class's.
func Mapping(class *model.Class, m *model.Method) route.Mapping {
	mapping := route.Mapping{Path: pathIn(meta.OnMethod(class, m, pathAnnotation...))}
	if verb := meta.OnMethod(class, m, verbs...); verb != nil {
		if mapping.Method = verb.Class.Name; mapping.Method == "HttpMethod" {
			mapping.Method = verb.Text("value")
		}
	}
	return mapping
}

// Root returns the path of a root resource, and whether the class is one.
func Root(class *model.Class) (string, bool) {
	a := meta.OnClass(class, pathAnnotation...)
	return pathIn(a), a != nil
}

func pathIn(a *model.Annotation) string { return route.Join(route.Strings(a, "value")...) }

func linkResource(out *link.Out, class *model.Class) {
	if out.File.Test || !class.IsConcrete() {
		return
	}
	linkGenerated(out, class)
	if !out.World.UsesAnnotation("Path") {
		return
	}
	root, ok := Root(class)
	if !ok || meta.OnClass(class, "org.eclipse.microprofile.rest.client.inject.RegisterRestClient") != nil {
		return
	}
	for _, prefix := range prefixes(out, class) {
		r := resources{out: out, root: class}
		r.link(class, route.Join(prefix, root), nil)
	}
}

type resources struct {
	out  *link.Out
	root *model.Class
	// open holds the sub-resources being walked, since one may return itself.
	open []*model.Class
}

// link adds the class's endpoints. The locators on the way run before each of them.
func (r *resources) link(class *model.Class, prefix string, locators []string) {
	if slices.Contains(r.open, class) {
		return
	}
	if locatorCap.Exceeded(len(r.open)) {
		r.out.Shard.Gaps = append(r.out.Shard.Gaps, locatorCap.Gap("", r.root.Line()))
		return
	}
	r.open = append(r.open, class)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	for _, m := range class.AllMethods() {
		if !m.HasBody() || m.Has(ir.Static) {
			continue
		}
		switch mapping := Mapping(class, m); {
		case mapping.Method != "":
			route.Add(r.out, fact.Endpoint{
				Method: mapping.Method, Path: route.Join(prefix, mapping.Path), Handler: r.out.MethodFor(class, m),
				Before: locators, Line: route.LineIn(r.root, m), Rule: "jax-rs",
			})
			linkBinding(r.out, class, m, r.out.MethodFor(class, m))
		case meta.OnMethod(class, m, pathAnnotation...) != nil:
			r.locate(class, m, route.Join(prefix, mapping.Path), append(slices.Clip(locators), r.out.MethodFor(class, m)))
		}
	}
}

func (r *resources) locate(class *model.Class, locator *model.Method, prefix string, locators []string) {
	found := false
	for _, result := range model.FrameOn(locator, class.Type()).Results() {
		for _, t := range result.Actual() {
			if literal := t.As("java.lang.Class"); literal != nil {
				t = literal.Arg(0)
			}
			if t.Erasure().IsLibrary() {
				continue
			}
			candidates := []*model.Class{t.Erasure()}
			if !t.Erasure().IsConcrete() {
				candidates = meta.Running(t.Erasure().Subtypes(), r.out.File)
			}
			for _, sub := range candidates {
				found = true
				r.link(sub, prefix, locators)
			}
		}
	}
	if !found {
		r.out.Shard.Gaps = append(r.out.Shard.Gaps, fact.Gap{
			Kind: fact.GapRoute, From: locator.ID(), Name: prefix, Line: route.LineIn(r.root, locator), Reason: "the sub-resource's class is only known at run time",
		})
	}
}

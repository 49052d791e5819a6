package routes

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// routeTag is what every router calls its element, and listTags those that hold only routes.
const routeTag = "Route"

var listTags = []string{routeTag, "Routes", "Switch"}

// isRouteElement recognises <Route>, and an element with a path that stands for one: it is listed among routes, is made
// from Route, or is the project's component that renders a Route with what it is given.
func isRouteElement(u *script.Unit, element ir.Node) bool {
	if element.Text() == routeTag {
		return true
	}
	if !element.Get(ir.Callee).Exists() || !idiom.Property(element.Get(ir.Arg), "path").Exists() {
		return false
	}
	if parent := element.Parent(); parent.Kind() == ir.Element && slices.Contains(listTags, parent.Text()) {
		return idiom.Property(element.Get(ir.Arg), componentKeys...).Exists() || element.Get(ir.Item).Exists()
	}
	v := u.Eval(element.Get(ir.Callee), nil)
	var wrappers []ir.Node // as in connect(…)(Guard)
	for v.Kind == eval.External && v.Args != nil && !slices.Contains(wrappers, v.Node) {
		wrappers, v = append(wrappers, v.Node), u.Arg(v.Args, 0)
	}
	if v.Kind == eval.External {
		return v.Text == routeTag && slices.ContainsFunc(routers, v.From)
	}
	return (v.Kind == eval.Function || v.Kind == eval.Class) && isGuard(v.Node)
}

// isGuard reports whether a component renders a <Route> whose path comes from its own properties.
func isGuard(component ir.Node) bool {
	for element := range component.Find(ir.Element) {
		if element.Text() != routeTag {
			continue
		}
		attributes := element.Get(ir.Arg)
		path := idiom.Written(attributes, "path")
		if path.Kind() == ir.Member && path.Text() == "path" {
			path = path.Get(ir.Base)
		}
		if path.Definition().Enclosing(ir.Parameter).Parent() == component || path.Definition().Parent() == component {
			return true
		}
		mapped := idiom.CalleeName(element.Enclosing(ir.Function).Parent()) == "map"
		for attribute := range attributes.Children() {
			if attribute.Kind() == ir.Spread && !path.Exists() && !mapped {
				return true
			}
		}
	}
	return false
}

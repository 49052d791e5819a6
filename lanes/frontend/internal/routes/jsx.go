package routes

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var indirectionCap = fact.Cap{Most: 4, Of: "constants between a route and what it shows or lists"}

// node walks a record that was found in the source.
func (w *walker) node(n ir.Node, env *eval.Env, at place) {
	switch n.Kind() {
	case ir.Element:
		w.element(n, env, at)
	case ir.Call:
		w.fileRoute(n)
	default:
		w.record(w.u.Eval(n, env), at)
	}
}

// fileRoute reads TanStack Router's createFileRoute("/posts/$id")({component}).
func (w *walker) fileRoute(call ir.Node) {
	id, _ := w.u.Eval(call.Get(ir.Callee).Get(ir.Arg), nil).Constant()
	segments := strings.Split(id, "/")
	if strings.HasPrefix(segments[len(segments)-1], "_") {
		return // a layout
	}
	segments = slices.DeleteFunc(segments, func(s string) bool { return strings.HasPrefix(s, "_") })
	r := route{at: call, path: eval.Text(strings.ReplaceAll(strings.Join(segments, "/"), "_/", "/")), children: func(place) {}}
	w.describe(&r, w.u.Eval(call.Get(ir.Arg), nil))
	w.visit(r, place{})
}

func (w *walker) element(element ir.Node, env *eval.Env, at place) {
	attributes := w.u.Eval(element.Get(ir.Arg), env)
	r := route{at: element, path: w.u.Member(attributes, "path").Present()}
	isRepeated := element.Enclosing(ir.Function).Role() == ir.Arg || element.Enclosing(ir.ForEach).Exists()
	isChoice := r.path.Kind == eval.Union && r.path.Open == 0 && env == nil && !isRepeated && r.path.Constants() != nil
	if r.path.Kind != eval.String && r.path.Kind != eval.List && !r.path.Absent() && !isChoice {
		w.nested[element] = true
		return // made for each record of a list, and the records are walked
	}
	if element.Enclosing(ir.Element).Text() == "Switch" {
		at.base = "" // before React Router 6, every path is whole
	}
	w.describe(&r, attributes)
	for child := range element.All(ir.Item) {
		w.elements(&r, child, env, indirectionCap.Most)
	}
	r.declares = r.declares || len(r.shows) > 0
	r.children = func(inner place) {
		for child := range element.All(ir.Item) {
			w.routesIn(child, env, inner, indirectionCap.Most)
		}
	}
	w.visit(r, at)
}

// elements adds to a route the components in a JSX expression, leaving out nested routes.
func (w *walker) elements(r *route, n ir.Node, env *eval.Env, depth int) {
	if depth == 0 {
		w.capped(indirectionCap, r.at)
		return
	}
	if n.Kind() == ir.Element && isRouteElement(w.u, n) {
		return
	}
	switch n.Kind() {
	case ir.Element:
		w.show(r, w.u.Eval(n.Get(ir.Callee), env))
		if inner := idiom.Written(n.Get(ir.Arg), "component", "element", "Component"); inner.Exists() {
			w.elements(r, inner, env, depth)
		}
		for child := range n.All(ir.Item) {
			w.elements(r, child, env, depth)
		}
	case ir.Ident, ir.Member, ir.Index:
		if value := w.u.Define(n).Get(ir.Value); value.Kind() == ir.Element {
			w.elements(r, value, nil, depth-1)
		} else {
			w.show(r, w.u.Eval(n, env))
		}
	case ir.Call:
		w.helper(r, n, env, depth)
	case ir.Function:
		if idiom.IsLoader(n) {
			w.show(r, w.u.Eval(n, env))
			return
		}
		fallthrough
	default:
		for child := range n.Children() {
			if child.Role() != ir.Test && child.Role() != ir.Param {
				w.elements(r, child, env, depth)
			}
		}
	}
}

// helper reads a call that makes an element, such as withSuspense(Page) or page("users/list").
func (w *walker) helper(r *route, call ir.Node, env *eval.Env, depth int) {
	if idiom.CalleeName(call) == "map" {
		return
	}
	before := len(r.shows)
	for arg := range call.All(ir.Arg) {
		w.elements(r, arg, env, depth)
	}
	if len(r.shows) == before {
		r.shows = append(r.shows, w.byKey(call, keyOf(w.u, call, env))...)
	}
}

func (w *walker) show(r *route, v *eval.Value) {
	for _, id := range idiom.Components(w.u, v) {
		if !slices.Contains(r.shows, id) {
			r.shows = append(r.shows, id)
		}
	}
}

// routesIn walks the routes that code lists: as elements, through constants, or
// as records that it maps to elements or hands to useRoutes.
func (w *walker) routesIn(n ir.Node, env *eval.Env, at place, depth int) {
	switch name := idiom.CalleeName(n); {
	case !n.Exists():
	case depth == 0:
		w.capped(indirectionCap, n)
	case n.Kind() == ir.Element && isRouteElement(w.u, n):
		w.element(n, env, at)
	case n.Kind() == ir.Call && name == "useRoutes":
		w.nested[n] = true
		w.list(w.u.Eval(n.Get(ir.Arg), env), at)
	case n.Kind() == ir.Call && name == "map" && w.holdsRoute(n):
		w.list(w.u.Eval(n.Get(ir.Callee).Get(ir.Base), env), at)
	case n.Kind() == ir.Ident:
		if n.Parent().Kind() == ir.Element && n.Role() == ir.Item || n.Parent().Parent().Kind() == ir.Element && n.Parent().Kind() == ir.Call {
			w.routesIn(w.u.Define(n), nil, at, depth-1)
		}
	default:
		for child := range n.Children() {
			w.routesIn(child, env, at, depth)
		}
	}
}

func (w *walker) holdsRoute(n ir.Node) bool {
	for element := range n.Find(ir.Element) {
		if isRouteElement(w.u, element) {
			return true
		}
	}
	return false
}

// descendants walks the routes that a route's own components list.
func (w *walker) descendants(shows []string, at place) {
	if w.owners == nil {
		w.owners = map[string][]ir.Node{}
		for _, n := range slices.Concat(w.u.Lookup(recordsKey), w.u.Lookup(tablesKey)) {
			owner := n.Owner()
			if (n.Kind() == ir.Element || idiom.CalleeName(n) == "useRoutes") && owner.Exists() {
				if class := owner.Parent(); class.Kind() == ir.Class {
					owner = class
				}
				if id := owner.Symbol(); !slices.Contains(w.owners[id], owner) {
					w.owners[id] = append(w.owners[id], owner)
				}
			}
		}
	}
	for _, id := range shows {
		for _, owner := range w.owners[id] {
			// A guard's own <Route {...rest}> is the route that uses the guard.
			if !isGuard(owner) {
				w.routesIn(owner, nil, at, indirectionCap.Most)
			}
		}
	}
}

// showsMoreThanRoutes reports whether a component that lists routes has other elements beside their list.
func (w *walker) showsMoreThanRoutes(id string) bool {
	for _, owner := range w.owners[id] {
		for element := range owner.Find(ir.Element) {
			if list := element.Parent(); isRouteElement(w.u, element) && list.Parent().Kind() == ir.Element {
				return list.Parent().Nth(ir.Item, 1).Exists()
			}
		}
	}
	return false
}

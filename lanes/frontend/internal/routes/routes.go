package routes

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/bundler"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// The keys of the index.
const (
	tablesKey   = "route tables"
	recordsKey  = "route records"
	importsKey  = "open imports"
	dynamicKey  = "routes added at run time"
	importedKey = "imported view "
)

var routers = []string{
	"vue-router", "react-router", "react-router-dom", "@reach/router", "wouter", "@tanstack/react-router", "@angular/router", "umi", "@umijs/max",
}

// componentKeys are the properties by which a route names what it shows.
var componentKeys = []string{"component", "components", "element", "Component", "loadComponent", "lazy", "render"}

var childKeys = []string{"children", "routes", "childRoutes", "loadChildren"}

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Survey: survey, Project: project, Call: insideRoute, Handed: handed}
}

func survey(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(routers...) {
		return
	}
	root := u.File.Root()
	for at := range u.File.Cells {
		switch n := (ir.Node{File: root.File, At: int32(at)}); n.Kind() {
		case ir.Object:
			if isRecord(n) && n.Parent().Kind() != ir.Element {
				u.Publish(recordsKey, n)
			}
		case ir.Element:
			if isRouteElement(u, n) {
				u.Publish(recordsKey, n)
			}
		case ir.Call, ir.New:
			surveyCall(u, n)
		case ir.Import, ir.ImportCall:
			surveyImport(u, n)
		case ir.Assign:
			target := n.Get(ir.Target)
			if target.Kind() == ir.Member && slices.Contains(componentKeys, target.Text()) && loadsByName(n) {
				u.Publish(idiom.Key(u, n, dynamicKey), n)
			}
		default:
		}
	}
}

// loadsByName reports whether an assignment to a route's component is made from what the route said before, as in
// route.component = load(route.component).
func loadsByName(assignment ir.Node) bool {
	record := assignment.Get(ir.Target).Get(ir.Base).Source()
	for read := range assignment.Enclosing(ir.Function).Find(ir.Member) {
		if read.Role() != ir.Target && read.Get(ir.Base).Source() == record {
			return true
		}
	}
	// The record may also be taken apart: const { component } = route.
	for variable := range assignment.Enclosing(ir.Function).Find(ir.Var) {
		if variable.Get(ir.Target).Kind() == ir.Pattern && variable.Get(ir.Value).Source() == record {
			return true
		}
	}
	return false
}

func surveyCall(u *script.Unit, call ir.Node) {
	switch name := idiom.CalleeName(call); name {
	case "createRouter", "Router", "VueRouter", "provideRouter", "useRoutes", "createBrowserRouter", "createHashRouter", "createMemoryRouter":
		u.Publish(tablesKey, call)
	case "forRoot":
		if call.Get(ir.Callee).Get(ir.Base).Text() == "RouterModule" {
			u.Publish(tablesKey, call)
		}
	case "createFileRoute", "createLazyFileRoute":
		u.Publish(recordsKey, call.Parent())
	case "addRoute", "addRoutes", "patchRoutes":
		u.Publish(idiom.Key(u, call, dynamicKey), call)
	default:
		if bundler.IsOpenImport(call) {
			u.Publish(importsKey, call)
		}
	}
}

func isRecord(object ir.Node) bool {
	placed, shows := false, false
	for property := range object.Children() {
		name := property.Text()
		placed = placed || name == "path" || name == "matcher" || name == "index" && property.Get(ir.Value).Text() == "true"
		named := name != "render" && slices.Contains(componentKeys, name) || slices.Contains(childKeys, name)
		shows = shows || named && property.Get(ir.Value).Kind() != ir.Literal
	}
	return placed && shows
}

// handed keeps a route table from running its pages: code that builds a menu
// from the table would otherwise reach every screen's requests.
func handed(_ *script.Unit, v *eval.Value, at ir.Node) bool {
	_, object := idiom.Holder(at)
	return v.Kind == eval.Object && isRecord(v.Node) || isRecord(object)
}

// insideRoute claims a route's elements, which its screen renders and the code that lists the route does not.
func insideRoute(u *script.Unit, site *script.Site) bool {
	if site.Node.Kind() != ir.Element {
		return false
	}
	for n := site.Node; n.Exists() && n.Declaration() == nil; n = n.Parent() {
		if n.Kind() == ir.Element && isRouteElement(u, n) ||
			n.Kind() == ir.Object && n.Parent().Kind() != ir.Element && isRecord(n) {
			return true
		}
	}
	return false
}

func project(u *script.Unit) {
	w := &walker{u: u, nested: map[ir.Node]bool{}}
	for _, call := range u.Lookup(tablesKey) {
		w.root = call
		table := u.Eval(call.Get(ir.Arg), nil)
		if routes := idiom.Own(u.Evaluator, table, "routes"); routes != nil && table.Kind != eval.List {
			table = routes
		}
		w.list(table, place{})
	}
	for _, record := range u.Lookup(recordsKey) {
		if w.root = record; !w.nested[record] {
			w.node(record, nil, place{})
		}
	}
	found := slices.DeleteFunc(w.screens, func(s screen) bool { return w.nested[s.root] })
	found = slices.Concat(found, fileRoutes(u), moduleRoutes(u))
	emit(u, append(found, views(u, found)...))
}

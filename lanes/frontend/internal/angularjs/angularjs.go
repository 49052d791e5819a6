// Package angularjs reads AngularJS, whose parts find each other by name: routes
// and states, components, controllers, services and $http.
package angularjs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/httpclient"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/pages"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/routes"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The keys of the index, each followed by a name.
const (
	componentKey  = "angularjs component "
	controllerKey = "angularjs controller "
	serviceKey    = "angularjs service "
	stateKey      = "angularjs state "
)

var keys = map[string]string{
	"component": componentKey, "directive": componentKey, "controller": controllerKey,
	"service": serviceKey, "factory": serviceKey, "state": stateKey,
}

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Survey: survey, File: linkFile, Call: call}
}

func inUse(file *ir.File) bool {
	return slices.ContainsFunc(file.Strings, func(s string) bool {
		return s == "angular" || s == "$http" || s == "$resource" || s == "$scope" || s == "$stateProvider" || s == "$routeProvider"
	})
}

// registration returns the name and the definition in app.controller("Name", …) and the like.
func registration(call ir.Node) (name string, definition ir.Node) {
	if first := call.Get(ir.Arg); first.Kind() == ir.String && call.Get(ir.Callee).Kind() == ir.Member {
		return first.Text(), call.Nth(ir.Arg, 1)
	}
	return "", ir.Node{}
}

func survey(u *script.Unit) {
	if u.Out.Test || !inUse(u.File) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		if name, definition := registration(call); definition.Exists() && keys[idiom.CalleeName(call)] != "" {
			u.Publish(keys[idiom.CalleeName(call)]+name, definition)
		}
	}
}

// injectable returns the function in ["$http", function ($http) {…}], or v itself.
func injectable(u *script.Unit, v *eval.Value) *eval.Value {
	if elements := u.Elements(v); v.Kind == eval.List && len(elements) > 0 {
		return elements[len(elements)-1]
	}
	return v
}

// call follows a call on a parameter, which AngularJS injects by its name.
func call(u *script.Unit, site *script.Site) bool {
	callee := site.Node.Get(ir.Callee)
	injected, member := callee, ""
	if callee.Kind() == ir.Member {
		injected, member = callee.Get(ir.Base), callee.Text()
	}
	if made := injected.Definition().Get(ir.Value); idiom.CalleeName(made) == "$resource" && member != "" {
		useResource(u, made, member, site.Node)
		return false
	}
	if injected.Definition().Kind() != ir.Parameter {
		return false
	}
	if injected.Text() == "$http" {
		client := eval.Library("angular", "$http")
		if member != "" {
			client = u.Member(client, member)
		}
		httpclient.Recognise(u, &script.Site{Node: site.Node, Callee: client, Args: site.Args})
		return true
	}
	if site.Node.File.Module || member == "" {
		return false
	}
	services := u.Lookup(serviceKey + injected.Text())
	for _, definition := range services {
		useService(u, injectable(u, u.Eval(definition, nil)), member, site)
	}
	return len(services) > 0
}

// resourceActions are those that every $resource has.
var resourceActions = map[string]string{"get": "GET", "query": "GET", "save": "POST", "remove": "DELETE", "delete": "DELETE"}

// useResource records the request of one action of $resource(url, defaults, actions).
func useResource(u *script.Unit, made ir.Node, name string, at ir.Node) {
	action := u.Member(u.Eval(made.Nth(ir.Arg, 2), nil), name)
	url := cmp.Or(idiom.Own(u.Evaluator, action, "url"), u.Eval(made.Get(ir.Arg), nil))
	if url.Kind != eval.String || action.Absent() && resourceActions[name] == "" {
		return
	}
	segments := strings.Split(url.Text, "/")
	if last := len(segments) - 1; strings.HasPrefix(segments[last], ":") && url.Text == u.Eval(made.Get(ir.Arg), nil).Text && (name == "query" || name == "save") {
		segments = segments[:last] // these act on the collection
	}
	for i, segment := range segments {
		if parameter, ok := strings.CutPrefix(segment, ":"); ok {
			segments[i] = fact.Hole(parameter)
		}
	}
	idiom.Send(u, idiom.Request{
		At: at, URL: eval.Text(strings.Join(segments, "/")), Client: "angular",
		Method: u.Member(action, "method"), Usual: cmp.Or(resourceActions[name], "GET"),
	})
}

func useService(u *script.Unit, maker *eval.Value, member string, site *script.Site) {
	if !maker.Node.Exists() {
		return
	}
	for made := range maker.Node.Own(ir.Call) {
		if idiom.CalleeName(made) == "$resource" && made.Parent().Kind() == ir.Return {
			useResource(u, made, member, site.Node)
			return
		}
	}
	service := eval.OneOf(u.Call(maker, nil), &eval.Value{Kind: eval.Instance, Node: maker.Node}).Present()
	for _, fn := range idiom.Functions(u.Member(service, member)) {
		if fn.Node.Declaration() != nil {
			u.Invoke(&script.Site{Node: site.Node, Callee: fn, Args: site.Args})
			return
		}
	}
	idiom.Link(u, maker.Node.Symbol(), fact.Dispatches, fact.SoundSet, site.Node.Line(), "injected-service")
}

func linkFile(u *script.Unit) {
	if !inUse(u.File) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		name, definition := registration(call)
		switch kind := idiom.CalleeName(call); {
		case !definition.Exists():
		case keys[kind] == componentKey:
			options := idiom.Resolved(u.Evaluator, injectable(u, u.Eval(definition, nil)))
			for _, id := range shown(u, options) {
				u.Edge(fact.Edge{From: call.Symbol(), To: id, Type: fact.Renders, Grade: fact.Exact, Line: call.Line(), Rule: "component"})
			}
		case kind == "state":
			addScreen(u, statePath(u, name, nil), definition)
		case kind == "when" && strings.HasPrefix(name, "/") && definition.Kind() == ir.Object:
			addScreen(u, name, definition)
		}
	}
}

func statePath(u *script.Unit, name string, below []string) string {
	definitions := u.Lookup(stateKey + name)
	if len(definitions) == 0 || slices.Contains(below, name) {
		return ""
	}
	state := u.Eval(definitions[0], nil)
	url, _ := u.Member(state, "url").Constant()
	url, _, _ = strings.Cut(url, "?")
	parent, ok := u.Member(state, "parent").Constant()
	if !ok {
		parent = name[:max(strings.LastIndexByte(name, '.'), 0)]
	}
	if absolute, ok := strings.CutPrefix(url, "^"); ok {
		return absolute
	}
	return statePath(u, parent, append(below, name)) + url
}

func addScreen(u *script.Unit, route string, definition ir.Node) {
	options := u.Eval(definition, nil)
	ids := shown(u, options)
	views, _ := u.Props(u.Member(options, "views"))
	for _, view := range views {
		ids = append(ids, shown(u, u.Value(view))...)
	}
	if u.Member(options, "abstract").Text != "true" && u.Member(options, "redirectTo").Absent() {
		u.Out.Screens = append(u.Out.Screens, fact.Screen{Path: path.Join("/", routes.Pattern(route)), Renders: ids, Line: definition.Line()})
	}
}

// shown returns the controller and the components of a route, a state or a component.
func shown(u *script.Unit, options *eval.Value) (ids []string) {
	code := func(key, name string) {
		for _, definition := range u.Lookup(key + name) {
			if v := injectable(u, u.Eval(definition, nil)); key == controllerKey && v.Node.Exists() {
				definition = v.Node
			}
			ids = append(ids, definition.Symbol())
		}
	}
	controller := injectable(u, u.Member(options, "controller"))
	if name, ok := controller.Constant(); ok {
		name, _, _ = strings.Cut(name, " ")
		code(controllerKey, name)
	} else if controller.Node.Exists() {
		ids = append(ids, controller.Node.Symbol())
	}
	if name, ok := u.Member(options, "component").Constant(); ok {
		code(componentKey, name)
	}
	text, _ := u.Member(options, "template").Constant()
	template := document.Inline(text)
	if url, ok := u.Member(options, "templateUrl").Constant(); ok {
		template = document.Of(u.Open(pages.Locate(u, u.File.Path, url)))
	}
	for _, name := range slices.Concat(template.Elements, template.Attributes) {
		code(componentKey, markup.Camel(name.Name))
	}
	for _, name := range template.Paths {
		code(controllerKey, name.Name)
	}
	return ids
}

package ktor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var mountCap = fact.Cap{Most: 64, Of: "paths of one route"}

// A finder works out the paths that a Route can stand for.
type finder struct {
	// active holds the variables being followed, which ends recursion.
	active []place
	// unmounted says that the origin of some route could not be found.
	unmounted bool
	// providers are the names of authentication providers in the blocks that were passed.
	providers []string
}

type place struct {
	file *model.File
	node ir.ID
	// caller tells apart the uses of one wrapper, which can lie inside each other.
	caller ir.ID
}

var root = []route.Mapping{{}}

// below returns the mappings of the route that a library's call makes.
func (f *finder) below(call model.Call) []route.Mapping {
	if call.Name() == "routing" || call.Name() == "install" {
		return root
	}
	mappings := f.of(call.Receiver())
	// A block from a library with no stub hides that it is the receiver of what it holds.
	var hidden []model.Call
	if owner := call.Receiver().Variable().Parent(); call.Receiver().Node() == call.Node() {
		for e := call.Parent(); e.Exists() && e != owner; e = e.Parent() {
			if block, _ := e.Parent().Call(); e.Kind() == ir.Lambda && block.Exists() && block.Method() == nil {
				hidden = append(hidden, block)
			}
		}
	}
	for _, step := range slices.Backward(append([]model.Call{call}, hidden...)) {
		mappings = extend(mappings, step)
		f.providers = append(f.providers, providersNamedBy(step)...)
	}
	return mappings
}

// extend adds the path and the method that one call selects.
func extend(outer []route.Mapping, call model.Call) (mappings []route.Mapping) {
	_, takesHandler := methods[call.Name()]
	paths, method := []string{""}, ""
	first := call.Arg(0)
	switch resource := resourceOf(call); {
	case resource != nil:
		paths[0] = resourcePath(resource, 0)
	case call.Name() == "method":
		method = strings.ToUpper(first.Name())
	case (takesHandler || call.Name() == "route" || call.Name() == "createRouteFromPath") && first.Exists() &&
		!isFunction(first):
		if paths = new(setting.Speller).Texts(first); len(paths) == 0 {
			paths = []string{fact.Hole(first.String())}
		}
		if call.Name() == "route" && call.Arg(1).Kind() != ir.Lambda {
			method = strings.ToUpper(call.Arg(1).Name())
		}
	}
	if !slices.Contains(route.Verbs, method) {
		method = ""
	}
	walk := call.BeginWalk()
	defer walk.End()
	for _, mapping := range outer {
		for _, path := range paths {
			if !walk.Exceeds(mountCap, len(mappings)+1) {
				mappings = append(mappings,
					route.Mapping{Method: cmp.Or(method, mapping.Method), Path: route.Join(mapping.Path, path)})
			}
		}
	}
	return mappings
}

// of returns the mappings of an expression of type Route.
func (f *finder) of(e model.Expr) (mappings []route.Mapping) {
	walk := e.BeginWalk()
	defer walk.End()
	for _, origin := range e.KnownOrigins() {
		at := place{origin.Frame.File(), origin.Node(), outermostCaller(origin).Node()}
		if slices.Contains(f.active, at) || !walk.Spend(1) {
			continue
		}
		f.active = append(f.active, at)
		for _, mapping := range f.ofOrigin(origin) {
			if !slices.Contains(mappings, mapping) {
				mappings = append(mappings, mapping)
			}
		}
		f.active = f.active[:len(f.active)-1]
	}
	if mappings == nil {
		f.unmounted = true
		return root
	}
	return mappings
}

func outermostCaller(e model.Expr) (caller model.Call) {
	for frame := e.Frame; frame.Caller.Exists(); frame = caller.Frame {
		caller = frame.Caller
	}
	return caller
}

func (f *finder) ofOrigin(origin model.Expr) (mappings []route.Mapping) {
	call, isCall := origin.Call()
	switch {
	case isCall && call.Method().IsLibrary() && (call.Receiver().Exists() || call.Name() == "routing"):
		return f.below(call)
	case origin.Kind() != ir.Var:
		return nil
	case origin.Parent().Kind() == ir.Lambda:
		return f.givenTo(origin.Parent())
	}
	position := slices.Index(origin.Frame.Parameters(), origin)
	for _, caller := range dataflow.KotlinCallers(origin.Frame.Method) {
		if arg := caller.ArgFor(position); arg.Exists() && !caller.Frame.File().Test {
			mappings = append(mappings, f.of(arg)...)
		}
	}
	return mappings
}

// givenTo returns the routes that a block is run on, by the library or by a wrapper of the project's.
func (f *finder) givenTo(block model.Expr) (mappings []route.Mapping) {
	for _, use := range block.Uses() {
		_, subject := use.ScopeFunction()
		switch {
		case !use.Method().IsLibrary():
		case use.Argument < 0:
			mappings = append(mappings, f.of(use.Arg(0))...)
		case subject.Exists():
			mappings = append(mappings, f.of(subject)...)
		case use.Receiver().Exists() || use.Name() == "routing" || use.Name() == "install":
			mappings = append(mappings, f.below(use.Call)...)
		}
	}
	return mappings
}

var resourceAnnotations = []string{"io.ktor.resources.Resource", "io.ktor.server.locations.Location",
	"io.ktor.locations.Location"}

// resourceOf returns the class that stands for the path in get<Articles> { … }, or nil.
func resourceOf(call model.Call) *model.Class {
	for _, t := range call.TypeArguments() {
		if t.Erasure().Annotations().Get(resourceAnnotations...) != nil {
			return t.Erasure()
		}
	}
	return nil
}

// resourcePath puts in front the path of the parent, which is the property that is a resource too.
func resourcePath(class *model.Class, depth int) string {
	path := class.Annotations().Get(resourceAnnotations...).Text("value", "path")
	for _, field := range class.Fields() {
		parent := field.Type().Erasure()
		if field.Has(ir.Component) && parent.Annotations().Get(resourceAnnotations...) != nil &&
			!mountCap.Exceeded(depth) {
			return route.Join(resourcePath(parent, depth+1), path)
		}
	}
	return path
}

// Package layer tells which layer of an application a file belongs to. It goes by what the
// file's code does in the graph, and never by what anything is called.
package layer

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

// A Layer is the job of a file.
type Layer string

// The layers.
const (
	Schema     Layer = "schema"     // it declares tables
	Entity     Layer = "entity"     // it maps a table, or statements bind its fields
	Mapper     Layer = "mapper"     // it holds statements, or runs them
	Service    Layer = "service"    // it leads to a mapper
	Controller Layer = "controller" // it handles endpoints
	Job        Layer = "job"        // it handles schedules or messages
	Client     Layer = "client"     // it sends requests
	Screen     Layer = "screen"     // a screen renders it
	Test       Layer = "test"
	Other      Layer = ""
)

// All lists the layers from the database up.
var All = []Layer{Schema, Entity, Mapper, Service, Controller, Job, Client, Screen, Test}

// precedence settles a file that has several jobs.
var precedence = []Layer{Test, Controller, Job, Screen, Entity, Schema, Mapper, Client, Service, Other}

type layersKey struct{}

// Of returns the layer of the file that holds a node.
func Of(g *graph.Graph, n graph.Ref) Layer {
	return graph.Derived(g, layersKey{}, func() layers { return find(g) })[g.FileOf(n)]
}

type layers map[graph.Ref]Layer

func (all layers) add(file graph.Ref, layer Layer) bool {
	isBetter := file != graph.None && slices.Index(precedence, layer) < slices.Index(precedence, all[file])
	if isBetter {
		all[file] = layer
	}
	return isBetter
}

func find(g *graph.Graph) layers {
	all, callers := layers{}, map[graph.Ref][]graph.Ref{}
	for _, e := range g.Edges() {
		from, to := g.FileOf(e.From), g.FileOf(e.To)
		switch {
		case e.Type == graph.Contains && g.Flags(e.From).Has(graph.Test):
			all.add(from, Test)
		case e.Type == graph.HandledBy && g.Kind(e.From) == graph.KindEndpoint:
			all.add(to, Controller)
		case e.Type == graph.HandledBy:
			all.add(to, Job)
		case e.Type == graph.Renders && (g.Kind(e.From) == graph.KindScreen || g.Kind(e.To) == graph.KindFile):
			all.add(to, Screen)
		case e.Type == graph.Requests && g.Kind(e.From) != graph.KindScreen:
			all.add(from, Client)
		case e.Type == graph.Maps:
			all.add(from, Entity)
		case e.Type == graph.Uses && from != to && bindsField(g, e):
			all.add(to, Entity)
		case e.Type == graph.Contains && g.Kind(e.To) == graph.KindTable:
			all.add(from, Schema)
		case e.Type == graph.Contains && g.Kind(e.To) == graph.KindStatement:
			all.add(from, Mapper)
		case e.Type == graph.Executes && g.Name(e.From) == g.Name(e.To):
			all.add(from, Mapper)
		case (e.Type == graph.Calls || e.Type == graph.Executes) && from != to && !slices.Contains(callers[to], from):
			callers[to] = append(callers[to], from)
		case e.Type == graph.Implements: // an interface leads to what implements it
			callers[from] = append(callers[from], to)
		}
	}
	all.addServices(callers)
	return all
}

func bindsField(g *graph.Graph, use graph.Edge) bool {
	return g.Kind(use.From) == graph.KindStatement && g.Node(use.To).Subkind == "field"
}

func (all layers) addServices(callers map[graph.Ref][]graph.Ref) {
	var queue []graph.Ref
	for file, layer := range all {
		if layer == Mapper {
			queue = append(queue, file)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if all.add(caller, Service) {
				queue = append(queue, caller)
			}
		}
	}
}

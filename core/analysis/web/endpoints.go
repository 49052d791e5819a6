package web

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const anyMethod = "ANY"

// An endpoint is one node, with every declaration that spells it.
type endpoint struct {
	id, method, app string
	// path is an operation's name if named is set. No URL leads to such an endpoint.
	path         string
	named        bool
	hosts        []*application
	declarations []declaration
	// pattern is path in segments.
	pattern []string
	rules   []*rule
}

type declaration struct {
	*fact.Endpoint
	file string
}

// addEndpoints writes the endpoint nodes and their handled-by edges.
func addEndpoints(out *output, shards []*fact.Shard, apps *applications) []*endpoint {
	var endpoints []*endpoint
	byClaim, counts := map[claim]*endpoint{}, claims{}
	for _, s := range shards {
		if len(s.Endpoints) == 0 {
			continue
		}
		home, hosts := apps.home(s.App), apps.byName[s.App].hosts()
		for i := range s.Endpoints {
			declared := &s.Endpoints[i]
			method, path := cmp.Or(declared.Method, anyMethod), cmp.Or(declared.Operation, cleanPath(declared.Path))
			key := claim{"endpoint:" + method + " " + path, home}
			e := byClaim[key]
			if e == nil {
				e = &endpoint{id: key.id, method: method, path: path, app: home, hosts: hosts}
				if e.named = declared.Operation != ""; !e.named {
					e.pattern = segments(path)
				}
				byClaim[key] = e
				counts[key.id]++
				endpoints = append(endpoints, e)
			}
			e.rules = append(e.rules, newRule(declared, e.pattern))
			if !slices.ContainsFunc(e.declarations, func(d declaration) bool { return d.Handler == declared.Handler }) {
				e.declarations = append(e.declarations, declaration{declared, s.File})
			}
		}
	}
	for _, e := range endpoints {
		e.id = counts.qualified(claim{e.id, e.app})
		e.write(out)
	}
	return endpoints
}

func (e *endpoint) write(out *output) {
	first := e.declarations[0]
	out.node(graph.Node{
		ID: e.id, Kind: graph.KindEndpoint, Name: e.method + " " + e.path, Subkind: e.method,
		File: first.file, Span: fact.Span{Line: first.Line}, App: e.app,
	})
	for _, d := range e.declarations {
		// Handlers that share a route are told apart by something we do not model, such as a header.
		grade := min(graph.GradeOf(d.Grade), oneOf(len(e.declarations)))
		link := graph.Link{From: e.id, To: d.Handler, Type: graph.HandledBy, Grade: grade, File: d.file, Line: d.Line, Rule: cmp.Or(d.Rule, "route")}
		out.link(d.file, link)
		for _, before := range d.Before {
			link.To, link.Rule = before, RuleBefore
			out.link(d.file, link)
		}
	}
}

// oneOf is the best grade for an edge to one of so many candidates.
func oneOf(candidates int) graph.Grade {
	if candidates > 1 {
		return graph.SoundSet
	}
	return graph.Exact
}

// RuleBefore is the rule of the edge from an endpoint to code that runs before its handler.
const RuleBefore = "before-handler"

package structure

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

type dependencyKey struct {
	From string `json:"from"`
	To   string `json:"to"`
	Type string `json:"type"`
}

// A dependency counts the edges of one type from a group to another group, to
// a package, or to a name that could not be resolved.
type dependency struct {
	dependencyKey
	Count    int    `json:"count"`
	Examples []site `json:"examples"`
}

type site struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	To   string `json:"to,omitempty"`

	test bool
}

type dependencies map[dependencyKey]*dependency

// add counts a site, and keeps it as an example if it is among the
// first few files. Test code serves only until other code turns up.
func (all dependencies) add(key dependencyKey, at site, examples int) {
	d := all[key]
	if d == nil {
		d = &dependency{dependencyKey: key}
		all[key] = d
	}
	d.Count++
	if !at.test {
		d.Examples = slices.DeleteFunc(d.Examples, func(other site) bool { return other.test })
	}
	if len(d.Examples) < examples &&
		!slices.ContainsFunc(d.Examples, func(other site) bool { return other.File == at.File }) {
		d.Examples = append(d.Examples, at)
	}
}

func (all dependencies) sorted() []*dependency {
	return slices.SortedFunc(maps.Values(all), func(a, b *dependency) int {
		return cmp.Or(
			b.Count-a.Count,
			cmp.Compare(a.From, b.From),
			cmp.Compare(a.To, b.To),
			cmp.Compare(a.Type, b.Type),
		)
	})
}

// dependencies returns what groups need of each other, and of packages outside the project.
func (all *grouping) dependencies() (internal, external dependencies) {
	internal, external = dependencies{}, dependencies{}
	g := all.g
	callbacks := map[[3]int32]bool{}
	for _, e := range g.Edges() {
		// A dispatch runs against the direction in which the code depends, and a copy repeats its original.
		if !dependsBy(e.Type) || g.Original(e.From) != e.From || g.IsShared(e.From) || g.IsShared(e.To) {
			continue
		}
		e = shown(g, e)
		if e.Type == graph.ReferencesCall && repeatsCall(g, e) {
			continue
		}
		from, to := all.of(e.From), all.of(e.To)
		if from == nil || from == to {
			continue
		}
		if at := [3]int32{int32(e.From), int32(e.To), e.Line}; e.Type == graph.ReferencesCallback {
			if callbacks[at] {
				continue
			}
			callbacks[at] = true
		}
		at := site{File: g.Path(e.File), Line: int(e.Line), test: g.Flags(e.From).Has(graph.Test)}
		if g.Kind(e.To) == graph.KindPackage {
			external.add(dependencyKey{from.Name, g.ID(e.To), e.Type.String()}, at, 1)
		} else if to != nil {
			at.To = g.ID(e.To)
			internal.add(dependencyKey{from.Name, to.Name, e.Type.String()}, at, 2)
		}
	}
	return internal, external
}

// repeatsCall reports whether a graded edge already counts what a reference records. Lines are
// not compared: a chained call and the name that it calls may stand on different ones.
func repeatsCall(g *graph.Graph, reference graph.Edge) bool {
	return slices.ContainsFunc(g.StoredOut(reference.From), func(e graph.Edge) bool {
		return e.Type == graph.Calls && g.Original(e.To) == reference.To
	})
}

func dependsBy(t graph.EdgeType) bool {
	switch t {
	case graph.Imports, graph.Exports, graph.Extends, graph.Implements, graph.Calls, graph.Renders, graph.Passes,
		graph.Requests, graph.Executes, graph.ReferencesCall, graph.ReferencesCallback:
		return true
	default:
		return false
	}
}

func (all *grouping) unresolved() dependencies {
	types := map[fact.GapKind]graph.EdgeType{
		fact.GapImport:  graph.Imports,
		fact.GapCall:    graph.Calls,
		fact.GapRequest: graph.Requests,
	}
	found := dependencies{}
	for from, gap := range all.g.Gaps() {
		if t, ok := types[gap.Kind]; ok && gap.File != "" && (from == graph.None || all.g.Original(from) == from) {
			found.add(
				dependencyKey{folder(gap.File, all.depth), gap.Name, t.String()},
				site{File: gap.File, Line: gap.Line},
				1,
			)
		}
	}
	return found
}

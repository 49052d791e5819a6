package structure

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/layer"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// A sliceRow is one place of a feature.
type sliceRow struct {
	// Layer is "table", "screen", "type", or the layer of the file.
	Layer string `json:"layer"`
	tools.Row
	// By says what fits the query, if the name does not: "comment", "route" or "graph".
	By string `json:"by,omitempty"`
}

const (
	tableLayer = "table"
	typeLayer  = "type"
	// rowsPerLayer keeps the slice of a common word short. The matches hold the rest.
	rowsPerLayer = 5
)

var sliceLayers = []string{
	tableLayer, string(layer.Entity), string(layer.Mapper), string(layer.Service), string(layer.Controller),
	string(layer.Job), typeLayer, string(layer.Client), string(layer.Screen),
}

// A candidate is a table, a screen, or the main declaration of a file.
type candidate struct {
	node graph.Ref
	by   string
	// extra counts the words beside the query's, and more for weaker evidence.
	extra int
}

type slicer struct {
	g     *graph.Graph
	words mention.Query
	found map[graph.Ref]candidate
}

// sliceOf returns the places of the feature that a query names, from the table up.
func sliceOf(snapshot *project.Snapshot, text string) []sliceRow {
	const fewTypes = 3
	s := &slicer{g: snapshot.Graph, words: mention.NewQuery(text), found: map[graph.Ref]candidate{}}
	s.byNames()
	if s.named() < fewTypes {
		s.byDocs(snapshot)
	}
	byLayer := map[string][]candidate{}
	isWeak := func(c candidate) bool { return c.extra >= inMember }
	all := slices.Collect(maps.Values(s.found))
	if strong := slices.DeleteFunc(slices.Clone(all), isWeak); len(strong) > 0 {
		all = strong
	}
	for _, c := range all {
		byLayer[s.layerOf(c.node)] = append(byLayer[s.layerOf(c.node)], c)
	}
	s.rank(byLayer[tableLayer], nil)
	near := s.nearest(byLayer[tableLayer])
	s.fillFromGraph(byLayer, near)
	var rows []sliceRow
	for _, name := range sliceLayers {
		s.rank(byLayer[name], near)
		for _, c := range byLayer[name][:min(len(byLayer[name]), rowsPerLayer)] {
			row := tools.RowOf(s.g, c.node)
			row.Comment = tools.Clip(s.g.Node(c.node).Comment)
			rows = append(rows, sliceRow{name, row, c.by})
		}
	}
	return rows
}

// named counts the places that fit by their own name.
func (s *slicer) named() (count int) {
	for _, c := range s.found {
		if c.by == "" {
			count++
		}
	}
	return count
}

// The weight of weaker evidence, in words.
const (
	inComment = 2
	inRoute   = 3
	inMember  = 12
)

func (s *slicer) try(n graph.Ref, text, by string, weight int) {
	extra, fits := s.words.Fit(text)
	if !fits || s.g.Flags(n).Has(graph.Test) {
		return
	}
	const longComment = 8
	next := candidate{s.standIn(n), by, min(extra, longComment) + weight}
	if known, has := s.found[next.node]; next.node != graph.None && (!has || next.extra < known.extra) {
		s.found[next.node] = next
	}
}

func (s *slicer) byNames() {
	g := s.g
	for _, n := range tools.Originals(g, graph.KindTable, graph.KindScreen) {
		s.try(n, g.Name(n), "", 0)
		s.try(n, g.Node(n).Comment, "comment", inComment)
	}
	for n := range g.OfKind(graph.KindColumn) {
		s.try(n, g.Node(n).Comment, "comment", inMember)
	}
	for _, n := range tools.Originals(g, graph.KindEndpoint) {
		_, route, _ := strings.Cut(g.Name(n), " ")
		s.try(codeOf(g, n), route, "route", inRoute)
	}
	for file := range g.OfKind(graph.KindFile) {
		s.try(file, stemOf(g.Path(file)), "", 0)
		for _, e := range g.StoredOut(file) {
			if e.Type == graph.Contains && g.Kind(e.To) == graph.KindSymbol && isType(g, e.To) {
				s.try(e.To, g.Name(e.To), "", 0)
			}
		}
	}
}

// stemOf returns what a file is called, which for an index file is its folder's name.
func stemOf(file string) string {
	if tools.IsKnownByFolder(file) {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func (s *slicer) byDocs(snapshot *project.Snapshot) {
	for _, doc := range docsOf(snapshot) {
		weight := inMember
		if isType(s.g, doc.node) {
			weight = inComment
		}
		s.try(doc.node, doc.text, "comment", weight)
	}
}

// standIn returns the table of a column, and the first type in the file of any code, or else that file.
func (s *slicer) standIn(n graph.Ref) graph.Ref {
	g := s.g
	switch g.Kind(n) {
	case graph.KindTable, graph.KindScreen:
		return n
	case graph.KindColumn:
		return g.Parent(n)
	default:
	}
	main := g.FileOf(n)
	if main == graph.None || layer.Of(g, n) == layer.Schema {
		return graph.None
	}
	for _, e := range g.StoredOut(main) {
		if e.Type == graph.Contains && isType(g, e.To) && mention.SameName(g.Name(e.To), stemOf(g.Path(n))) {
			return e.To
		}
	}
	return main
}

func (s *slicer) layerOf(n graph.Ref) string {
	switch kind := s.g.Kind(n); {
	case kind == graph.KindTable, kind == graph.KindScreen:
		return kind.String()
	case layer.Of(s.g, n) == layer.Other:
		return typeLayer
	}
	return string(layer.Of(s.g, n))
}

// nearest returns how many steps above the best table each place is.
func (s *slicer) nearest(tables []candidate) map[graph.Ref]int {
	if len(tables) == 0 {
		return nil
	}
	depths := map[graph.Ref]int{}
	note := func(n graph.Ref, depth int) {
		if place := s.standIn(n); place != graph.None && (depths[place] == 0 || depth < depths[place]) {
			depths[place] = depth
		}
	}
	for _, hit := range walk.Up(s.g, []graph.Ref{tables[0].node}, graph.SoundSet, walk.AnyAccess).Hits() {
		if s.g.Kind(hit.Node) != graph.KindEndpoint {
			note(hit.Node, hit.Depth+1)
		}
		for _, e := range s.g.StoredOut(hit.Node) {
			if e.Type == graph.Uses && hit.Access&walk.Write != 0 && s.g.Kind(hit.Node) == graph.KindStatement {
				note(e.To, hit.Depth+1) // the class whose fields it stores
			}
		}
	}
	for e := range s.g.StoredIn(tables[0].node) {
		if e.Type == graph.Maps {
			note(e.From, 1)
		}
	}
	return depths
}

// fillFromGraph gives a layer that nothing is named for what lies nearest above the table.
func (s *slicer) fillFromGraph(byLayer map[string][]candidate, near map[graph.Ref]int) {
	const most = 2
	above := map[string][]candidate{}
	for n, depth := range near {
		if name := s.layerOf(n); byLayer[name] == nil && name != typeLayer && name != string(layer.Job) {
			above[name] = append(above[name], candidate{n, "graph", depth})
		}
	}
	for name, candidates := range above {
		s.rank(candidates, nil)
		byLayer[name] = candidates[:min(len(candidates), most)]
	}
}

// rank counts not being above the best table as one more word.
func (s *slicer) rank(candidates []candidate, near map[graph.Ref]int) {
	cost := func(c candidate) int { return c.extra + tools.Last(near != nil && near[c.node] == 0) }
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cost(a)-cost(b), len(s.g.Name(a.node))-len(s.g.Name(b.node)), cmp.Compare(a.node, b.node))
	})
}

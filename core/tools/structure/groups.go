package structure

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
)

const maxDepth = 32

var depthParam = tools.Param{
	Name: "depth",
	Type: tools.Integer,
	Min:  1,
	Max:  maxDepth,
	Help: "path segments in a group; chosen if absent",
}

var groupsAreFolders = tools.Limit{Kind: "path-groups", Message: "Groups come from paths, not from declared intent."}

// A grouping sorts files into folders of one depth.
type grouping struct {
	g      *graph.Graph
	depth  int
	ofFile map[graph.Ref]*group
	groups []*group
}

type group struct {
	Name         string `json:"name"`
	Files        int    `json:"files"`
	Tests        int    `json:"tests,omitempty"`
	Declarations int    `json:"declarations"`
	Endpoints    int    `json:"endpoints,omitempty"`
	Screens      int    `json:"screens,omitempty"`
}

// groupFiles groups to a depth, or for zero to a useful one.
func groupFiles(g *graph.Graph, depth int) *grouping {
	if depth == 0 {
		depth = usefulDepth(g)
	}
	all := &grouping{g: g, depth: depth, ofFile: map[graph.Ref]*group{}}
	byName := map[string]*group{}
	for file := range g.OfKind(graph.KindFile) {
		name := folder(g.Path(file), depth)
		held := cmp.Or(byName[name], &group{Name: name})
		byName[name], all.ofFile[file] = held, held
		held.Files++
		held.Tests += tools.Last(g.Flags(file).Has(graph.Test))
	}
	countContents(g, all.ofFile)
	all.groups = slices.SortedFunc(maps.Values(byName), func(a, b *group) int {
		return cmp.Or((b.Files-b.Tests)-(a.Files-a.Tests), cmp.Compare(a.Name, b.Name))
	})
	return all
}

func countContents(g *graph.Graph, ofFile map[graph.Ref]*group) {
	for _, n := range tools.Originals(g, graph.KindSymbol, graph.KindEndpoint, graph.KindScreen) {
		if held := ofFile[g.FileOf(n)]; held != nil && !g.Flags(n).Has(graph.Synthetic) {
			held.Declarations += tools.Last(g.Kind(n) == graph.KindSymbol)
			held.Endpoints += tools.Last(g.Kind(n) == graph.KindEndpoint)
			held.Screens += tools.Last(g.Kind(n) == graph.KindScreen)
		}
	}
}

// of returns the group of a node's file, or nil.
func (all *grouping) of(n graph.Ref) *group { return all.ofFile[all.g.FileOf(n)] }

// folder returns the first segments of a file's folder. The "../" of an extra root count for none.
func folder(file string, depth int) string {
	dir, end := path.Dir(file), 0
	for segment := range strings.SplitSeq(dir, "/") {
		end += len(segment) + 1
		if depth -= tools.Last(segment != ".."); depth == 0 {
			break
		}
	}
	return dir[:end-1]
}

// usefulDepth returns the first depth at which the code falls into several
// groups and none holds over half, or else the one that tells most apart
// without making too many.
func usefulDepth(g *graph.Graph) int {
	const several, tooMany = 5, 48
	var files []string
	for file := range g.OfKind(graph.KindFile) {
		if !g.Flags(file).Has(graph.Test) && len(g.Out(file)) > 0 {
			files = append(files, g.Path(file))
		}
	}
	best, most := 1, 0
	for depth := 1; depth <= maxDepth; depth++ {
		sizes, largest := map[string]int{}, 0
		for _, file := range files {
			name := folder(file, depth)
			sizes[name]++
			largest = max(largest, sizes[name])
		}
		switch {
		case len(sizes) > tooMany && most >= 3:
			return best
		case len(sizes) >= several && largest*2 <= len(files):
			return depth
		case len(sizes) > most:
			best, most = depth, len(sizes)
		}
	}
	return best
}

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

// A part is some files under the deepest folder that holds them all.
type part struct {
	dir   string
	files []graph.Ref
}

func partOf(g *graph.Graph, files []graph.Ref) part {
	dir := path.Dir(g.Path(files[0]))
	for _, file := range files {
		for dir != "." && dir != ".." && !strings.HasPrefix(g.Path(file), dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return part{dir, files}
}

// partsBy puts the largest first.
func partsBy(g *graph.Graph, files []graph.Ref, key func(graph.Ref) string) (parts []part) {
	byKey := map[string][]graph.Ref{}
	for _, file := range files {
		byKey[key(file)] = append(byKey[key(file)], file)
	}
	for _, name := range slices.Sorted(maps.Keys(byKey)) {
		parts = append(parts, partOf(g, byKey[name]))
	}
	slices.SortStableFunc(parts, func(a, b part) int { return len(b.files) - len(a.files) })
	return parts
}

func byModule(g *graph.Graph, files []graph.Ref) []part {
	return partsBy(g, files, func(file graph.Ref) string { return g.Node(file).App })
}

func (p part) byFolder(g *graph.Graph) []part {
	return partsBy(g, p.files, func(file graph.Ref) string {
		return folder(strings.TrimPrefix(g.Path(file), p.dir+"/"), 1)
	})
}

// codeFiles leaves out tests, and files that declare nothing.
func codeFiles(g *graph.Graph) []graph.Ref {
	return slices.DeleteFunc(tools.Originals(g, graph.KindFile), func(n graph.Ref) bool {
		file, _ := g.File(g.Path(n))
		return g.Flags(n).Has(graph.Test) || len(g.StoredOut(n)) == 0 || file.Lane == ""
	})
}

// modulesOf starts from the modules that the lanes found, and opens any that holds too much of the code to be a place.
func modulesOf(g *graph.Graph) []*group {
	const enough, largestShare, small = 12, 3, 30
	files := codeFiles(g)
	parts := byModule(g, files)
	for i := 0; i < len(parts); i++ {
		size := len(parts[i].files)
		if len(parts) >= enough && size*2 <= len(files) || size <= small || size*largestShare <= len(files) {
			continue
		}
		if inner := parts[i].byFolder(g); len(inner) > 1 {
			parts = slices.Replace(parts, i, i+1, inner...)
			i--
		}
	}
	byDir, ofFile := map[string]*group{}, map[graph.Ref]*group{}
	for _, p := range parts {
		held := cmp.Or(byDir[p.dir], &group{Name: p.dir})
		byDir[p.dir], held.Files = held, held.Files+len(p.files)
		for _, file := range p.files {
			ofFile[file] = held
		}
	}
	countContents(g, ofFile)
	return slices.SortedFunc(maps.Values(byDir), func(a, b *group) int {
		return cmp.Or(b.Files-a.Files, cmp.Compare(a.Name, b.Name))
	})
}

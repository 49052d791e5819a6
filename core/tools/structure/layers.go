package structure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/layer"
)

// A layerRow says where one layer of the project lives, and what it is written with.
type layerRow struct {
	Layer   layer.Layer `json:"layer"`
	Files   int         `json:"files"`
	Folders []string    `json:"folders"`
	// Libraries are those that its files import more than other files do.
	Libraries []string `json:"libraries,omitempty"`
}

func layerRows(g *graph.Graph) (rows []layerRow) {
	const mostFolders = 2
	code, byLayer := codeFiles(g), map[layer.Layer][]graph.Ref{}
	for _, file := range tools.Originals(g, graph.KindFile) {
		if of := layer.Of(g, file); of != layer.Other {
			byLayer[of] = append(byLayer[of], file)
		}
	}
	everywhere := importCounts(g, code)
	for _, name := range layer.All {
		files := byLayer[name]
		if files == nil {
			continue
		}
		row := layerRow{Layer: name, Files: len(files)}
		for _, p := range homes(g, files) {
			if len(row.Folders) < mostFolders && !slices.Contains(row.Folders, p) {
				row.Folders = append(row.Folders, p)
			}
		}
		if name != layer.Test && name != layer.Service {
			row.Libraries = telling(importCounts(g, files), len(files), everywhere, len(code))
		}
		rows = append(rows, row)
	}
	return rows
}

// homes returns a folder for each module's files, the fullest first. A few strays do not make it shallower.
func homes(g *graph.Graph, files []graph.Ref) (folders []string) {
	for _, p := range byModule(g, files) {
		for inner := p.byFolder(g); len(inner) > 1 && 4*len(inner[0].files) >= 3*len(p.files); inner = p.byFolder(g) {
			p = inner[0]
		}
		if len(p.files) == 1 {
			p.dir = g.Path(p.files[0])
		}
		folders = append(folders, p.dir)
	}
	return folders
}

// importCounts counts the files that import each library.
func importCounts(g *graph.Graph, files []graph.Ref) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		var own []string
		for _, e := range g.StoredOut(file) {
			if g.Kind(e.To) == graph.KindPackage && !slices.Contains(own, libraryOf(g.Name(e.To))) {
				own = append(own, libraryOf(g.Name(e.To)))
				counts[own[len(own)-1]]++
			}
		}
	}
	return counts
}

// libraryOf cuts a package's name to its maker's and the library's own.
func libraryOf(name string) string {
	const dottedParts = 3
	if parts := strings.Split(name, "."); len(parts) > dottedParts && !strings.Contains(name, "/") {
		return strings.Join(parts[:dottedParts], ".")
	}
	return name
}

// telling picks the libraries that are common in a layer and mostly used there.
// That leaves out what every file imports.
func telling(inLayer map[string]int, layerFiles int, everywhere map[string]int, allFiles int) []string {
	const most = 3
	weight := func(name string) int { return inLayer[name] * inLayer[name] * allFiles / max(everywhere[name], 1) }
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(inLayer)), func(name string) bool {
		isRare, isGeneral := inLayer[name]*10 < layerFiles, inLayer[name]*2 < everywhere[name]
		return isRare || isGeneral
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	return names[:min(len(names), most)]
}

// languagesOf counts the files in each language.
func languagesOf(g *graph.Graph) map[string]int {
	counts := map[string]int{}
	for file := range g.OfKind(graph.KindFile) {
		if language := g.Node(file).Subkind; language != "" && len(g.StoredOut(file)) > 0 {
			counts[language]++
		}
	}
	return counts
}

// mainTables puts first those that the most statements touch.
func mainTables(g *graph.Graph) []graph.Ref {
	tables, users := tools.Originals(g, graph.KindTable), map[graph.Ref]int{}
	for _, table := range tables {
		for e := range g.StoredIn(table) {
			if e.Type.Graded() {
				users[table] += len(g.Users(e.From)) * (1 + tools.Last(isRun(g, e.From)))
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b graph.Ref) int { return users[b] - users[a] })
	return tables
}

// isRun tells a statement that some code runs from one that a generator made in case.
func isRun(g *graph.Graph, statement graph.Ref) bool {
	for e := range g.StoredIn(statement) {
		for caller := range g.StoredIn(e.From) {
			if e.Type.Graded() && caller.Type.Graded() {
				return true
			}
		}
	}
	return false
}

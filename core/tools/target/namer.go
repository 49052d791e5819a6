package target

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Namer gives nodes and files the shortest usual names that Resolve takes for them.
// It is not safe for concurrent use.
type Namer struct {
	snapshot *project.Snapshot
	names    map[string]string
}

// NewNamer returns the Namer of a snapshot.
func NewNamer(snapshot *project.Snapshot) *Namer { return &Namer{snapshot, map[string]string{}} }

// Name returns label if that means the node with this id and no other, and otherwise more of the id.
func (m *Namer) Name(id, label string) string {
	g := m.snapshot.Graph
	n, isNode := g.Find(id)
	if !isNode {
		return label
	}
	if m.names[id] == "" {
		m.names[id] = m.shortest(g.Original(n), label)
	}
	return m.names[id]
}

func (m *Namer) shortest(n graph.Ref, label string) string {
	g := m.snapshot.Graph
	id := g.ID(n)
	if g.Kind(n) == graph.KindFile {
		return m.Path(g.Path(n))
	}
	name, app := fact.CutQualifier(tools.Bare(id))
	overload, suffix := tools.RowOf(g, n).OverloadLabel(), ""
	if app != "" && !strings.HasSuffix(label, fact.QualifierMark+app) {
		suffix = fact.QualifierMark + app
	}
	forms := []string{label, label + suffix, overload + suffix, g.Kind(n).String() + ":" + label + suffix}
	name, params := cutParams(name)
	for parts := partsOf(label) + 1; parts <= partsOf(name); parts++ {
		// A part that starts inside a file's name would be its extension alone.
		tail := lastParts(name, parts)
		if !strings.Contains(name, "/") || !strings.HasSuffix(name, "."+tail) || !strings.Contains(tail, "#") {
			forms = append(forms, tail+suffix, tail+params+suffix)
		}
	}
	for _, form := range slices.Compact(forms) {
		if m.means(form, n) {
			return form
		}
	}
	return id
}

// means also takes a mapper's method for its statement, as a target does.
func (m *Namer) means(text string, n graph.Ref) bool {
	g, f := m.snapshot.Graph, newFinder(m.snapshot, text, nil)
	f.among = namesakes(g, f.name)
	fits := f.find()
	if len(fits) != 1 {
		return false
	}
	runsIt := func(e graph.Edge) bool { return e.Type == graph.Executes && e.To == n }
	return fits[0] == n || g.Name(fits[0]) == g.Name(n) && slices.ContainsFunc(g.StoredOut(fits[0]), runsIt)
}

// Path returns the shortest end of a file's path that no other file has.
func (m *Namer) Path(path string) string {
	if m.names[path] == "" {
		m.names[path] = m.shortPath(path)
	}
	return m.names[path]
}

func (m *Namer) shortPath(path string) string {
	g := m.snapshot.Graph
	if _, isNode := g.Find(graph.FileID(path)); !isNode {
		return path
	}
	others := slices.DeleteFunc(namesakes(g, path), func(n graph.Ref) bool {
		return g.Kind(n) != graph.KindFile || g.Path(n) == path
	})
	for start := strings.LastIndexByte(path, '/'); start > 0; start = strings.LastIndexByte(path[:start], '/') {
		tail := path[start:]
		// A page's "index" file is known by its folder.
		isTelling := !strings.HasPrefix(tail, "/index.") && !strings.HasPrefix(tail, "/../")
		endsAlike := func(n graph.Ref) bool { return strings.HasSuffix("/"+g.Path(n), tail) }
		if isTelling && !slices.ContainsFunc(others, endsAlike) {
			return tail[1:]
		}
	}
	return path
}

type endingsKey struct{}

var endingSeed = maphash.MakeSeed()

func endingOf(name string) uint32 {
	name, _ = cutParams(name)
	return uint32(maphash.String(endingSeed, name[strings.LastIndexAny(name, separators)+1:]))
}

// namesakes returns the nodes whose names may end as this one does,
// so that naming a row does not take a look at every node.
func namesakes(g *graph.Graph, name string) []graph.Ref {
	endings := graph.Derived(g, endingsKey{}, func() []uint32 {
		all := make([]uint32, g.Len())
		for n := range graph.Ref(g.Len()) {
			if g.Kind(n) == graph.KindSymbol {
				all[n] = endingOf(g.Name(n))
			} else {
				all[n] = endingOf(localName(g.ID(n)))
			}
		}
		return all
	})
	nodes, wanted := []graph.Ref{}, endingOf(name)
	for n, ending := range endings {
		if ending == wanted && !g.IsShared(graph.Ref(n)) {
			nodes = append(nodes, graph.Ref(n))
		}
	}
	return nodes
}

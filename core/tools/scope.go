package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Scope says in brief what was read and what the graph holds.
type Scope struct {
	Roots []string `json:"roots"`
	// Lanes counts the files of each lane.
	Lanes        map[string]int `json:"lanes"`
	SkippedLanes []string       `json:"skippedLanes,omitempty"`
	// LeftOut counts files and folders by reason, and Unread files by language.
	LeftOut map[string]int `json:"leftOut,omitempty"`
	Unread  map[string]int `json:"unread,omitempty"`
	// UnreadLibraries are in use, and no lane reads them.
	UnreadLibraries []string `json:"unreadLibraries,omitempty"`
	// Counts counts nodes by kind, without copies.
	Counts map[string]int `json:"counts"`
}

// Kinds are the kinds of node that answers list, from the top layer down.
var Kinds = []graph.Kind{
	graph.KindScreen, graph.KindEndpoint, graph.KindEntry, graph.KindFile, graph.KindSymbol,
	graph.KindStatement, graph.KindTable, graph.KindColumn,
}

// Originals returns the nodes of these kinds, without copies.
func Originals(g *graph.Graph, kinds ...graph.Kind) []graph.Ref {
	var nodes []graph.Ref
	for _, kind := range kinds {
		for n := range g.OfKind(kind) {
			if g.Original(n) == n {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// ScopeOf sums a snapshot up.
func ScopeOf(snapshot *project.Snapshot) *Scope {
	read := snapshot.Scope
	scope := &Scope{
		Roots: read.Roots, SkippedLanes: read.SkippedLanes, UnreadLibraries: UnreadLibraries(snapshot.Graph),
		Lanes: map[string]int{}, LeftOut: map[string]int{}, Unread: map[string]int{}, Counts: map[string]int{},
	}
	for _, lane := range read.Lanes {
		if lane.Files > 0 {
			scope.Lanes[lane.Name] = lane.Files
		}
	}
	for _, left := range read.LeftOut {
		scope.LeftOut[left.Reason] += left.Count
	}
	for _, unread := range read.Unread {
		scope.Unread[unread.Language] += unread.Files
	}
	for _, kind := range Kinds {
		scope.Counts[kind.String()] = len(Originals(snapshot.Graph, kind))
	}
	return scope
}

// UnreadLibraries names the technologies that lanes recognised and did not read.
func UnreadLibraries(g *graph.Graph) []string {
	var names []string
	for _, gap := range g.Gaps() {
		if gap.Kind == fact.GapTechnology && gap.Name != "" {
			names = append(names, gap.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Print writes the scope as a section, with any more pairs of label and value.
func (s *Scope) Print(out *term.Printer, more ...string) {
	var holds []string
	for _, kind := range Kinds {
		if count := s.Counts[kind.String()]; count > 0 {
			holds = append(holds, Count(count, kind.String()))
		}
	}
	out.Heading("Scope")
	PrintFacts(out, append([]string{
		"roots", strings.Join(s.Roots, ", "), "holds", strings.Join(holds, ", "), "files by lane", Tally(s.Lanes),
		"skipped lanes", strings.Join(s.SkippedLanes, ", "), "left out", Tally(s.LeftOut), "no lane reads", Tally(s.Unread),
		"unread libraries", strings.Join(s.UnreadLibraries, ", "),
	}, more...)...)
}

// PrintFacts prints pairs of label and value, but for those with no value.
func PrintFacts(out *term.Printer, pairs ...string) {
	var table [][]term.Cell
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			table = append(table, []term.Cell{term.Dim.Of(pair[0]), term.Plain.Of(pair[1])})
		}
	}
	out.Table(table)
}

// Tally spells counts as "a 2, b 1", the largest first.
func Tally(counts map[string]int) string {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, counts[name])
	}
	return strings.Join(names, ", ")
}

// Diagnostics returns the page of the problems that analysis had with files.
func Diagnostics(snapshot *project.Snapshot) *Page[graph.Diagnostic] {
	return ListOf(snapshot.Report.Diagnostics, func(d graph.Diagnostic) graph.Diagnostic {
		d.Message = Clip(d.Message)
		return d
	}).Minor()
}

// PrintDiagnostics prints the result of Diagnostics, unless it is empty.
func PrintDiagnostics(out *term.Printer, page *Page[graph.Diagnostic]) {
	if page != nil && page.Total > 0 {
		page.Print(out, "Diagnostics", func(d graph.Diagnostic) []term.Cell {
			return []term.Cell{term.Place(d.File, d.Line), term.Plain.Of(d.Message)}
		})
	}
}

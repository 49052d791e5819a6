package impact

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A relevance tells which gaps bear on a walk. It holds what the walk reached, in the terms that gaps are stated in.
type relevance struct {
	*walk.Reach
	names, files, apps     map[string]bool
	tables                 map[graph.Ref]bool
	endpoints              []string
	statements, undeclared bool
}

func relevanceTo(reach *walk.Reach) *relevance {
	g := reach.Graph
	s := &relevance{Reach: reach, names: map[string]bool{}, files: map[string]bool{}, apps: map[string]bool{}, tables: map[graph.Ref]bool{}}
	for _, hit := range reach.Hits() {
		node := g.Node(hit.Node)
		s.files[node.File], s.apps[node.App] = true, true
		s.undeclared = s.undeclared || node.Flags.Has(graph.Undeclared)
		switch node.Kind {
		case graph.KindSymbol:
			s.names[node.Name] = s.names[node.Name] || !node.Flags.Has(graph.Test)
		case graph.KindTable:
			s.tables[hit.Node] = true
		case graph.KindColumn:
			s.tables[g.Parent(hit.Node)] = true
		case graph.KindStatement:
			s.statements = true
		case graph.KindEndpoint:
			s.endpoints = append(s.endpoints, node.Name)
		default:
		}
	}
	return s
}

func (s *relevance) gaps() []graph.Gap {
	var gaps []graph.Gap
	if s.Upward() {
		// An edge that is missing has no end to look it up by.
		for from, gap := range s.Graph.Gaps() {
			if from != graph.None && s.couldArrive(from, gap) && !bypassed(s.Graph, from) && !unsent(s.Graph, from, gap) {
				gaps = append(gaps, gap)
			}
		}
	} else {
		for _, n := range s.Visited() {
			gaps = append(gaps, s.Graph.GapsFrom(n)...)
		}
	}
	return append(gaps, slices.DeleteFunc(s.Graph.GapsFrom(graph.None), func(gap graph.Gap) bool { return !s.surrounds(gap) })...)
}

// bypassed reports shared code or SQL whose callers all go through copies. What
// the original cannot know, its copies do, or else they have the gap themselves.
func bypassed(g *graph.Graph, original graph.Ref) bool {
	above := []graph.Ref{original}
	for i := 0; i < len(above); i++ {
		if n := above[i]; len(g.Copies(n)) == 0 && (i == 0 || !onlyExecutes(g, n)) {
			return false
		}
		for e := range g.In(above[i]) {
			if e.Walked() && !slices.Contains(above, e.From) {
				above = append(above, e.From)
			}
		}
	}
	return true
}

// couldArrive reports whether the edge that a gap stands for could end at
// something reached, and so add the gap's node to an upward walk.
func (s *relevance) couldArrive(from graph.Ref, gap graph.Gap) bool {
	if s.Graph.Flags(from).Has(graph.Test) {
		return false
	}
	switch gap.Kind {
	case fact.GapCall, fact.GapReflection:
		return (s.names[calledName(gap)] || s.guessesArrive(from, gap)) && !s.Admits(from)
	case fact.GapSchema:
		return (s.undeclared || !s.Admits(from)) && s.couldTouch([]graph.Ref{from}, false)
	case fact.GapHole, fact.GapSQL, fact.GapStatement:
		return len(s.tables) > 0 && s.couldTouch(s.statementsAt(from, gap.Line), true)
	case fact.GapCap:
		if s.Graph.Kind(from) == graph.KindStatement { // the part that was dropped may name any table
			return len(s.tables) > 0
		}
		return s.couldBeReachedFrom(s.Graph.Node(from).App)
	case fact.GapRequest:
		return slices.ContainsFunc(s.endpoints, func(endpoint string) bool { return couldRequest(gap.Name, endpoint) })
	case fact.GapImport:
		return false
	}
	return s.Admits(from)
}

// guessesArrive reports whether a lane's guess at the target of a call is among what was reached.
func (s *relevance) guessesArrive(from graph.Ref, gap graph.Gap) bool {
	return slices.ContainsFunc(s.Graph.StoredOut(from), func(e graph.Edge) bool {
		return e.Grade == graph.Heuristic && int(e.Line) == gap.Line && s.Admits(e.To)
	})
}

// couldBeReachedFrom reports whether unknown code of an application could lead to what an upward walk reached.
func (s *relevance) couldBeReachedFrom(app string) bool {
	return app == "" || s.apps[app] || len(s.tables) > 0 || len(s.endpoints) > 0
}

// statementsAt returns n and the statements that it executes on one line.
func (s *relevance) statementsAt(n graph.Ref, line int) []graph.Ref {
	statements := []graph.Ref{n}
	for _, e := range s.Graph.Out(n) {
		if e.Type == graph.Executes && int(e.Line) == line {
			statements = append(statements, e.To)
		}
	}
	return statements
}

// couldTouch reports whether statements name a table that was reached, or else,
// when their text is in doubt, name none that is known.
func (s *relevance) couldTouch(statements []graph.Ref, doubtful bool) bool {
	for _, statement := range statements {
		for _, e := range s.Graph.Out(statement) {
			if s.tables[e.To] {
				return true
			}
			doubtful = doubtful && s.Graph.Kind(e.To) != graph.KindTable
		}
	}
	return doubtful
}

// couldRequest reports whether a request that matched nothing might be meant for
// an endpoint, but for an unknown part or prefix.
func couldRequest(request, endpoint string) bool {
	method, url := target.SplitRoute(request)
	served, path := target.SplitRoute(endpoint)
	if method != "" && served != "ANY" && method != served {
		return false
	}
	if !strings.HasPrefix(path, "/") { // an operation, which is asked for by name
		known, open := fact.KnownPrefix(url)
		return method == served && strings.HasPrefix(path, known) && open || strings.HasSuffix(url, "."+path)
	}
	asked, declared := target.Segments(url), target.Segments(path)
	if len(asked) > 0 && asked[0] == "{}" {
		asked = asked[1:] // an unknown base stands for any number of segments
	}
	shared, alike := min(len(asked), len(declared)), 0
	for i := 1; i <= shared; i++ {
		switch a, d := asked[len(asked)-i], declared[len(declared)-i]; {
		case a == d && d != "{}":
			alike++
		case d != "{}" && !strings.Contains(a, "{"):
			return false
		}
	}
	return alike > 0 || !slices.ContainsFunc(asked, func(segment string) bool { return segment != "{}" })
}

// surrounds reports whether the gap of a whole file, application or project bears on the walk.
func (s *relevance) surrounds(gap graph.Gap) bool {
	switch {
	case gap.Kind == fact.GapSchema:
		return s.statements || len(s.tables) > 0
	case gap.Kind == fact.GapCap && s.Upward():
		return s.couldBeReachedFrom(gap.App)
	case gap.Kind == fact.GapImport:
		return !s.Upward() && s.files[gap.File]
	case gap.Kind == fact.GapTechnology && s.Upward() && len(s.tables) > 0:
		return true // any application may share the database
	case gap.File != "" && (gap.Kind != fact.GapTechnology || gap.App == ""):
		return s.files[gap.File] || gap.Kind == fact.GapTechnology
	}
	return gap.App == "" || s.apps[gap.App]
}

// deletes points from a column's impact to the deletes that only its table's lists.
func (s *relevance) deletes() []tools.Limit {
	g, hits := s.Graph, s.Hits()
	if !s.Upward() || len(s.tables) != 1 || len(hits) == 0 || g.Kind(hits[0].Node) != graph.KindColumn {
		return nil
	}
	table, unlisted := g.Parent(hits[0].Node), map[graph.Ref]bool{}
	if table == graph.None {
		return nil
	}
	for e := range g.In(table) {
		if e.Type == graph.Deletes && e.Grade >= s.Floor && !s.Admits(e.From) {
			unlisted[g.Original(e.From)] = true
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	return []tools.Limit{{
		Kind: "row-deletes", Count: len(unlisted),
		Message: "Not listed: " + tools.Count(len(unlisted), "statement") + " deleting whole rows without naming this column.",
		Remedy:  "`impact` " + g.ID(table) + " `access=delete` lists them",
	}}
}

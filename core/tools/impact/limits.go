package impact

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Limits returns what these walks of one snapshot could not see, and nothing
// that could not have changed their rows.
func Limits(snapshot *project.Snapshot, reaches ...*walk.Reach) []tools.Limit {
	var tally gapTally
	var limits []tools.Limit
	broken := map[string]bool{}
	for _, reach := range reaches {
		s := survey(reach)
		for _, gap := range s.gaps() {
			tally.add(gap)
		}
		// Going up, any broken file may hide a caller; going down, only one that was reached matters.
		addBrokenFiles(broken, s.Graph, func(file graph.File) bool { return s.files[file.Path] || s.Upward() && file.Lane != "" })
		limits = append(limits, s.deletes()...)
	}
	if slices.ContainsFunc(reaches, (*walk.Reach).Upward) {
		limits = append(limits, scopeLimits(snapshot.Scope)...)
	}
	return slices.Concat(tally.limits(), fileLimit(snapshot, broken), limits)
}

// scopeLimits names the code that was never read.
func scopeLimits(scope project.Scope) []tools.Limit {
	var limits []tools.Limit
	if len(scope.SkippedLanes) > 0 {
		limits = append(limits, tools.Limit{
			Kind: "skipped-lane", Message: "Skipped lanes: " + strings.Join(scope.SkippedLanes, ", ") + ".",
			Remedy: "analyse again without skipping them",
		})
	}
	if len(scope.Unread) > 0 {
		limit, files := tools.Limit{Kind: "unread-language", Remedy: "search those files by hand, or add a lane for them"}, map[string]int{}
		for _, unread := range scope.Unread {
			files[unread.Language] += unread.Files
			limit.Count += unread.Files
		}
		limit.Message = "Files that no lane reads: " + tools.Tally(files) + "."
		limits = append(limits, limit)
	}
	return limits
}

// A surveyed walk knows what it reached, in the terms that gaps are stated in.
type surveyed struct {
	*walk.Reach
	names, files, apps map[string]bool
	tables             map[graph.Ref]bool
	routes             [][]string
	statements         bool
}

func survey(reach *walk.Reach) *surveyed {
	g := reach.Graph
	s := &surveyed{Reach: reach, names: map[string]bool{}, files: map[string]bool{}, apps: map[string]bool{}, tables: map[graph.Ref]bool{}}
	for _, hit := range reach.Hits() {
		node := g.Node(hit.Node)
		s.files[node.File], s.apps[node.App] = true, true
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
			_, path := target.SplitRoute(node.Name)
			s.routes = append(s.routes, target.Segments(path))
		default:
		}
	}
	return s
}

func (s *surveyed) gaps() []graph.Gap {
	var gaps []graph.Gap
	if s.Upward() {
		// An edge that is missing has no end to look it up by.
		for from, gap := range s.Graph.Gaps() {
			if from != graph.None && s.couldArrive(from, gap) && !bypassed(s.Graph, from) {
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
func (s *surveyed) couldArrive(from graph.Ref, gap graph.Gap) bool {
	if s.Graph.Flags(from).Has(graph.Test) {
		return false
	}
	switch gap.Kind {
	case fact.GapCall, fact.GapReflection:
		return s.names[calledName(gap)] && !s.Admits(from)
	case fact.GapHole, fact.GapSchema:
		return len(s.tables) > 0 && s.couldTouch(s.statementsAt(from, gap.Line), gap.Kind == fact.GapHole)
	case fact.GapSQL, fact.GapStatement:
		return len(s.tables) > 0 && s.couldTouch(s.statementsAt(from, gap.Line), true)
	case fact.GapRequest:
		return slices.ContainsFunc(s.routes, func(route []string) bool { return couldRequest(gap.Name, route) })
	case fact.GapImport:
		return false
	}
	return s.Admits(from)
}

// statementsAt returns n and the statements that it executes on one line.
func (s *surveyed) statementsAt(n graph.Ref, line int) []graph.Ref {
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
func (s *surveyed) couldTouch(statements []graph.Ref, doubtful bool) bool {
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
// a route: whether their fixed segments end alike, or it has none.
func couldRequest(request string, route []string) bool {
	_, url := target.SplitRoute(request)
	fixed := func(segments []string) []string {
		return slices.DeleteFunc(slices.Clone(segments), func(segment string) bool { return strings.Contains(segment, "{") })
	}
	asked, declared := fixed(target.Segments(url)), fixed(route)
	shared := min(len(asked), len(declared))
	return len(asked) == 0 || shared > 0 && slices.Equal(asked[len(asked)-shared:], declared[len(declared)-shared:])
}

// surrounds reports whether the gap of a whole file, application or project bears on the walk.
func (s *surveyed) surrounds(gap graph.Gap) bool {
	switch {
	case gap.Kind == fact.GapSchema:
		return s.statements || len(s.tables) > 0
	case gap.Kind == fact.GapImport:
		return !s.Upward() && s.files[gap.File]
	case gap.Kind == fact.GapTechnology && s.Upward() && len(s.tables) > 0:
		return true // any application may share the database
	case gap.File != "" && (gap.Kind != fact.GapTechnology || gap.App == ""):
		return s.files[gap.File] || gap.Kind == fact.GapTechnology
	}
	return gap.App == "" || s.apps[gap.App]
}

func addBrokenFiles(broken map[string]bool, g *graph.Graph, matters func(graph.File) bool) {
	for file := range g.Files() {
		if (file.Status == fact.Failed || file.Status == fact.Partial) && matters(file) {
			broken[file.Path] = true
		}
	}
}

func fileLimit(snapshot *project.Snapshot, broken map[string]bool) []tools.Limit {
	if len(broken) == 0 {
		return nil
	}
	limit := tools.Limit{
		Kind: "unparsed-file", Count: len(broken), Message: tools.Count(len(broken), "file") + " could not be fully parsed.",
		Remedy: "fix the syntax, or read those places by hand",
	}
	for _, d := range snapshot.Report.Diagnostics {
		if broken[d.File] && len(limit.Examples) < maxExamples {
			delete(broken, d.File)
			limit.Examples = append(limit.Examples, tools.Example(d.File, d.Line, d.Message))
		}
	}
	return []tools.Limit{limit}
}

// deletes points from a column's impact to the deletes that only its table's lists.
func (s *surveyed) deletes() []tools.Limit {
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

// CallLimits returns the calls that could not be resolved and might lead to
// these declarations, or else that leave them.
func CallLimits(g *graph.Graph, declarations []graph.Ref, arriving bool) []tools.Limit {
	var tally gapTally
	names := map[string]bool{}
	for _, n := range declarations {
		names[g.Name(n)] = true
		for _, gap := range g.GapsFrom(n) {
			if !arriving && isCall(gap) {
				tally.add(gap)
			}
		}
	}
	if arriving {
		for _, gap := range g.Gaps() {
			if isCall(gap) && names[calledName(gap)] {
				tally.add(gap)
			}
		}
	}
	return tally.limits()
}

func isCall(gap graph.Gap) bool { return gap.Kind == fact.GapCall || gap.Kind == fact.GapReflection }

func calledName(gap graph.Gap) string { return gap.Name[strings.LastIndexByte(gap.Name, '.')+1:] }

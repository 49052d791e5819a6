package impact

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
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
		s := relevanceTo(reach)
		for _, gap := range s.gaps() {
			tally.add(gap)
		}
		// Going up, any broken file may hide a caller; going down, only one that was reached matters.
		// What a schema file lacks may be a view, a trigger or a key of any table.
		addBrokenFiles(broken, s.Graph, func(file graph.File) bool {
			return s.files[file.Path] || s.Upward() && file.Lane != "" || file.Lane == "" && len(s.tables) > 0
		})
		limits = append(limits, s.deletes()...)
		if bound := reach.WritesCapped(); bound != nil {
			limits = append(limits, tools.Limit{
				Kind: string(fact.GapCap), Message: "The search stopped at " + bound.String() + ", so some columns are listed that may not be written.",
				Remedy: "ask `impact` of a column with `access=write`",
			})
		}
		if lineage := reach.Lineage(); lineage != nil {
			limits = append(limits, ValueLimits(reach.Graph, lineage)...)
		}
	}
	if slices.ContainsFunc(reaches, (*walk.Reach).Upward) {
		limits = append(limits, scopeLimits(snapshot.Scope)...)
	}
	limits = slices.Concat(tally.limits(), fileLimit(snapshot, broken), limits)
	slices.SortStableFunc(limits, func(a, b tools.Limit) int { return urgency(a) - urgency(b) })
	return brief(limits)
}

// urgency puts first what was dropped or never read, since no row hints at it.
func urgency(limit tools.Limit) int {
	first := []string{string(fact.GapCap), leftOut, string(fact.GapTechnology), "unread-language", "skipped-lane", "unparsed-file"}
	if at := slices.Index(first, limit.Kind); at >= 0 {
		return at
	}
	return len(first)
}

const leftOut = "left-out"

// LeftOutLimits names the files and folders that may be the project's source and were not read.
func LeftOutLimits(scope project.Scope) []tools.Limit {
	var limits []tools.Limit
	for _, left := range scope.LeftOut {
		if left.Remedy != "" {
			limits = append(limits, tools.Limit{
				Kind: leftOut, Count: left.Count, Examples: left.Examples, Remedy: left.Remedy,
				Message: tools.Count(left.Count, "path") + " left out: " + left.Reason + ".",
			})
		}
	}
	return limits
}

// setAsideLimit counts in one line the files that lanes took for other people's code, or a tool's.
func setAsideLimit(scope project.Scope) []tools.Limit {
	limit, reasons := tools.Limit{Kind: leftOut}, map[string]int{}
	for _, left := range scope.LeftOut {
		if left.ByLane {
			limit.Count += left.Count
			reasons[left.Reason] += left.Count
			limit.Examples = left.Examples[:1]
		}
	}
	if limit.Count == 0 {
		return nil
	}
	limit.Message = "Not read as the project's own code: " + tools.Tally(reasons) + "."
	return []tools.Limit{limit}
}

// brief keeps one example of each limit where there would be many. Overview has more.
func brief(limits []tools.Limit) []tools.Limit {
	const most = 5
	examples := 0
	for _, limit := range limits {
		examples += len(limit.Examples)
	}
	for i := range limits {
		if examples > most && len(limits[i].Examples) > 1 {
			limits[i].Examples = limits[i].Examples[:1]
		}
	}
	return limits
}

// scopeLimits names the code that was never read.
func scopeLimits(scope project.Scope) []tools.Limit {
	limits := slices.Concat(LeftOutLimits(scope), setAsideLimit(scope))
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

// UnparsedLimits names all the files that could not be fully parsed.
func UnparsedLimits(snapshot *project.Snapshot) []tools.Limit {
	broken := map[string]bool{}
	addBrokenFiles(broken, snapshot.Graph, func(graph.File) bool { return true })
	return fileLimit(snapshot, broken)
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

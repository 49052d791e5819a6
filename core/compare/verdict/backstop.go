package verdict

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// unreadUses returns the places that were not understood and still spell a name that the change takes away.
func unreadUses(
	ctx context.Context, lister Lister, snapshot *project.Snapshot, model *data.Model, report *check.Report,
) []check.Finding {
	if len(report.Removed) == 0 {
		return nil
	}
	s := &search{root: snapshot.Root, coverage: newCoverage(snapshot.Graph, model), layout: model.Layout}
	s.broken = map[place]bool{}
	s.compile(snapshot.Graph, report.Removed)
	for _, f := range report.Breaks {
		s.broken[place{f.File, f.Line}] = true
	}
	findings := s.inStatements(snapshot.Graph, model)
	files, output, err := lister.Files(ctx)
	if err != nil {
		return append(findings, check.Finding{Kind: UnreadUse, Cause: "the source could not be searched", Doubt: err.Error()})
	}
	found := make([][]check.Finding, len(files)+len(output))
	parallel.For(len(found), func(i int) {
		if i < len(files) {
			found[i] = s.inFile(files[i], s.coverage.of)
		} else {
			found[i] = s.inFile(output[i-len(files)], ofOutput)
		}
	})
	return append(findings, slices.Concat(found...)...)
}

type place struct {
	file string
	line int
}

type search struct {
	root     string
	coverage *coverage
	layout   *schema.Layout
	patterns []*mention.Pattern
	spliced  bool
	// broken holds the places that are listed as breaks already.
	broken map[place]bool
}

func (s *search) compile(g *graph.Graph, removed []check.Removal) {
	seen := map[string]bool{}
	for _, r := range removed {
		if key := strings.ToLower(r.String()); !seen[key] {
			seen[key] = true
			name := mention.Name{Table: r.Table, Name: r.Name, Namesakes: r.Namesakes, Spliced: isSpliced(g, r.Table)}
			s.patterns, s.spliced = append(s.patterns, mention.Compile(name)), s.spliced || name.Spliced
		}
	}
}

// isSpliced reports whether some statement on a table has a hole.
func isSpliced(g *graph.Graph, table string) bool {
	isHole := func(gap graph.Gap) bool { return gap.Kind == fact.GapHole }
	for _, n := range nodesOf(g, check.Removal{Name: table}) {
		for e := range g.In(n) {
			if slices.ContainsFunc(g.GapsFrom(e.From), isHole) {
				return true
			}
		}
	}
	return false
}

func (s *search) inFile(path string, readingOf func(path string) (mention.Reading, string)) []check.Finding {
	reading, why := readingOf(path)
	if isSQL(path) && reading != mention.Ignored && s.layout.Running(path) != nil {
		return nil // a migration rightly spells names that are gone
	}
	knownSQL := s.coverage.knownSQL[path]
	mixes := reading == mention.Fragments && knownSQL != nil && mention.ReadingOf(path) == mention.Code
	if reading == mention.Ignored || reading == mention.Fragments && !s.spliced && !mixes {
		return nil
	}
	text, err := ReadText(s.root, path)
	switch {
	case errors.Is(err, errTooLarge), errors.Is(err, fs.ErrNotExist):
		return nil // data, or gone since it was listed
	case err != nil:
		return []check.Finding{{Kind: UnreadUse, File: path, Cause: "it could not be searched", Doubt: err.Error()}}
	case strings.ContainsRune(text, 0):
		return nil
	case isSQL(path) && (definesTables.MatchString(text) || s.coverage.isSchemaFile(path)):
		text = onlyQueries(text)
	}
	var findings []check.Finding
	file := mention.NewFile(path, text)
	for _, p := range s.patterns {
		lines := file.Lines(p, reading)
		if around := s.coverage.untraced[path]; around != nil {
			lines = append(lines, slices.DeleteFunc(file.Lines(p, mention.Code), func(line int) bool {
				return !slices.ContainsFunc(around, func(span fact.Span) bool { return span.Line <= line && line <= span.EndLine })
			})...)
		}
		if mixes {
			lines = append(lines, file.LinesBeside(p, knownSQL)...)
		}
		slices.Sort(lines)
		for _, line := range slices.Compact(lines) {
			if !s.broken[place{path, line}] {
				findings = append(findings, check.Finding{
					Kind: UnreadUse, File: path, Line: line, Cause: "it spells " + p.String(), Doubt: why,
				})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b check.Finding) int { return a.Line - b.Line })
	return findings
}

package verdict

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// unreadUses returns the places that were not understood and still spell a name that the change takes away.
func unreadUses(ctx context.Context, lister Lister, snapshot *project.Snapshot, model *data.Model, report *check.Report) []check.Finding {
	if len(report.Removed) == 0 {
		return nil
	}
	s := &search{root: snapshot.Root, coverage: newCoverage(snapshot.Graph, model), broken: map[place]bool{}}
	s.compile(snapshot.Graph, report.Removed)
	for _, f := range report.Breaks {
		s.broken[place{f.File, f.Line}] = true
	}
	findings := s.inUnparsedSQL(snapshot.Graph, model)
	files, err := lister.Files(ctx)
	if err != nil {
		return append(findings, check.Finding{Kind: UnreadUse, Cause: "the source could not be searched", Doubt: err.Error()})
	}
	found := make([][]check.Finding, len(files))
	parallel.For(len(files), func(i int) { found[i] = s.inFile(files[i]) })
	return append(findings, slices.Concat(found...)...)
}

type place struct {
	file string
	line int
}

type search struct {
	root     string
	coverage *coverage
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

func (s *search) inUnparsedSQL(g *graph.Graph, model *data.Model) []check.Finding {
	var findings []check.Finding
	isUnparsed := func(gap graph.Gap) bool { return gap.Kind == fact.GapSQL }
	for _, source := range model.Sources {
		for _, statement := range source.Statements {
			n, found := g.Find(statement.ID)
			if !found || !slices.ContainsFunc(g.GapsFrom(n), isUnparsed) {
				continue
			}
			original := g.Original(n)
			f := check.Finding{Kind: UnreadUse, Statement: g.ID(original), File: g.Path(original), Line: g.Node(original).Span.Line}
			text := mention.NewFile("", strings.Join(statement.SQL, "\n"))
			for _, p := range s.patterns {
				f.Cause, f.Doubt = "it spells "+p.String(), "its SQL does not parse"
				listed := slices.ContainsFunc(findings, func(other check.Finding) bool { return other.ID() == f.ID() && other.Cause == f.Cause })
				if !listed && !s.broken[place{f.File, f.Line}] && text.Lines(p, mention.Code) != nil {
					findings = append(findings, f)
				}
			}
		}
	}
	return findings
}

// definesTables tells a dump or an upgrade script from a file of queries.
var definesTables = regexp.MustCompile(`(?im)^\s*(?:create|alter)\s+table\b`)

func (s *search) inFile(path string) []check.Finding {
	reading, why := s.coverage.of(path)
	if reading == mention.Ignored || reading == mention.Fragments && !s.spliced {
		return nil
	}
	text, err := readText(s.root, path)
	switch {
	case errors.Is(err, errTooLarge), errors.Is(err, fs.ErrNotExist):
		return nil // data, or gone since it was listed
	case err != nil:
		return []check.Finding{{Kind: UnreadUse, File: path, Cause: "it could not be searched", Doubt: err.Error()}}
	case strings.ContainsRune(text, 0), isSQL(path) && definesTables.MatchString(text):
		return nil
	}
	var findings []check.Finding
	file := mention.NewFile(path, text)
	for _, p := range s.patterns {
		lines := file.Lines(p, reading)
		if around := s.coverage.untraced[path]; around != nil {
			lines = append(lines, slices.DeleteFunc(file.Lines(p, mention.Code), func(line int) bool {
				return !slices.ContainsFunc(around, func(span fact.Span) bool { return span.Line <= line && line <= span.EndLine })
			})...)
			slices.Sort(lines)
		}
		for _, line := range slices.Compact(lines) {
			if !s.broken[place{path, line}] {
				findings = append(findings, check.Finding{Kind: UnreadUse, File: path, Line: line, Cause: "it spells " + p.String(), Doubt: why})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b check.Finding) int { return a.Line - b.Line })
	return findings
}

package verdict

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// inStatements searches the SQL that could not be bound: it does not parse, or its table is chosen at run time.
func (s *search) inStatements(g *graph.Graph, model *data.Model) []check.Finding {
	var findings []check.Finding
	listed := map[[2]string]bool{}
	for _, source := range model.Sources {
		for i := range source.Statements {
			n, found := g.Find(source.Statements[i].ID)
			if !found || len(g.GapsFrom(n)) == 0 {
				continue
			}
			original, sql := g.Original(n), strings.Join(source.Statements[i].SQL, "\n")
			f := check.Finding{
				Kind: UnreadUse, Statement: g.ID(original), File: g.Path(original), Line: g.Node(original).Span.Line,
			}
			for _, p := range s.patterns {
				f.Cause, f.Doubt = "it spells "+p.String(), whyUnbound(g, n, sql, p)
				if key := [2]string{f.Statement, f.Cause}; f.Doubt != "" && !listed[key] && !s.broken[place{f.File, f.Line}] {
					listed[key], findings = true, append(findings, f)
				}
			}
		}
	}
	return findings
}

// holeInTable matches a table's name with a hole in it, and gives the text on each side of that.
var holeInTable = regexp.MustCompile("(?i)\\b(?:from|join|into|update)\\s+[\"`]?(\\w*)\\$\\{[^}]*\\}(\\w*)(\\.?)")

// whyUnbound returns why a statement may use a name without the graph showing it, or "".
func whyUnbound(g *graph.Graph, statement graph.Ref, sql string, p *mention.Pattern) string {
	spells := func(about string) bool { return mention.NewFile(about, sql).Lines(p, mention.Code) != nil }
	if len(g.Copies(statement)) == 0 { // or else they know more
		table := strings.ToLower(cmp.Or(p.Table, p.Name.Name))
		for _, hole := range holeInTable.FindAllStringSubmatch(sql, -1) {
			prefix, suffix, isSchema := strings.ToLower(hole[1]), strings.ToLower(hole[2]), hole[3] != ""
			fits := !isSchema && strings.HasPrefix(table, prefix) && strings.HasSuffix(table, suffix)
			isHint := prefix+suffix != ""
			if fits && (isHint && (p.Table == "" || spells(table)) || p.Table != "" && spells("")) {
				return "its table is only known at run time"
			}
		}
	}
	isUnparsed := func(gap graph.Gap) bool { return gap.Kind == fact.GapSQL || gap.Kind == fact.GapCap }
	if slices.ContainsFunc(g.GapsFrom(statement), isUnparsed) && spells("") {
		return "its SQL could not be parsed whole"
	}
	return ""
}

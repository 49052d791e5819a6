// Package contract finds the requests that a change leaves without an endpoint, without a required
// parameter, or using a key that is gone. It holds the two graphs against each other, so a change that
// updates a client along with its server passes, and a fault that was there before is not blamed on it.
package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/graph"
)

// The kinds of finding that this package adds. The last two are for review.
const (
	LostEndpoint     = "lost-endpoint"
	MissingParameter = "missing-parameter"
	LostField        = "lost-field"
	RemovedEndpoint  = "removed-endpoint"
	RemovedField     = "removed-field"
)

// IsOfClient reports whether a finding is at the line of a request's sender.
func IsOfClient(f check.Finding) bool {
	return f.Kind == LostEndpoint || f.Kind == MissingParameter || f.Kind == LostField
}

// A Change is two graphs and what differs between them.
type Change struct {
	Base, Head *graph.Graph
	Changes    []changes.Change
	// Edited holds the paths of the files that differ.
	Edited map[string]bool
	// Read returns the text of a file in the working tree.
	Read func(file string) string
	// Files lists the project's files of any kind.
	Files func() []string
	// Former returns the text of an edited file in the base.
	Former func(file string) string
	// IsSpelledUnread reports whether code that no lane has read spells a name.
	IsSpelledUnread func(name string) bool
	// Spells returns the lines of a file in the working tree that spell a name.
	Spells func(file, name string) []int
	// Tests returns those that have a member of that name in a condition.
	Tests func(file, name string) []int
}

type judge struct {
	Change
	found check.Report
	// unreadTemplates is by folder, and is filled when first needed.
	unreadTemplates map[string][]graph.Ref
	// signs counts the keys for which there was only a sign.
	signs int
	// constants is filled when first needed too.
	constants map[string][]graph.Ref
	// documents are the edited JSON and YAML files that require more than they did.
	documents []document
}

// AddTo adds what the change does to clients.
func (c Change) AddTo(report *check.Report) {
	j := &judge{Change: c, documents: c.stricterDocuments()}
	if c.Base.StructureDigest() == c.Head.StructureDigest() && j.documents == nil {
		return
	}
	j.endpoints()
	if c.Head.ValueSets() > 0 {
		j.parameters()
		j.keys()
		j.movedKeys()
	}
	j.found.Unsure = slices.DeleteFunc(j.found.Unsure, func(f check.Finding) bool {
		return slices.ContainsFunc(j.found.Breaks, func(sure check.Finding) bool { return order(f, sure) == 0 })
	})
	report.Breaks = append(report.Breaks, distinct(j.found.Breaks)...)
	report.Unsure = append(report.Unsure, distinct(j.found.Unsure)...)
	report.Review = append(report.Review, distinct(j.found.Review)...)
}

// add takes a finding with a doubt for an unsure one.
func (j *judge) add(f check.Finding) {
	switch {
	case j.isUnused(f):
		f.Doubt = "nothing in the project uses this function"
		j.found.Review = append(j.found.Review, f)
	case f.Doubt == "":
		j.found.Breaks = append(j.found.Breaks, f)
	default:
		j.found.Unsure = append(j.found.Unsure, f)
	}
}

// at places a finding in the code of a client.
func (j *judge) at(client graph.Ref, file string, line int) check.Finding {
	f := check.Finding{File: file, Line: line, Nodes: []string{j.Head.ID(client)}}
	if original := j.Head.Original(client); j.Head.Kind(client) == graph.KindSymbol && j.Head.Path(original) == file {
		f.Symbol = j.Head.ID(original)
	}
	return f
}

func (j *judge) review(g *graph.Graph, endpoint graph.Ref, kind, cause string) {
	f := check.Finding{Kind: kind, Cause: cause, File: g.Path(endpoint), Line: g.Node(endpoint).Span.Line}
	j.found.Review = append(j.found.Review, f)
}

func order(a, b check.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Cause, b.Cause))
}

func distinct(findings []check.Finding) []check.Finding {
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b check.Finding) bool {
		// One line often has a key for several endpoints, and one edit mends them all.
		isSameKey := a.Kind == LostField && b.Kind == LostField && keyIn(a) == keyIn(b)
		return order(a, b) == 0 || a.File == b.File && a.Line == b.Line && isSameKey
	})
}

func keyIn(lost check.Finding) string {
	use, _, _ := strings.Cut(lost.Cause, ", which ")
	return use
}

// requestsTo returns the calls of an endpoint that are more than a guess, and that no test makes.
func requestsTo(g *graph.Graph, endpoint graph.Ref) (requests []graph.Edge) {
	for e := range g.StoredIn(endpoint) {
		if isRequest(g, e) {
			requests = append(requests, e)
		}
	}
	return requests
}

// isRequest leaves out the edge by which a server-rendered screen stands for its own route.
func isRequest(g *graph.Graph, e graph.Edge) bool {
	isPageLoad := g.Kind(e.From) == graph.KindScreen && g.FileOf(e.From) == e.File
	return e.Type == graph.Requests && e.Grade > graph.Heuristic && !g.Flags(e.From).Has(graph.Test) && !isPageLoad
}

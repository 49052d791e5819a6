// Package target finds the node that a person or an agent means.
package target

import (
	"iter"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxCandidates bounds the ids in an error.
const maxCandidates = 20

var everyKind = []graph.Kind{
	graph.KindColumn, graph.KindTable, graph.KindEndpoint, graph.KindScreen, graph.KindEntry,
	graph.KindStatement, graph.KindSymbol, graph.KindFile,
}

// Resolve returns the one node that text fits, never a copy. Given kinds, it
// looks among those only. The error is ambiguous or not-found, with candidates.
func Resolve(snapshot *project.Snapshot, text string, kinds ...graph.Kind) (graph.Ref, error) {
	f := newFinder(snapshot, text, kinds)
	switch fits := f.find(); len(fits) {
	case 1:
		return fits[0], nil
	case 0:
		err := tools.Errorf(tools.NotFound, "nothing in the graph fits %q", tools.Clip(text)).
			Try("look for it with `code_search` or `browse`")
		if err.Candidates = f.nearMisses(); len(err.Candidates) > 0 {
			err.Remedy = "try one of the candidates, or " + err.Remedy
		}
		return graph.None, err
	default:
		err := tools.Errorf(tools.Ambiguous, "%q fits %d nodes", tools.Clip(text), len(fits)).Try("ask again with one of the ids")
		if len(fits) > maxCandidates {
			err.Remedy += ", of which these are the first, or with a longer name"
		}
		for _, n := range fits[:min(len(fits), maxCandidates)] {
			err.Candidates = append(err.Candidates, f.g.ID(n))
		}
		return graph.None, err
	}
}

type finder struct {
	g     *graph.Graph
	root  string
	kinds []graph.Kind
	// text is the target without a kind in front, and name is text without its app.
	text, name, app string
	// among, unless it is nil, holds all the nodes whose names could fit.
	among []graph.Ref
}

func newFinder(snapshot *project.Snapshot, text string, kinds []graph.Kind) *finder {
	if len(kinds) == 0 {
		kinds = everyKind
	}
	if prefix, rest, ok := strings.Cut(text, ":"); ok {
		if kind, ok := graph.ParseKind(prefix); ok && slices.Contains(kinds, kind) {
			text, kinds = rest, []graph.Kind{kind}
		}
	}
	name, app := fact.CutQualifier(text)
	return &finder{g: snapshot.Graph, root: snapshot.Root, kinds: kinds, text: text, name: name, app: app}
}

// find tries the forms from the most to the least exact, and stops at the first
// that fits anything. Whole names cost a search; only the later forms scan.
func (f *finder) find() []graph.Ref {
	for _, form := range []func() []graph.Ref{
		f.byWholeName, f.byRoute, f.byPlace,
		func() []graph.Ref { return f.byTail(false) },
		func() []graph.Ref { return f.byTail(true) },
		f.byStem,
	} {
		if fits := f.narrow(form()); len(fits) > 0 {
			return fits
		}
	}
	return nil
}

// candidates yields the nodes of one kind that are worth a look.
func (f *finder) candidates(kind graph.Kind) iter.Seq[graph.Ref] {
	if f.among == nil {
		return f.g.OfKind(kind)
	}
	return slices.Values(slices.DeleteFunc(slices.Clone(f.among), func(n graph.Ref) bool { return f.g.Kind(n) != kind }))
}

func (f *finder) wants(kind graph.Kind) bool { return slices.Contains(f.kinds, kind) }

func (f *finder) byWholeName() []graph.Ref {
	var fits []graph.Ref
	for _, kind := range f.kinds {
		id := kind.String() + ":" + f.text
		if n, ok := f.g.Find(id); ok {
			fits = append(fits, n)
		} else {
			fits = slices.AppendSeq(fits, f.g.WithPrefix(id+fact.QualifierMark))
		}
	}
	return fits
}

// narrow folds copies, and drops a fit that is only another face of a second one.
func (f *finder) narrow(fits []graph.Ref) []graph.Ref {
	for i, n := range fits {
		fits[i] = f.g.Original(n)
	}
	slices.Sort(fits)
	fits = slices.DeleteFunc(slices.Compact(fits), func(n graph.Ref) bool {
		return f.app != "" && !strings.HasSuffix(f.g.ID(n), fact.QualifierMark+f.app) &&
			f.g.Node(n).App != f.app && f.g.ID(n) != "file:"+f.text
	})
	if len(fits) == 2 && f.onlyRuns(fits[1], fits[0]) {
		return fits[:1]
	}
	all := slices.Clone(fits)
	among := func(n graph.Ref) bool { _, found := slices.BinarySearch(all, n); return found }
	return slices.DeleteFunc(fits, func(n graph.Ref) bool {
		for e := range f.g.In(n) {
			// A class's constructor, or a method's own statement.
			if (e.Type == graph.Contains || e.Type == graph.Executes) && f.g.Kind(e.From) == graph.KindSymbol && among(e.From) {
				return true
			}
		}
		return false
	})
}

// onlyRuns reports a mapper method whose statement other statements trigger too.
// The statement then stands for both, as its impact holds the method's.
func (f *finder) onlyRuns(method, statement graph.Ref) bool {
	var byMethod, byStatement bool
	for e := range f.g.In(statement) {
		if e.Type == graph.Executes {
			byMethod = byMethod || e.From == method
			byStatement = byStatement || f.g.Kind(e.From) == graph.KindStatement
		}
	}
	return byMethod && byStatement
}

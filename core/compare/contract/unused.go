package contract

import (
	"regexp"
	"slices"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/graph"
)

// takesWholeModule matches an import through which code could call a function without spelling its name.
var takesWholeModule = regexp.MustCompile(`(?:import|export)\s*\*|\b(?:import|require)\(`)

// isUnused reports whether a finding is in a function of a module that nothing refers to, as the wrapper of a
// request often is after its page has gone. That proves something only where the users of its neighbours are known.
func (j *judge) isUnused(f check.Finding) bool {
	g := j.Head
	function, found := g.Find(f.Symbol)
	if !found || g.Parent(function) != g.FileOf(function) || len(j.Spells(f.File, g.Name(function))) != 1 {
		return false
	}
	if usersOf(g, function) != nil {
		return false
	}
	file, hasUsedNeighbour := g.FileOf(function), false
	importers := usersOf(g, file)
	for _, e := range g.StoredOut(file) {
		if e.Type == graph.Contains {
			users := slices.DeleteFunc(usersOf(g, e.To), func(user graph.Ref) bool { return user == file })
			importers, hasUsedNeighbour = append(importers, users...), hasUsedNeighbour || len(users) > 0
		}
	}
	mayCall := func(importer graph.Ref) bool { return takesWholeModule.MatchString(j.Read(g.Path(importer))) }
	return (hasUsedNeighbour || j.wasUsed(f.Symbol)) && !slices.ContainsFunc(importers, mayCall) &&
		!isRouted(g, file) && !j.IsSpelledUnread(g.Name(function))
}

// isRouted recognises the file of a page or a handler. A framework calls some of its exports by their names.
func isRouted(g *graph.Graph, file graph.Ref) bool {
	return slices.ContainsFunc(g.StoredOut(file), func(declared graph.Edge) bool {
		for e := range g.In(declared.To) {
			kind := g.Kind(e.From)
			if declared.Type == graph.Contains && (kind == graph.KindScreen || kind == graph.KindEndpoint) {
				return true
			}
		}
		return false
	})
}

func (j *judge) wasUsed(id string) bool {
	function, found := j.Base.Find(id)
	return found && usersOf(j.Base, function) != nil
}

// usersOf returns the files, other than tests, that call, import or pass on a node or a copy of it.
func usersOf(g *graph.Graph, n graph.Ref) (files []graph.Ref) {
	for _, form := range append(slices.Clone(g.Copies(n)), n) {
		for e := range g.In(form) {
			isDeclaration := e.Type == graph.Contains || e.Type == graph.Exports && g.FileOf(e.From) == g.FileOf(n)
			if !isDeclaration && g.Original(e.From) != n && !g.Flags(e.From).Has(graph.Test) {
				files = append(files, g.FileOf(e.From))
			}
		}
	}
	return files
}

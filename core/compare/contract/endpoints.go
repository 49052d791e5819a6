package contract

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// endpoints finds the senders that have lost an endpoint and gained a request that matches none.
func (j *judge) endpoints() {
	stillCalled := map[graph.Ref]bool{}
	for endpoint := range j.Base.OfKind(graph.KindEndpoint) {
		for _, before := range requestsTo(j.Base, endpoint) {
			stillCalled[endpoint] = j.judgeRequest(before) || stillCalled[endpoint]
		}
	}
	for _, c := range j.Changes {
		if c.How == changes.Removed && j.Base.Kind(c.Base) == graph.KindEndpoint && !stillCalled[c.Base] && !j.isServed(c.Base) {
			j.review(j.Base, c.Base, RemovedEndpoint, j.Base.Name(c.Base)+" is gone; no client in the project calls it now")
		}
	}
}

// isServed recognises an endpoint whose id has changed only in the names of its parameters or its application.
func (j *judge) isServed(gone graph.Ref) bool {
	return slices.ContainsFunc(j.Changes, func(c changes.Change) bool {
		return c.How == changes.Added && j.Head.Kind(c.Head) == graph.KindEndpoint &&
			routeOf(j.Head.Name(c.Head)) == routeOf(j.Base.Name(gone))
	})
}

func routeOf(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = "{}"
		}
	}
	return strings.Join(segments, "/")
}

// judgeRequest reports whether the request is still sent, and now goes nowhere.
func (j *judge) judgeRequest(before graph.Edge) (lost bool) {
	sender, exists := j.Head.Find(j.Base.ID(before.From))
	if !exists {
		return false
	}
	name := j.Base.Name(before.To)
	matched := 0
	var guesses []graph.Edge
	for _, e := range j.Head.StoredOut(sender) {
		if isRequest(j.Head, e) && routeOf(j.Head.Name(e.To)) == routeOf(name) {
			matched++
		} else if e.Type == graph.Requests && e.Grade == graph.Heuristic && j.isNewGuess(e, before.From) {
			guesses = append(guesses, e)
		}
	}
	if matched > 0 {
		return false
	}
	for _, gap := range j.newlyUnmatched(before.From, sender, name) {
		f := j.at(sender, gap.File, gap.Line)
		f.Kind, f.Cause = LostEndpoint, "it sends "+gap.Name+", and "+gap.Reason
		f.Doubt = j.doubtAbout(before.To)
		j.add(f)
		lost = true
	}
	for _, e := range guesses {
		if !lost && !j.Edited[j.Head.Path(e.File)] {
			f := j.at(sender, j.Head.Path(e.File), int(e.Line))
			f.Kind, f.Cause, f.Doubt = LostEndpoint, "it reached "+name, "it may now reach "+j.Head.Name(e.To)
			j.add(f)
			lost = true
		}
	}
	return lost
}

func (j *judge) isNewGuess(e graph.Edge, senderBefore graph.Ref) bool {
	return !slices.ContainsFunc(j.Base.StoredOut(senderBefore), func(was graph.Edge) bool {
		return was.Grade == graph.Heuristic && j.Base.ID(was.To) == j.Head.ID(e.To)
	})
}

// newlyUnmatched leaves out a request that an edit has made unknowable, or has pointed outside the project.
func (j *judge) newlyUnmatched(senderBefore, sender graph.Ref, endpoint string) []graph.Gap {
	known := j.Base.GapsFrom(senderBefore)
	return slices.DeleteFunc(j.Head.GapsFrom(sender), func(gap graph.Gap) bool {
		wasUnmatched := slices.ContainsFunc(known, func(was graph.Gap) bool { return was.Kind == gap.Kind && was.Name == gap.Name })
		return gap.Kind != fact.GapRequest || wasUnmatched || j.Edited[gap.File] && !j.isMiss(gap, endpoint)
	})
}

// isMiss reports whether an edited request is still one for this project's servers, with a path that is known.
func (j *judge) isMiss(gap graph.Gap, endpoint string) bool {
	_, url, _ := strings.Cut(gap.Name, " ")
	_, route, _ := strings.Cut(routeOf(endpoint), " ")
	return gap.Remedy == "" && (!fact.HasHole(url) || strings.Count(url, "${") <= strings.Count(route, "{}") && !fact.StartsWithHole(url))
}

// doubtAbout says why an endpoint that the graph has lost may still be served.
func (j *judge) doubtAbout(gone graph.Ref) string {
	path := j.Base.Path(gone)
	if file, _ := j.Head.File(path); file.Status == fact.Partial || file.Status == fact.Failed {
		return path + " could not be fully parsed"
	}
	for _, gap := range j.Head.Gaps() {
		if (gap.Kind == fact.GapRoute || gap.Kind == fact.GapTechnology && !gap.Data) && j.Edited[gap.File] && j.isNew(gap) {
			return "a route in " + gap.File + " could not be read"
		}
	}
	return ""
}

func (j *judge) isNew(gap graph.Gap) bool {
	for _, was := range j.Base.Gaps() {
		if was.Kind == gap.Kind && was.File == gap.File && was.Name == gap.Name {
			return false
		}
	}
	return true
}

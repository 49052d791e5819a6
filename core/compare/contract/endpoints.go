package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// endpoints finds the requests that have lost their endpoint.
func (j *judge) endpoints() {
	for endpoint := range j.Base.OfKind(graph.KindEndpoint) {
		isStillCalled := false
		for _, before := range requestsTo(j.Base, endpoint) {
			isStillCalled = j.judgeRequest(before) || isStillCalled
		}
		if j.isGone(endpoint) && !j.judgeNewSenders(endpoint) && !isStillCalled {
			cause := j.Base.Name(endpoint) + " is gone; no client in the project calls it now"
			j.review(j.Base, endpoint, RemovedEndpoint, cause)
		}
	}
}

func (j *judge) isGone(endpoint graph.Ref) bool {
	_, isServed := counterpart(j.Base, endpoint, j.Head)
	return !isServed
}

// judgeRequest reports whether the request is still sent, and no longer gets where it did.
func (j *judge) judgeRequest(before graph.Edge) (lost bool) {
	sender, exists := j.Head.Find(j.Base.ID(before.From))
	if !exists {
		return false
	}
	served, isServed := counterpart(j.Base, before.To, j.Head)
	getsThere := func(e graph.Edge) bool { return e.To == served && isRequest(j.Head, e) }
	if slices.ContainsFunc(j.Head.StoredOut(sender), getsThere) {
		return false
	}
	was := routeOf(j.Base.Name(before.To))
	for _, gap := range j.Head.GapsFrom(sender) {
		// Code that was edited may have been pointed elsewhere, or at what cannot be known.
		isLeftBehind := !isServed && (!j.Edited[gap.File] || was.takes(routeOf(gap.Name)))
		if gap.Kind == fact.GapRequest && j.isNewFrom(before.From, gap) && (isLeftBehind || isMiss(gap, was)) {
			j.addLost(sender, gap, j.doubtAbout(before.To, gap))
			lost = true
		}
	}
	return lost || j.judgeDetours(before, sender)
}

func (j *judge) isNewFrom(senderBefore graph.Ref, gap graph.Gap) bool {
	return !slices.ContainsFunc(j.Base.GapsFrom(senderBefore), func(was graph.Gap) bool {
		return was.Kind == gap.Kind && was.Name == gap.Name
	})
}

func (j *judge) addLost(sender graph.Ref, gap graph.Gap, doubt string) {
	f := j.at(sender, gap.File, gap.Line)
	f.Kind, f.Cause, f.Doubt = LostEndpoint, "it sends "+gap.Name+", and "+gap.Reason, doubt
	j.add(f)
}

// judgeNewSenders finds requests for a removed endpoint in code that is new, or that has moved or been renamed.
func (j *judge) judgeNewSenders(gone graph.Ref) (found bool) {
	was := routeOf(j.Base.Name(gone))
	for sender, gap := range j.Head.Gaps() {
		if gap.Kind != fact.GapRequest || sender == graph.None || !was.takes(routeOf(gap.Name)) || !j.isNew(gap) {
			continue
		}
		doubt := j.doubtAbout(gone, gap)
		isInFile := func(e graph.Edge) bool { return j.Base.Path(e.File) == gap.File }
		if doubt == "" && !slices.ContainsFunc(requestsTo(j.Base, gone), isInFile) {
			doubt = "it looks meant for " + j.Base.Name(gone) + ", which is gone"
		}
		j.addLost(sender, gap, doubt)
		found = true
	}
	return found
}

// judgeDetours finds a request that is spelled as before and now gets somewhere else: by a guess, to a namesake in
// another application, or to a route such as /orders/{id} that takes what was meant for /orders/open.
func (j *judge) judgeDetours(before graph.Edge, sender graph.Ref) (found bool) {
	name, isGone := j.Base.Name(before.To), j.isGone(before.To)
	was := routeOf(name)
	for _, e := range j.Head.StoredOut(sender) {
		if e.Type != graph.Requests || !j.isNewEdge(e, before.From) || !j.isAsBefore(e, before) {
			continue
		}
		file, now := j.Head.Path(e.File), routeOf(j.Head.Name(e.To))
		// A prefix that was inferred follows the server wherever it moves, which the real client does not.
		isGuess := e.Grade == graph.Heuristic || j.Head.Rule(e) == web.InferredRule && !j.Edited[file]
		isSwallowed := isGone && now.swallows(was) && handlerOf(j.Base, before.To) != handlerOf(j.Head, e.To)
		f := j.at(sender, file, int(e.Line))
		f.Kind, f.Cause = LostEndpoint, "it reached "+name
		switch {
		case isSwallowed && e.Grade > graph.Heuristic && j.hasMoved(before.To):
			f.Cause = "it sends " + name + ", whose handler has moved; " + j.Head.Name(e.To) + " takes it instead"
		case isGone && now.String() == was.String():
			f.Doubt = "now only " + cmp.Or(j.Head.Node(e.To).App, "another application") + " has that route"
		case isGuess || isSwallowed:
			f.Doubt = "it may now reach " + j.Head.Name(e.To)
		default:
			continue
		}
		j.add(f)
		found = true
	}
	return found
}

// isAsBefore reports whether a request still seems to spell the route that it had.
func (j *judge) isAsBefore(now, before graph.Edge) bool {
	const linesOfCall = 3
	file := j.Head.Path(now.File)
	if !j.Edited[file] {
		return now.Line == before.Line
	}
	isInCall := func(line int) bool { return int(now.Line) <= line && line <= int(now.Line)+linesOfCall }
	return slices.ContainsFunc(j.Spells(file, routeOf(j.Base.Name(before.To)).lastLiteral()), isInCall)
}

// isNewEdge also holds for one more request to an endpoint that the sender called before.
func (j *judge) isNewEdge(e graph.Edge, senderBefore graph.Ref) bool {
	target, _ := counterpart(j.Head, e.To, j.Base)
	return !slices.ContainsFunc(j.Base.StoredOut(senderBefore), func(was graph.Edge) bool {
		isSameLine := was.Line == e.Line || j.Edited[j.Head.Path(e.File)]
		return was.Type == e.Type && was.To == target && was.Grade == e.Grade && isSameLine
	})
}

// hasMoved reports whether the handler of an endpoint that is gone now serves a new one.
func (j *judge) hasMoved(gone graph.Ref) bool {
	handler := handlerOf(j.Base, gone)
	for n := range j.Head.OfKind(graph.KindEndpoint) {
		if handlerOf(j.Head, n) != handler {
			continue
		}
		if _, existed := counterpart(j.Head, n, j.Base); !existed {
			return true
		}
	}
	return false
}

func handlerOf(g *graph.Graph, endpoint graph.Ref) string {
	for _, e := range g.StoredOut(endpoint) {
		if e.Type == graph.HandledBy {
			return g.Path(e.To) + "#" + g.Name(e.To)
		}
	}
	return ""
}

// isMiss reports whether a request is still one for this project's servers, with a path that is known.
func isMiss(gap graph.Gap, was route) bool {
	_, url, _ := strings.Cut(gap.Name, " ")
	return isForProject(gap) && !fact.StartsWithHole(url) && strings.Count(url, "${") <= was.parameters()
}

// isForProject reports whether nothing suggests that an unmatched request goes to a server that was not read.
func isForProject(request graph.Gap) bool {
	return request.Remedy == "" || request.Remedy == web.FileRemedy
}

// doubtAbout says why a request for an endpoint that the graph has lost may still be served.
func (j *judge) doubtAbout(gone graph.Ref, request graph.Gap) string {
	path := j.Base.Path(gone)
	if file, _ := j.Head.File(path); file.Status == fact.Partial || file.Status == fact.Failed {
		return path + " could not be fully parsed"
	}
	for _, gap := range j.Head.Gaps() {
		hidesRoutes := gap.Kind == fact.GapRoute || gap.Kind == fact.GapTechnology && !gap.Data
		if hidesRoutes && j.Edited[gap.File] && j.isNew(gap) {
			return "a route in " + gap.File + " could not be read"
		}
	}
	if !isForProject(request) {
		return "a server that was not read may take it"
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

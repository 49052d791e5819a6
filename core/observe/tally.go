package observe

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// A tally adds up runs into links.
type tally struct {
	*Session
	report  *Report
	sources map[string]*sourceTally
}

type sourceTally struct {
	runs  counter
	links map[string]*linkTally
}

type linkTally struct {
	counter
	access        walk.Access
	missed, named bool
}

// A counter counts each run once, as long as a run's sightings come together.
type counter struct {
	count int
	last  *run
}

func (c *counter) add(r *run) {
	if c.last != r {
		c.count, c.last = c.count+1, r
	}
}

func (t *tally) source(id string) *sourceTally {
	if t.sources[id] == nil {
		t.sources[id] = &sourceTally{links: map[string]*linkTally{}}
	}
	return t.sources[id]
}

func (t *tally) link(from, to string) *linkTally {
	source := t.source(from)
	if source.links[to] == nil {
		source.links[to] = &linkTally{}
	}
	return source.links[to]
}

func (t *tally) addRun(r *run) {
	t.settle(r)
	for _, source := range r.ran {
		t.source(t.graph.ID(source)).runs.add(r)
		t.addCall(r, source)
	}
	if r.ran == nil && !r.isWrapper {
		t.report.Unmatched[r.route]++
	}
	for sent, count := range r.queries {
		app := ""
		if r.ran != nil {
			app = t.graph.Node(r.ran[0]).App
		}
		if touches := t.resolved(app, sent.query, count); touches != nil && !t.addQuery(r, sent.around, touches) {
			t.report.Untied += count
		}
	}
}

// resolved returns what a query touches, and counts it if that cannot be told.
func (t *tally) resolved(app string, query int32, count int) []data.Touch {
	if query == overCap {
		t.report.OverCap += count
		return nil
	}
	touches := t.touchesOf(app, query)
	if !touches.parsed {
		t.report.Unparsed += count
	}
	if len(touches.all) == 0 {
		return nil
	}
	return touches.all
}

// settle chooses among namesakes the only one that explains all the run's queries.
func (t *tally) settle(r *run) {
	r.ran = r.sources
	if len(r.ran) < 2 || r.isBatch {
		return
	}
	r.ran = slices.DeleteFunc(slices.Clone(r.ran), func(source graph.Ref) bool {
		for sent := range r.queries {
			if t.explainers(source, t.touchesAt(source, sent.query)) == nil {
				return true
			}
		}
		return false
	})
	if len(r.ran) != 1 {
		r.ran = nil
	}
}

func (t *tally) touchesAt(source graph.Ref, query int32) []data.Touch {
	if query == overCap {
		return nil
	}
	return t.touchesOf(t.graph.Node(source).App, query).all
}

// explainers returns those among a source and its filters that explain all of some touches.
func (t *tally) explainers(source graph.Ref, touches []data.Touch) (found []graph.Ref) {
	for _, n := range append([]graph.Ref{source}, t.predictionOf(source).arounds...) {
		if t.predictionOf(n).explainsAll(touches) {
			found = append(found, n)
		}
	}
	return found
}

// addCall links a source to the nearest known run of another process that called it.
func (t *tally) addCall(r *run, source graph.Ref) {
	if !r.isRemote {
		return
	}
	caller := r.caller
	for caller != nil && caller.sources == nil { // such as a gateway
		caller = caller.caller
	}
	if caller == nil {
		return
	}
	to := t.graph.ID(source)
	for _, from := range caller.ran {
		isPredicted := t.predictionOf(from).has(to)
		if from != source && (isPredicted || len(caller.ran) == 1) {
			link := t.link(t.graph.ID(from), to)
			link.add(r)
			link.missed, link.named = !isPredicted, true
		}
	}
}

// addQuery reports whether it found whose query it is.
func (t *tally) addQuery(r *run, around graph.Ref, touches []data.Touch) bool {
	if r.ran == nil {
		return t.addUnknown(r, around, touches)
	}
	var owners []graph.Ref
	for _, source := range r.ran {
		owners = append(owners, t.explainers(source, touches)...)
	}
	isOwn := slices.ContainsFunc(r.ran, func(n graph.Ref) bool { return slices.Contains(owners, n) })
	switch {
	case slices.Contains(owners, around) && !isOwn:
		owners = []graph.Ref{around}
	case owners == nil && len(r.ran) > 1:
		return false
	case owners == nil:
		owners = []graph.Ref{t.likeliest(r, around, touches)}
	}
	for _, owner := range owners {
		t.addTouches(r, owner, touches)
	}
	for caller := r.caller; caller != nil && slices.Contains(owners, r.ran[0]); caller = caller.caller {
		for _, from := range caller.ran {
			if t.predictionOf(from).has(t.graph.ID(r.ran[0])) && t.predictionOf(from).explainsAll(touches) {
				t.addTouches(r, from, touches)
			}
		}
	}
	return true
}

// likeliest returns whose query it is, if neither the run's source nor a filter explains it in full. It is the
// source's, unless it lies in a filter's span, or is mostly what a filter was expected to send and did not.
func (t *tally) likeliest(r *run, around graph.Ref, touches []data.Touch) graph.Ref {
	explained := func(n graph.Ref) int { return t.predictionOf(n).likeness(touches) }
	source := r.ran[0]
	best := source
	if around != graph.None && explained(source) == 0 {
		best = around
	}
	for _, other := range t.predictionOf(source).arounds {
		if explained(other) > max(explained(best), len(touches)/2) && !t.hasSent(r, other) {
			best = other
		}
	}
	return best
}

// hasSent reports whether a run has a query that the filter explains in full.
func (t *tally) hasSent(r *run, filter graph.Ref) bool {
	for sent := range r.queries {
		if touches := t.touchesAt(r.ran[0], sent.query); len(touches) > 0 && t.predictionOf(filter).explainsAll(touches) {
			return true
		}
	}
	return false
}

// addUnknown takes a query of a run that has no node: a filter may have turned the request away, or the graph may
// lack the route.
func (t *tally) addUnknown(r *run, around graph.Ref, touches []data.Touch) bool {
	var owners []graph.Ref
	for _, n := range t.names.allArounds {
		if n == around || around == graph.None && t.predictionOf(n).explainsAll(touches) {
			owners = append(owners, n)
		}
	}
	if len(owners) == 1 {
		t.addTouches(r, owners[0], touches)
		return true
	}
	id := "endpoint:" + r.route
	_, isAnothers := t.graph.Find(id) // the route of another application, which did not run
	if owners != nil || r.route == "" || r.sources != nil || r.isWrapper || isAnothers {
		return false
	}
	t.source(id).runs.add(r)
	for _, touch := range touches {
		if !touch.Incidental {
			t.link(id, touch.ID).addTouch(r, touch, 0)
		}
	}
	return true
}

func (t *tally) addTouches(r *run, owner graph.Ref, touches []data.Touch) {
	id, predicted := t.graph.ID(owner), t.predictionOf(owner)
	if t.graph.Kind(owner) != graph.KindEndpoint && t.graph.Kind(owner) != graph.KindEntry {
		t.source(id).runs.add(r)
	}
	for _, touch := range touches {
		if explained := predicted.explains(touch); explained != 0 || !touch.Incidental {
			t.link(id, touch.ID).addTouch(r, touch, explained)
		}
	}
}

func (l *linkTally) addTouch(r *run, touch data.Touch, explained walk.Access) {
	l.add(r)
	l.named = l.named || !touch.Implicit
	if explained == 0 {
		l.missed, explained = true, walk.AccessOf(graph.Edge{Type: touch.Type})
	}
	l.access |= explained
}

func (t *tally) evidence() (sources []evidence.Source) {
	for _, id := range slices.Sorted(maps.Keys(t.sources)) {
		counted := t.sources[id]
		source := evidence.Source{ID: id, Runs: counted.runs.count}
		if n, found := t.graph.Find(id); found {
			source.Code = evidence.CodeDigest(t.graph, n)
		}
		for _, to := range slices.Sorted(maps.Keys(counted.links)) {
			seen := counted.links[to]
			link := evidence.Link{To: to, Access: seen.access.Names(), Count: seen.count, Implicit: !seen.named}
			if seen.missed {
				link.Missed, link.Project = true, evidence.ProjectDigest(t.graph)
			}
			source.Links = append(source.Links, link)
		}
		sources = append(sources, source)
	}
	return sources
}

package values

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Lineage is where a value comes from and where it goes. Each finding is there once, by its best way.
type Lineage struct {
	Findings []*Finding
	// Silent are the statements that return the value with no summary to say where it goes.
	Silent []graph.Ref
	// Capped is the bound that cut the search short, if one did.
	Capped *fact.Cap

	states []*state
}

// A Finding is a place that the value passes.
type Finding struct {
	Spot
	Grade graph.Grade
	// Derived says that one of the two is only computed from the other.
	Derived bool
	// Upstream says that the value comes from here.
	Upstream bool

	state *state
}

// A Spot identifies a finding.
type Spot struct {
	Kind FindingKind
	// Node is the endpoint, field or column, or else the code that the place is in.
	Node graph.Ref
	// Path is the one in JSON, or in what is put out.
	Path string
	Line int32
	// Sort is the kind of an output, and Name says where it goes or what could not be followed.
	Sort, Name string
}

// FindingKind says what sort of place a finding is.
type FindingKind uint8

// The kinds of finding.
const (
	InRequest FindingKind = iota
	InResponse
	Shown
	Entered
	InField
	InColumn
	InOutput
	Unfollowed
)

// A tracer listens to the two searches of a lineage, and takes them across HTTP.
type tracer struct {
	*search
	found map[Spot]*Finding
	stays bool
	*Lineage
}

// starts are where the two searches begin.
type starts struct {
	forwards, backwards []seed
	// stored are objects that hold the value under all their names.
	stored []seed
	silent []graph.Ref
	// halts is as for a search, and stays keeps both on their side of HTTP.
	halts func(*state) bool
	stays bool
}

func (p *Program) lineage(from starts, floor graph.Grade) *Lineage {
	result, found := &Lineage{Silent: slices.Compact(slices.Sorted(slices.Values(from.silent)))}, map[Spot]*Finding{}
	for _, forwards := range []bool{true, false} {
		t := &tracer{found: found, stays: from.stays, Lineage: result}
		t.search = p.newSearch(forwards, floor, t)
		if t.halts = from.halts; forwards {
			// Entities that only lead to the value can fill the search, so the nearer starts are followed first.
			t.startAt(slices.DeleteFunc(slices.Clone(from.forwards), isRelated))
			t.startStored(from.stored)
			t.run()
			t.startAt(from.forwards)
		} else {
			t.startAt(from.backwards)
		}
		t.run()
		t.dropOtherKeys()
		t.noteFields()
		t.noteSerializers()
		result.Capped, result.states = cmp.Or(result.Capped, t.capped), append(result.states, t.order...)
	}
	return result
}

func isRelated(at seed) bool { return at.about().Kind == flow.Loaded && at.path.length() > 1 }

func (t *tracer) startStored(seeds []seed) {
	for _, at := range seeds {
		object := int8(at.path.length() - 1)
		t.offer(&state{position: position{place: at.place, path: at.path, object: object, since: at.since}, grade: at.grade})
	}
}

func (t *tracer) note(at Spot, s *state, derived bool) {
	next := Finding{Spot: at, Grade: s.grade, Derived: derived || s.derived, Upstream: !t.forwards, state: s}
	switch known := t.found[at]; {
	case known == nil:
		t.found[at], t.Findings = &next, append(t.Findings, &next)
	case known.Derived && !next.Derived, known.Derived == next.Derived && next.Grade > known.Grade:
		*known = next
	}
}

func (t *tracer) absent(*state) {}

// leaves notes the callers that have no summary to go on in. Changes to a parameter seldom matter to those.
func (t *tracer) leaves(s *state) {
	// The code that registers a handler is not its caller.
	if s.object != notShared || slices.ContainsFunc(t.sitesOf(s.body), func(at site) bool { return at.body.Binding }) {
		return
	}
	for _, n := range t.callersOf(s.body).unaccounted {
		if t.g.Original(n) == t.g.Original(s.body.node()) || t.g.Flags(n).Has(graph.Test) {
			continue
		}
		// A guard may run for every endpoint, and the place to read is the guard.
		if t.g.Kind(n) == graph.KindEndpoint && s.body.node() != graph.None {
			n = s.body.node()
		}
		n = t.g.Original(n)
		t.note(Spot{Kind: Unfollowed, Node: n, Line: int32(t.g.Node(n).Span.Line), Name: t.g.Name(n)}, s, false)
	}
}

// lost passes over a plain value that starts nowhere in particular, but not one that comes out of a library.
func (t *tracer) lost(s *state, name string, line int32) {
	isSideways := s.object != notShared && (!t.forwards || s.about().Kind == flow.Result)
	if !isSideways && (t.forwards || !s.path.isPlain() || s.about().Kind == flow.Unknown) {
		if line == 0 && s.via != nil {
			line = s.via.Line
		}
		t.note(Spot{Kind: Unfollowed, Node: s.body.node(), Line: line, Name: name}, s, false)
	}
}

func (t *tracer) reached(s *state) {
	if t.forwards {
		t.reachedEnd(s)
	} else {
		t.reachedStart(s)
	}
}

func (t *tracer) reachedEnd(s *state) {
	switch slot := s.about(); slot.Kind {
	case flow.Response:
		for _, endpoint := range t.nodesOf(s.body) {
			t.note(Spot{Kind: InResponse, Node: endpoint, Path: s.path.String()}, s, false)
			t.toClients(s, endpoint, flow.Received)
		}
	case flow.Sent:
		t.toServers(s, flow.Request)
	case flow.Model:
		if s.body.Binding {
			t.toTemplates(s)
		}
	case flow.Shown:
		if s.path.isPlain() {
			t.note(Spot{Kind: Shown, Node: s.body.node(), Line: slot.Line}, s, false)
		}
	case flow.Output:
		t.note(Spot{Kind: InOutput, Node: s.body.node(), Line: slot.Line, Sort: slot.Detail, Name: slot.Name}, s, false)
	case flow.Placeholder, flow.WrittenColumn, flow.Stored:
		t.noteColumns(s)
	default:
	}
}

func (t *tracer) reachedStart(s *state) {
	switch slot := s.about(); slot.Kind {
	case flow.Request:
		for _, endpoint := range t.nodesOf(s.body) {
			t.note(Spot{Kind: InRequest, Node: endpoint, Path: s.path.String()}, s, false)
			t.toClients(s, endpoint, flow.Sent)
		}
	case flow.Received:
		t.toServers(s, flow.Response)
	case flow.Model:
		if !s.body.Binding {
			t.toHandlers(s)
		}
	case flow.Input:
		if s.path.isPlain() {
			t.note(Spot{Kind: Entered, Node: s.body.node(), Line: slot.Line}, s, false)
		}
	case flow.Row, flow.ReadColumn, flow.Loaded:
		t.noteColumns(s)
	default:
	}
}

func (t *tracer) noteColumns(s *state) {
	cells, _ := t.cellsAt(s)
	for _, c := range cells {
		if n := t.nodeOf(c.column, s.about().Name); n != graph.None {
			t.note(Spot{Kind: InColumn, Node: n}, s, c.computed)
		}
	}
}

// noteFields finds the innermost field on each path.
func (t *tracer) noteFields() {
	asked := map[flow.Step]bool{}
	for _, s := range t.order {
		last := s.path.innermost()
		if last.Shape == "" || s.derived || asked[last] || !t.forwards && s.object != notShared {
			continue
		}
		asked[last] = true
		if n := t.fieldAt(last); n != graph.None {
			t.note(Spot{Kind: InField, Node: n}, s, false)
		}
	}
}

package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells which keys of requests and responses a change may have taken away, and who still uses them.

// A Key is a place in an endpoint's request or response. It means the same in any graph.
type Key struct {
	Endpoint   string
	InResponse bool
	Steps      []flow.Step
	// Declared says that a class has lost it. Otherwise only some code has stopped spelling it.
	Declared bool
}

// Path spells the key as answers do.
func (k Key) Path() string { return flow.PathText(k.Steps) }

// Name returns the key's last name.
func (k Key) Name() string {
	for _, s := range slices.Backward(k.Steps) {
		if !isOneOfMany(s) {
			return s.Name
		}
	}
	return ""
}

// An outline is the names that one node has in a graph.
type outline struct {
	// steps are those that its code spells, and keys those that its shape has in each direction.
	steps map[spelledStep]bool
	keys  map[step]bool
}

// A spelledStep keeps apart the key that a handler takes and one of that name that it gives.
type spelledStep struct {
	flow.Step
	inBinding, stored bool
}

func (p *Program) outlineOf(id string) outline {
	defer p.lock()()
	o := outline{map[spelledStep]bool{}, map[step]bool{}}
	for _, b := range slices.Concat(p.summaries(id, false), p.summaries(id, true)) {
		for _, f := range b.Flows {
			for i, s := range slices.Concat(f.From.Path, f.To.Path) {
				o.steps[spelledStep{s, b.Binding, i >= len(f.From.Path)}] = true
			}
		}
	}
	if shape := p.shape(id); shape != nil {
		for _, field := range shape.fields {
			for _, as := range []spelling{writtenKey, readKey} {
				o.keys[step{flow.Step{Name: keyOf(field, as)}, as}] = true
			}
		}
	}
	return o
}

// KeysAtRisk returns the keys that depend on a name which one of these nodes has here and lacks in next.
func (p *Program) KeysAtRisk(ids []string, next *Program) []Key {
	outlines := make([]outline, len(ids))
	for i, id := range ids {
		outlines[i] = next.outlineOf(id)
	}
	defer p.lock()()
	declared, spelled := starts{stays: true}, starts{stays: true}
	for i, id := range ids {
		p.addLostFields(&declared, id, outlines[i])
		for _, b := range slices.Concat(p.summaries(id, false), p.summaries(id, true)) {
			p.addLostSteps(&spelled, b, outlines[i])
		}
	}
	var keys []Key
	for i, from := range []starts{declared, spelled} {
		for _, f := range p.lineage(from, graph.SoundSet).Findings {
			key := Key{InResponse: f.Kind == InResponse, Steps: f.state.path.steps(), Declared: i == 0}
			if f.Kind != InResponse && f.Kind != InRequest || f.Derived || key.Name() == "" {
				continue
			}
			key.Endpoint = p.g.ID(f.Node)
			isSame := func(k Key) bool {
				return k.Endpoint == key.Endpoint && k.InResponse == key.InResponse && k.Path() == f.Path
			}
			if !slices.ContainsFunc(keys, isSame) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (p *Program) addLostFields(from *starts, id string, now outline) {
	shape := p.shape(id)
	if shape == nil {
		return
	}
	for _, field := range shape.fields {
		isLost := func(as spelling) bool {
			return keyOf(field, as) != "" && !now.keys[step{flow.Step{Name: keyOf(field, as)}, as}]
		}
		if n, isNode := p.g.Find(field.ID); isNode && (isLost(writtenKey) || isLost(readKey)) {
			p.addField(from, n, p.holdersOf(field.ID))
		}
	}
}

// addLostSteps passes over the fields of classes, whose keys stay for as long as the class has them.
func (p *Program) addLostSteps(from *starts, b *body, now outline) {
	for _, f := range b.Flows {
		if kind := b.Slots[f.To.Slot].Kind; kind == flow.Required || kind == flow.Tested {
			continue // a key that has become optional is not lost
		}
		for i, end := range []flow.Value{f.From, f.To} {
			at := slices.IndexFunc(end.Path, func(s flow.Step) bool {
				isKey := s.Shape == "" && !isOneOfMany(s) && !isCallStep(s.Name)
				return isKey && !now.steps[spelledStep{s, b.Binding, i == 1}]
			})
			whole, ok := p.prefixed(end.Path[:at+1], nil)
			if start := (seed{place: place{b, end.Slot}, path: whole, grade: graph.Exact}); at >= 0 && ok && i == 0 {
				from.backwards = append(from.backwards, start)
			} else if at >= 0 && ok {
				start.since = int32(len(b.Flows))
				from.stored = append(from.stored, start)
			}
		}
	}
}

// Presence says whether something has a key.
type Presence uint8

// The answers, in the order in which one outweighs another.
const (
	Lacks Presence = iota
	MayHave
	Has
)

// A probe listens to a search for whether a key is there at all.
type probe struct {
	*search
	found Presence
	// lacking says that an object without the key was met, and uncalled that a function's argument was sought in vain.
	lacking, uncalled bool
	// handedIn is the first state at which the search left a body for the arguments of all its callers.
	handedIn *state
}

func (r *probe) absent(s *state) {
	if s.path.isOfArgument() {
		r.uncalled = true
	} else if _, isWrapper := r.through[s.body]; !isWrapper {
		r.lacking = true
	}
}

func (r *probe) lost(*state, string, int32) { r.found = max(r.found, MayHave) }

func (r *probe) leaves(s *state) {
	if r.handedIn == nil && s.isGivenByCaller() && !s.hasPassedSharedVariable() {
		r.handedIn = s
	}
	isFromOutside := !r.forwards && !s.body.Binding && len(r.sitesOf(s.body)) == 0
	if isFromOutside || len(r.callersOf(s.body).unaccounted) > 0 {
		r.found = max(r.found, MayHave)
	}
}

func (r *probe) reached(s *state) {
	switch kind := s.about().Kind; {
	case r.forwards && kind == flow.Request: // the search starts there
	case r.forwards, kind == flow.Request, kind == flow.Received, kind == flow.Model:
		r.found = max(r.found, MayHave)
	case r.writeOrigin(s, column{}) == unknown:
		r.found = max(r.found, MayHave)
	case r.writeOrigin(s, column{}) == given:
		r.found = Has
	case kind == flow.Object && s.path.length() == 1, s.path.isOfArgument():
		r.absent(s)
	}
}

func (p *Program) probe(places []place, steps []flow.Step, forwards bool) Presence {
	return p.probeThrough(nil, places, steps, forwards).found
}

func (p *Program) probeThrough(calls map[*body]site, places []place, steps []flow.Step, forwards bool) *probe {
	if len(places) == 0 {
		return &probe{found: MayHave}
	}
	r := &probe{}
	r.search = p.newSearch(forwards, graph.Heuristic, r)
	r.through = calls
	r.startAt(p.seedsAt(places, steps))
	r.halts = func(s *state) bool {
		switch {
		case places[0].about().Kind == flow.Sent:
			// A client that writes the key sends it, wherever the value is from.
			if storesKey(s, steps[len(steps)-1].Name) {
				r.found = Has
			}
		case s.object == notShared && (s.path.isPlain() || forwards && s.path.innermost().Shape != ""):
			r.found = Has // the key's own value has been reached, or a field that it is bound to
		}
		return r.found == Has
	}
	// The body may come from a call of a function that was handed on further than could be followed.
	if r.run(); r.capped != nil || places[0].about().Kind == flow.Sent && r.uncalled && !r.lacking {
		r.found = max(r.found, MayHave)
	}
	return r
}

// storesKey reports whether a backward search has just passed a flow that names the key which it follows. A store under
// a computed name proves nothing, but a loop that copies keys so leads on to an object that may name it.
func storesKey(s *state, key string) bool {
	if s.via == nil || s.via.To.Slot != s.previous.slot {
		return false
	}
	stored, followed := s.via.To.Path, s.previous.path
	if followed.endsInAnyKey() {
		return len(stored) >= followed.length() && stored[followed.length()-1].Name == key
	}
	last := followed.innermost()
	return spellsInnermost(stored, followed) && (last.Name == key || last.Shape != "")
}

func (p *Program) seedsAt(places []place, steps []flow.Step) (seeds []seed) {
	var bare []step
	for _, s := range steps {
		bare = append(bare, step{Step: flow.Step{Name: s.Name}})
	}
	for _, at := range places {
		seeds = append(seeds, seed{place: at, path: p.pathOf(bare, nil), grade: graph.Exact})
	}
	return seeds
}

// Serves says whether an endpoint still gives a key of its response, or takes one of its request.
func (p *Program) Serves(endpoint graph.Ref, key Key) Presence {
	defer p.lock()()
	kind := flow.Request
	if key.InResponse {
		kind = flow.Response
	}
	places := p.boundSlots(endpoint, kind)
	if places == nil && p.bindingsOf(endpoint) != nil {
		return Lacks
	}
	return p.probe(places, key.Steps, !key.InResponse)
}

func (p *Program) boundSlots(endpoint graph.Ref, kind flow.SlotKind) (places []place) {
	for _, b := range p.bindingsOf(endpoint) {
		if slot, has := b.slot(role{kind: kind}); has {
			places = append(places, place{b, slot})
		}
	}
	return places
}

func (p *Program) clientSlots(request graph.Edge, kind flow.SlotKind) []place {
	return slices.DeleteFunc(p.slotsNaming(p.g.ID(request.From), kind), func(at place) bool {
		return !isSameRequest(at.about(), request)
	})
}

// Sends says whether a request has a key.
func (p *Program) Sends(request graph.Edge, key string) Presence {
	defer p.lock()()
	return p.probe(p.clientSlots(request, flow.Sent), []flow.Step{{Name: key}}, false)
}

// A Passage is code, or a file, that holds an object with a key, and the named steps from that object to the key.
type Passage struct {
	Node  graph.Ref
	Steps []flow.Step
}

// Uses returns the lines at which the sender of a request first reads a key of the response, or sets one of the
// request. unfollowed is the code in which the search lost sight of the body, and passed says where it went.
func (p *Program) Uses(request graph.Edge, key Key) (uses []Mention, unfollowed, passed []Passage) {
	defer p.lock()()
	from := starts{stays: true, halts: func(s *state) bool { return s.derived || s.path.isPlain() }}
	places := p.clientSlots(request, flow.Sent)
	if from.backwards = p.seedsAt(places, key.Steps); key.InResponse {
		places = p.clientSlots(request, flow.Received)
		from.forwards, from.backwards = p.seedsAt(places, key.Steps), nil
	}
	if len(places) == 0 {
		return nil, []Passage{{Node: request.From}}, nil
	}
	lineage := p.lineage(from, graph.SoundSet)
	for _, s := range lineage.states {
		if s.body.node() == graph.None {
			continue
		}
		passage := Passage{p.g.FileOf(s.body.node()), slices.DeleteFunc(s.path.steps(), isOneOfMany)}
		isSame := func(other Passage) bool {
			return other.Node == passage.Node && slices.Equal(other.Steps, passage.Steps)
		}
		if !slices.ContainsFunc(passed, isSame) {
			passed = append(passed, passage)
		}
	}
	for _, f := range lineage.Findings {
		if f.Kind == Unfollowed && f.Node != graph.None {
			unfollowed = append(unfollowed, Passage{f.Node, slices.DeleteFunc(f.state.path.steps(), isOneOfMany)})
		}
	}
	isOtherWay := func(m Mention) bool { return m.stores == key.InResponse }
	return slices.DeleteFunc(p.mentionsOf(lineage), isOtherWay), unfollowed, passed
}

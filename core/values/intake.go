package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells what an endpoint's code does with the keys of a request, whatever library or idiom it uses. No
// reader of validators is complete, but code cannot refuse a request for a key without either reading that key or
// handing the whole body to something that does.

// A Line is one in the code of a node.
type Line struct {
	Node graph.Ref
	Line int
}

// An Intake is how an endpoint's code takes a request apart.
type Intake struct {
	// Keys holds those that the code spells.
	Keys map[string]bool
	// Computed holds the lines that test keys whose names are only known at run time.
	Computed []Line
	// IsHandedOn says that the whole body goes to code that is not followed.
	IsHandedOn bool
	// Code lists the functions that get the whole body.
	Code []graph.Ref

	endpoint graph.Ref
	bodies   []*body
}

// IntakeOf follows a request as far as the lines that read its keys.
func (p *Program) IntakeOf(endpoint graph.Ref) *Intake {
	defer p.lock()()
	if known := p.intakes[endpoint]; known != nil {
		return known
	}
	in := &Intake{Keys: map[string]bool{}, endpoint: endpoint}
	p.intakes[endpoint] = in
	in.IsHandedOn = p.followKey(endpoint, flow.AnyKey, func(s *state) bool {
		if !s.path.endsInAnyKey() {
			return true
		}
		in.add(s.body)
		for _, key := range p.keysReadAt(s) {
			in.Keys[key] = true
		}
		return false
	})
	for _, e := range p.g.StoredOut(endpoint) {
		if e.Type == graph.HandledBy {
			for _, b := range p.bodiesOf(e.To) {
				in.add(b)
			}
		}
	}
	if in.Keys[flow.AnyKey] {
		delete(in.Keys, flow.AnyKey)
		_, in.Computed = p.usesOf(endpoint, unspelledKey)
	}
	return in
}

// unspelledKey is one that only a computed name can read.
const unspelledKey = "\x00"

func (at *path) endsInAnyKey() bool {
	for at != nil && at.rest != nil {
		at = at.rest
	}
	return at != nil && at.Name == flow.AnyKey
}

// keysReadAt returns the keys that flows take from the object which a state has. It asks the flows, since the states
// after them are one wherever two keys go to the same place.
func (p *Program) keysReadAt(s *state) (keys []string) {
	holder, depth := s.path.steps(), s.path.length()-1
	isSame := func(a, b flow.Step) bool { return a.Name == b.Name }
	for _, at := range s.body.usesOf(s.slot).reads {
		steps := s.body.Flows[at].From.Path
		if len(steps) <= depth || !slices.EqualFunc(holder[:depth], steps[:depth], isSame) {
			continue
		}
		key := steps[depth].Name
		if field := p.shape(steps[depth].Shape).field(key); field != nil {
			key = keyOf(field, readKey)
		}
		// body.has(…) reads no key called "has".
		isMethod := isCallStep(key) || depth+1 < len(steps) && isCallStep(steps[depth+1].Name)
		if key != "" && key != flow.Element && !isMethod {
			keys = append(keys, key)
		}
	}
	return keys
}

func (in *Intake) add(b *body) {
	if !b.Binding && b.node() != graph.None && !slices.Contains(in.bodies, b) {
		in.bodies, in.Code = append(in.bodies, b), append(in.Code, b.node())
	}
}

// checks returns the slots of flow.Builder.Check in the code that gets the request.
func (in *Intake) checks() (places []place) {
	if in == nil {
		return nil
	}
	for _, b := range in.bodies {
		for at, slot := range b.Slots {
			if slot.Kind == flow.Required && slot.Name == flow.OwnCheck {
				places = append(places, place{b, int32(at)})
			}
		}
	}
	return places
}

// UsesOf returns the lines that take the value of a key, and those at which it decides something. To declare the key
// to a framework or in a schema is neither.
func (p *Program) UsesOf(in *Intake, key string) (reads, tests []Line) {
	defer p.lock()()
	return p.usesOf(in.endpoint, key)
}

func (p *Program) usesOf(endpoint graph.Ref, key string) (reads, tests []Line) {
	seen := map[*flow.Flow]bool{}
	p.followKey(endpoint, key, func(s *state) bool {
		if s.body.Binding || s.body.node() == graph.None {
			return false
		}
		for _, at := range s.body.usesOf(s.slot).reads {
			f := &s.body.Flows[at]
			fit, fits := p.fit(s.path, f.From.Path)
			// A loop over all keys takes each, but none in particular.
			if !fits || fit.rest != nil || seen[f] || key != unspelledKey && (fit.unsure || s.cameByAnyKey()) ||
				s.body.hiddenBefore(s.slot, s.path, at, true) > s.since || s.body.declaresBy(f) {
				continue
			}
			line := Line{s.body.node(), int(f.Line)}
			if seen[f], reads = true, append(reads, line); s.body.Slots[f.To.Slot].Kind == flow.Tested {
				tests = append(tests, line)
			}
		}
		return false
	})
	return reads, tests
}

// declaresBy recognises the flows of a schema: its demands, and its copy of each key of the object that it has tested.
func (b *body) declaresBy(f *flow.Flow) bool {
	if kind := b.Slots[f.To.Slot].Kind; kind != flow.Object {
		return kind == flow.Required
	}
	return slices.ContainsFunc(b.usesOf(f.From.Slot).reads, func(at int32) bool {
		other := &b.Flows[at]
		return b.Slots[other.To.Slot].Kind == flow.Tested && other.Line == f.Line &&
			len(other.From.Path) < len(f.From.Path)
	})
}

// followKey runs a search from a key of a request through the endpoint's middleware and handler, up to what is computed
// from it and where visit halts. It reports whether the search lost sight of the key.
func (p *Program) followKey(endpoint graph.Ref, key string, visit func(*state) (halts bool)) (isLost bool) {
	r := &keySearch{}
	r.search = p.newSearch(true, graph.SoundSet, r)
	r.within = func(*body) bool { return false }
	r.halts = func(s *state) bool {
		if s.derived || visit(s) {
			return true
		}
		if s.about().Kind == flow.Shared {
			r.lost(s, "", 0)
			return true
		}
		// Middleware gets the object that holds the request as the handler does.
		if s.body.Binding && s.about().Kind == flow.Argument && s.path.length() > 1 {
			r.startAtAround(endpoint, s)
		}
		return false
	}
	r.startAt(p.seedsAt(p.boundSlots(endpoint, flow.Request), []flow.Step{{Name: key}}))
	r.run()
	return r.isLost
}

type keySearch struct {
	probe
	isLost bool
}

func (r *keySearch) startAtAround(endpoint graph.Ref, argument *state) {
	for _, e := range r.g.Out(endpoint) {
		if e.Type != graph.Around {
			continue
		}
		for _, b := range r.bodiesOf(e.To) {
			if slot, has := b.slot(role{kind: flow.Parameter, index: 1}); has {
				r.start(place{b, slot}, argument.path, argument.grade, nil)
			}
			// The function that a factory returns is known by the factory's name.
			if slot, has := b.slot(role{kind: flow.Return}); has {
				given, _ := r.prefixed(flow.Value{Slot: slot}.Argument(0).Path, argument.path)
				r.offer(&state{position: position{place: place{b, slot}, path: given}, grade: argument.grade})
			}
		}
	}
}

func (r *keySearch) reached(*state) {}
func (r *keySearch) leaves(*state)  {}

func (r *keySearch) lost(s *state, _ string, _ int32) { r.isLost = r.isLost || !s.body.Binding }

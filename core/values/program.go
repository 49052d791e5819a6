package values

import (
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Program is the value flow of one graph, unpacked as questions need it. It is safe for concurrent use.
type Program struct {
	mu sync.Mutex
	g  *graph.Graph
	// index and statements are nil until they are needed.
	index      *graph.ValueIndex
	statements *data.Statements

	sets   map[int]*set
	shapes map[string]*shape
	paths  map[pathKey]*path
	// bodies counts those that were unpacked.
	bodies     int32
	sql        map[string]data.StatementValues
	keyedCalls map[site]*keyedCall
	hubs       map[hubKey]bool
	// demands is nil until it is needed.
	demands map[graph.Ref]Needs
	intakes map[graph.Ref]*Intake
	checks  map[place]map[graph.Ref]Needs
}

// A set is what one shard sent, with the places in it that name each id.
type set struct {
	*flow.Set
	bodies []*body
	calls  map[string][]site
	// slots is by the slot's Name, and for an entity by its mapping too.
	slots map[string][]place
}

// A site is a call, and a place is a slot.
type (
	site struct {
		body *body
		call int32
	}
	place struct {
		body *body
		slot int32
	}
)

func (p place) about() *flow.Slot { return &p.body.Slots[p.slot] }

type programKey struct{}

// Of returns the program of a graph, which keeps it.
func Of(g *graph.Graph) *Program {
	return graph.Derived(g, programKey{}, func() *Program {
		return &Program{
			g: g, sets: map[int]*set{}, shapes: map[string]*shape{}, paths: map[pathKey]*path{},
			sql: map[string]data.StatementValues{}, keyedCalls: map[site]*keyedCall{}, hubs: map[hubKey]bool{},
			intakes: map[graph.Ref]*Intake{}, checks: map[place]map[graph.Ref]Needs{},
		}
	})
}

// lock prepares for a question, and returns what ends it.
func (p *Program) lock() (unlock func()) {
	p.mu.Lock()
	if p.index == nil {
		p.index = p.g.IndexValues()
	}
	return p.mu.Unlock
}

// unpacked treats a malformed set as an empty one. Its functions then count as code that cannot be followed.
func (p *Program) unpacked(positions []int) []*set {
	sets := make([]*set, len(positions))
	for i, position := range positions {
		if p.sets[position] == nil {
			sent, err := flow.Unpack(p.g.ValueSet(position))
			if err != nil {
				sent = new(flow.Set)
			}
			p.sets[position] = p.newSet(sent)
		}
		sets[i] = p.sets[position]
	}
	return sets
}

func (p *Program) newSet(sent *flow.Set) *set {
	s := &set{Set: sent, calls: map[string][]site{}, slots: map[string][]place{}}
	for i := range sent.Summaries {
		p.bodies++
		b := &body{Summary: &sent.Summaries[i], g: p.g, number: p.bodies}
		s.bodies = append(s.bodies, b)
		for call := range b.Calls {
			for _, target := range b.Calls[call].Targets {
				s.calls[target] = append(s.calls[target], site{b, int32(call)})
			}
		}
		for at, slot := range b.Slots {
			if slot.Name != "" && slot.Kind != flow.Unknown {
				s.slots[slot.Name] = append(s.slots[slot.Name], place{b, int32(at)})
			}
			if slot.Kind == flow.Loaded || slot.Kind == flow.Stored {
				s.slots[slot.Detail] = append(s.slots[slot.Detail], place{b, int32(at)})
			}
		}
	}
	return s
}

func (p *Program) holding(text string) []*set { return p.unpacked(p.index.Holding(text)) }
func (p *Program) defining(id string) []*set  { return p.unpacked(p.index.Defining(id)) }

// slotsNaming returns the slots of these kinds that name a variable, a statement, a sender or a mapping.
func (p *Program) slotsNaming(name string, kinds ...flow.SlotKind) (places []place) {
	for _, s := range p.holding(name) {
		for _, at := range s.slots[name] {
			if slices.Contains(kinds, at.about().Kind) {
				places = append(places, at)
			}
		}
	}
	return places
}

func (p *Program) summaries(id string, binding bool) (bodies []*body) {
	for _, s := range p.defining(id) {
		for _, b := range s.bodies {
			if b.ID == id && b.Binding == binding {
				bodies = append(bodies, b)
			}
		}
	}
	return bodies
}

// bodiesOf returns the summaries of a node's own code. A copy that has none runs its original's.
func (p *Program) bodiesOf(n graph.Ref) []*body {
	bodies := p.summaries(p.g.ID(n), false)
	if original := p.g.Original(n); bodies == nil && original != n {
		return p.summaries(p.g.ID(original), false)
	}
	return bodies
}

// nodesOf returns the nodes that run a body: its own and the copies that have no summary, or a binding's endpoints.
func (p *Program) nodesOf(b *body) []graph.Ref {
	n := b.node()
	if n == graph.None {
		return nil
	}
	nodes := []graph.Ref{n}
	for _, copied := range p.g.Copies(n) {
		if p.summaries(p.g.ID(copied), b.Binding) == nil {
			nodes = append(nodes, copied)
		}
	}
	if !b.Binding {
		return nodes
	}
	var endpoints []graph.Ref
	for _, handler := range nodes {
		for e := range p.g.StoredIn(handler) {
			if e.Type == graph.HandledBy && !slices.Contains(endpoints, e.From) {
				endpoints = append(endpoints, e.From)
			}
		}
	}
	return endpoints
}

// bindingsOf is the inverse of nodesOf for an endpoint.
func (p *Program) bindingsOf(endpoint graph.Ref) (bindings []*body) {
	for _, e := range p.g.StoredOut(endpoint) {
		if e.Type != graph.HandledBy {
			continue
		}
		own := p.summaries(p.g.ID(e.To), true)
		if own == nil {
			own = p.summaries(p.g.ID(p.g.Original(e.To)), true)
		}
		bindings = append(bindings, own...)
	}
	return bindings
}

func (p *Program) sqlOf(statement string) data.StatementValues {
	values, known := p.sql[statement]
	if !known {
		values = p.allStatements().Values(statement)
		p.sql[statement] = values
	}
	return values
}

// allStatements has none for a graph without a data layer.
func (p *Program) allStatements() *data.Statements {
	if p.statements == nil {
		p.statements = new(data.Statements)
		if model, err := data.Open(p.g); err == nil {
			p.statements = model.Statements()
		}
	}
	return p.statements
}

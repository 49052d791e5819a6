package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// OfColumn returns the lineage of a column.
func (p *Program) OfColumn(n graph.Ref, floor graph.Grade) *Lineage {
	defer p.lock()()
	var from starts
	p.addColumn(&from, n)
	return p.lineage(from, floor)
}

func (p *Program) addColumn(from *starts, n graph.Ref) {
	sources := p.sourcesOf(n)
	from.forwards, from.silent = append(from.forwards, sources.seeds...), append(from.silent, sources.silent...)
	for _, s := range p.storesOf(n, nil) {
		for _, at := range s.sinks {
			from.backwards = append(from.backwards, at.seed)
			if !at.derived {
				from.stored = append(from.stored, p.objectsGiven(at.seed)...)
			}
		}
	}
}

// objectsGiven returns the objects that a sink takes its value from, which hold that value afterwards too.
func (p *Program) objectsGiven(sink seed) (objects []seed) {
	for _, at := range sink.body.usesOf(sink.slot).writes {
		f := &sink.body.Flows[at]
		fit, fits := p.fit(sink.path, f.To.Path)
		if !fits || fit.inside || f.Kind != flow.Copy || !sink.body.holdsObjects(f.From.Slot) {
			continue
		}
		if whole, ok := p.prefixed(f.From.Path, fit.rest); ok && !whole.isPlain() {
			objects = append(objects, seed{place: place{sink.body, f.From.Slot}, path: whole, grade: sink.grade, since: at + 1})
		}
	}
	return objects
}

// OfLine returns the lineage of what a line of a template shows or takes in, or nil if it has no binding.
func (p *Program) OfLine(nodes []graph.Ref, line int, floor graph.Grade) *Lineage {
	defer p.lock()()
	var from starts
	for _, n := range nodes {
		for _, b := range p.summaries(p.g.ID(n), false) {
			for at, slot := range b.Slots {
				start := seed{place: place{b, int32(at)}, grade: graph.Exact}
				if int(slot.Line) == line && slot.Kind == flow.Shown {
					from.backwards = append(from.backwards, start)
				} else if int(slot.Line) == line && slot.Kind == flow.Input {
					from.forwards = append(from.forwards, start)
				}
			}
		}
	}
	if from.forwards == nil && from.backwards == nil {
		return nil
	}
	return p.lineage(from, floor)
}

// OfFields returns the lineage of some fields together, or nil if no shape has any of them.
func (p *Program) OfFields(nodes []graph.Ref, floor graph.Grade) *Lineage {
	if len(nodes) == 0 {
		return nil
	}
	defer p.lock()()
	var from starts
	known := false
	for _, n := range nodes {
		if holders := p.holdersOf(p.g.ID(n)); holders.paths != nil {
			p.addField(&from, n, holders)
			known = true
		}
	}
	if !known {
		return nil
	}
	return p.lineage(from, floor)
}

func (p *Program) addField(from *starts, n graph.Ref, holders *holders) {
	for _, e := range p.g.StoredOut(n) {
		if e.Type == graph.Maps && p.g.Kind(e.To) == graph.KindColumn {
			p.addColumn(from, e.To)
		}
	}
	passed := map[*set]bool{}
	for _, id := range holders.order {
		for _, s := range p.holding(id) {
			for _, b := range s.bodies {
				if !passed[s] {
					holders.addUses(from, b)
				}
			}
			passed[s] = true
		}
	}
}

// holders are the shapes that have a field, themselves or in the objects inside them.
type holders struct {
	*Program
	order []string
	// paths leads from each to the field, by the shortest way.
	paths map[string][]flow.Step
}

func (p *Program) holdersOf(field string) *holders {
	h := &holders{Program: p}
	for _, s := range p.holding(field) {
		for _, declared := range s.Shapes {
			if at := slices.IndexFunc(declared.Fields, func(f flow.Field) bool { return f.ID == field }); at >= 0 {
				h.add(declared.ID, []flow.Step{{Name: declared.Fields[at].Name, Shape: declared.ID}})
			}
		}
	}
	for i := 0; i < len(h.order); i++ {
		for _, s := range p.holding(h.order[i]) {
			for j := range s.Shapes {
				h.addIfHolds(&s.Shapes[j], h.order[i])
			}
		}
	}
	return h
}

func (h *holders) add(shape string, steps []flow.Step) {
	if h.paths == nil {
		h.paths = map[string][]flow.Step{}
	}
	if h.paths[shape] == nil {
		h.paths[shape], h.order = steps, append(h.order, shape)
	}
}

func (h *holders) addIfHolds(outer *flow.Shape, inner string) {
	const mostSteps = 2*relationDepth + 1
	steps := h.paths[inner]
	if outer.Extends == inner {
		h.add(outer.ID, slices.Concat([]flow.Step{{Name: steps[0].Name, Shape: outer.ID}}, steps[1:]))
	}
	for _, field := range outer.Fields {
		if field.Shape != inner || len(steps) >= mostSteps {
			continue
		}
		first := []flow.Step{{Name: field.Name, Shape: outer.ID}}
		if field.Traits&flow.Many != 0 {
			first = append(first, flow.Step{Name: flow.Element})
		}
		h.add(outer.ID, slices.Concat(first, steps))
	}
}

// addUses starts both searches wherever a body names the field, or fills or writes a whole object that has it.
func (h *holders) addUses(from *starts, b *body) {
	add := func(end flow.Value, steps []flow.Step, stored bool) {
		whole, ok := h.prefixed(steps, nil)
		if !ok || !b.holdsObjects(end.Slot) {
			return
		}
		start := seed{place: place{b, end.Slot}, path: whole, grade: graph.Exact, since: int32(len(b.Flows))}
		if from.backwards = append(from.backwards, start); stored {
			from.stored = append(from.stored, start)
		}
	}
	for i := range b.Flows {
		f := &b.Flows[i]
		if steps := h.upToField(f.From.Path); steps != nil {
			add(f.From, steps, false)
			from.forwards = append(from.forwards, h.readAt(b, f.From.Slot, steps)...)
		}
		if steps := h.upToField(f.To.Path); steps != nil {
			add(f.To, steps, true)
		}
		switch inside := h.paths[f.Shape]; {
		case inside == nil:
		case f.Kind == flow.Encode:
			add(f.From, slices.Concat(f.From.Path, inside), false)
			from.forwards = append(from.forwards, h.readAt(b, f.From.Slot, slices.Concat(f.From.Path, inside))...)
		case f.Kind == flow.Decode || len(inside) == 1:
			add(f.To, slices.Concat(f.To.Path, inside), true)
		}
	}
}

func (h *holders) readAt(b *body, slot int32, steps []flow.Step) []seed {
	if whole, ok := h.prefixed(steps, nil); ok {
		return []seed{{place: place{b, slot}, path: whole, grade: graph.Exact}}
	}
	return nil
}

// upToField returns the start of a path that ends at the field, if it passes there.
func (h *holders) upToField(steps []flow.Step) []flow.Step {
	for i, s := range steps {
		if inside := h.paths[s.Shape]; len(inside) == 1 && inside[0].Name == s.Name {
			return steps[:i+1]
		}
	}
	return nil
}

package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Mention is a line that spells the key or field under which a value is kept there.
type Mention struct {
	// Node is the code that the line is in.
	Node graph.Ref
	Line int32
	Name string
	// Field is None for a key that no shape declares.
	Field graph.Ref
	// Bound says that the line shows the value or takes it in.
	Bound bool

	stores bool
}

// OwnFields returns the fields that a column is read into or written from, with no other field in between.
func (p *Program) OwnFields(column graph.Ref) (fields []graph.Ref) {
	defer p.lock()()
	isInField := func(s *state) bool { return s.derived || p.fieldAt(s.path.innermost()) != graph.None }
	from := starts{halts: isInField, stays: true}
	p.addColumn(&from, column)
	from.stored = nil
	for _, f := range p.lineage(from, graph.SoundSet).Findings {
		if f.Kind == InField {
			fields = append(fields, f.Node)
		}
	}
	return fields
}

// Mentions follows the value of a column or a field, but not into the fields that belong to something else.
// It returns the fields that carry it and the lines that spell where it is.
func (p *Program) Mentions(n graph.Ref, foreign func(field graph.Ref) bool) (fields []graph.Ref, mentions []Mention) {
	defer p.lock()()
	from := starts{halts: func(s *state) bool { return s.derived || foreign(p.fieldAt(s.path.innermost())) }}
	if p.g.Kind(n) == graph.KindColumn {
		p.addColumn(&from, n)
	} else {
		p.addField(&from, n, p.holdersOf(p.g.ID(n)))
	}
	lineage := p.lineage(from, graph.SoundSet)
	for _, f := range lineage.Findings {
		if f.Kind == InField && !foreign(f.Node) {
			fields = append(fields, f.Node)
		}
	}
	mentions = slices.DeleteFunc(p.mentionsOf(lineage), func(m Mention) bool { return foreign(m.Field) })
	for _, f := range lineage.Findings {
		if f.Kind == Shown || f.Kind == Entered {
			mentions = append(mentions, Mention{Node: f.Node, Line: f.Line, Field: graph.None, Bound: true})
		}
	}
	return fields, mentions
}

func (p *Program) mentionsOf(l *Lineage) (mentions []Mention) {
	seen := map[Mention]bool{}
	for _, s := range l.states {
		if s.via == nil || s.body.node() == graph.None {
			continue
		}
		for _, at := range []*state{s.previous, s} {
			for i, end := range []flow.Value{s.via.From, s.via.To} {
				if at.derived || end.Slot != at.slot || !spellsInnermost(end.Path, at.path) {
					continue
				}
				last := at.path.innermost()
				m := Mention{
					Node: s.body.node(), Line: s.via.Line, Name: last.Name, Field: p.fieldAt(last), stores: i == 1,
				}
				if !seen[m] {
					seen[m], mentions = true, append(mentions, m)
				}
			}
		}
	}
	return mentions
}

// spellsInnermost reports whether the steps of a flow's end go as far as a path's last field, and name it.
func spellsInnermost(steps []flow.Step, at *path) (spells bool) {
	for i := 0; at != nil; i, at = i+1, at.rest {
		if !isOneOfMany(at.Step) {
			spells = i < len(steps) && !isOneOfMany(steps[i])
		}
	}
	return spells
}

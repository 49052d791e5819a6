package values

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Carrier is an endpoint, a statement or a template's code that has a field's own value.
type Carrier struct {
	Node graph.Ref
	Line int32
	// Field is None if it cannot be told.
	Field graph.Ref
	Grade graph.Grade
}

// Carriers returns what an edit of the fields behind a lineage bears on.
func (p *Program) Carriers(l *Lineage) (carriers []Carrier) {
	defer p.lock()()
	for _, f := range l.Findings {
		carrier := Carrier{Node: f.Node, Line: f.Line, Grade: f.Grade}
		switch f.Kind {
		case InRequest, InResponse, Shown, Entered:
		case InColumn:
			carrier.Node, _ = p.g.Find(f.state.about().Name)
		default:
			continue
		}
		if carrier.Node != graph.None && (!f.Derived || f.Kind == Shown) {
			carrier.Field = p.fieldAt(f.state.way(true, nil)[0].path.innermost())
			carriers = append(carriers, carrier)
		}
	}
	return carriers
}

func (p *Program) fieldAt(s flow.Step) graph.Ref {
	n := graph.None
	if field := p.shape(s.Shape).field(s.Name); field != nil {
		n, _ = p.g.Find(field.ID)
	}
	return n
}

// innermost returns the last step that is a field.
func (at *path) innermost() (last flow.Step) {
	for ; at != nil; at = at.rest {
		if !isOneOfMany(at.Step) {
			last = at.Step
		}
	}
	return last
}

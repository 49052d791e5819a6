package values

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// RowReads says who takes one column out of a statement's rows. The statement need not return it any longer.
type RowReads struct {
	// Direct are the lines that surely read it from the row itself, and Indirect the others: they may have
	// another object in hand, or read a field that the column would fill.
	Direct, Indirect []Mention
	// Holders is the code that the row passes through, and Unfollowed that part of it which lost sight of the row.
	Holders, Unfollowed []graph.Ref
}

// ReadsOfRow follows a statement's rows to the first lines that name a column of them.
func (p *Program) ReadsOfRow(statement graph.Ref, table, name string) (reads RowReads) {
	defer p.lock()()
	from := starts{halts: func(s *state) bool { return s.derived || p.isReadAt(s) }}
	isDescribed := false
	for _, id := range p.statementIDs(statement) {
		for _, at := range p.slotsNaming(id, flow.Row, flow.ReadColumn, flow.Loaded) {
			isDescribed = true
			paths := p.columnPaths(at, columnNamed(table, name))
			if at.about().Kind == flow.Row {
				paths = []*path{p.link(step{flow.Step{Name: name}, columnName}, nil)}
			}
			for _, to := range paths {
				from.forwards = append(from.forwards, seed{place: at, path: to, grade: graph.Exact})
			}
		}
	}
	if !isDescribed {
		for e := range p.g.In(statement) {
			if e.Type == graph.Executes {
				reads.Holders, reads.Unfollowed = append(reads.Holders, e.From), append(reads.Unfollowed, e.From)
			}
		}
	}
	lineage := p.lineage(from, graph.SoundSet)
	refilling := refillers(lineage.states, name)
	for _, s := range lineage.states {
		if !hasLeft(s, refilling) {
			p.addRowState(&reads, s)
		}
	}
	// Who comes by another way may still share the row with that code.
	isRefilling := func(m Mention) bool { return slices.Contains(refilling, m.Node) }
	if refilling != nil && !slices.ContainsFunc(reads.Direct, isRefilling) {
		reads.Direct, reads.Indirect = nil, append(reads.Direct, reads.Indirect...)
	}
	if slices.ContainsFunc(lineage.states, p.entersClass) {
		if slices.ContainsFunc(lineage.states, func(s *state) bool { return p.isRefilledAt(s, name) }) {
			return RowReads{}
		}
		return RowReads{Indirect: append(reads.Direct, reads.Indirect...)}
	}
	for _, f := range lineage.Findings {
		if f.Kind == Unfollowed && f.Node != graph.None && f.state.path.innermost().Shape == "" &&
			!hasLeft(f.state, refilling) {
			reads.Unfollowed = append(reads.Unfollowed, f.Node)
		}
	}
	return reads
}

func (p *Program) addRowState(reads *RowReads, s *state) {
	n := s.body.node()
	switch {
	case n == graph.None || p.g.Flags(n).Has(graph.Test):
	case p.isReadAt(s):
		key := s.previous.path.innermost()
		m := Mention{Node: n, Line: s.via.Line, Name: key.Name, Field: p.fieldAt(key)}
		if key.Shape == "" && s.previous.grade == graph.Exact {
			reads.Direct = append(reads.Direct, m)
		} else {
			reads.Indirect = append(reads.Indirect, m)
		}
	case !s.derived && s.path.innermost().Shape == "" && !slices.Contains(reads.Holders, n):
		reads.Holders = append(reads.Holders, n)
	}
}

// refillers returns the code that stores a value of its own under the column's name in the row.
func refillers(states []*state, column string) (nodes []graph.Ref) {
	for _, s := range states {
		stores := func(f flow.Flow) bool {
			return f.To.Slot == s.slot && len(f.To.Path) > 0 && f.To.Path[len(f.To.Path)-1].Name == column
		}
		hasRow := !s.derived && s.path.innermost().Name == column && s.path.innermost().Shape == ""
		if hasRow && s.body.node() != graph.None && slices.ContainsFunc(s.body.Flows, stores) {
			nodes = append(nodes, s.body.node())
		}
	}
	return nodes
}

// hasLeft reports whether the way to a state leads through some code, and out of it again.
func hasLeft(s *state, code []graph.Ref) bool {
	if code == nil || slices.Contains(code, s.body.node()) {
		return false
	}
	for ; s != nil; s = cmp.Or(s.previous, s.call) {
		if slices.Contains(code, s.body.node()) {
			return true
		}
	}
	return false
}

// entersClass reports whether a state has put the row into an object of a class, or made JSON of one.
func (p *Program) entersClass(s *state) bool {
	return s.via != nil && !p.isReadAt(s) && (s.via.Shape != "" || s.path.innermost().Shape != "")
}

// isRefilledAt reports whether code that has such an object gives the column's field a value of its own.
func (p *Program) isRefilledAt(s *state, column string) bool {
	if s.body.node() == graph.None || p.g.Kind(s.body.node()) == graph.KindStatement {
		return false
	}
	field := step{flow.Step{Name: column}, columnWords}
	return slices.ContainsFunc(s.body.Flows, func(f flow.Flow) bool {
		last := len(f.To.Path) - 1
		return last >= 0 && f.To.Path[last].Shape != "" && field.names(f.To.Path[last].Name)
	})
}

// isReadAt reports whether code came to a state by naming the value's key. A statement's own mapping is no such code.
func (p *Program) isReadAt(s *state) bool {
	if s.via == nil || s.via.From.Slot != s.previous.slot || !spellsInnermost(s.via.From.Path, s.previous.path) {
		return false
	}
	return s.body.node() != graph.None && p.g.Kind(s.body.node()) != graph.KindStatement
}

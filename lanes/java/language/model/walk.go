package model

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Walk follows values from one expression. The walks that it starts share its budget of steps.
type Walk struct{ limits *limits }

// BeginWalk starts a walk from e, which must be ended.
func (e Expr) BeginWalk() Walk {
	if !e.Exists() {
		return Walk{}
	}
	l := &e.Frame.file.w.limits
	l.walks++
	if l.walks == 1 {
		l.steps, l.frames = 0, nil
	}
	return Walk{l}
}

// End ends the walk.
func (w Walk) End() {
	if w.limits != nil {
		w.limits.walks--
	}
}

// Spend counts steps, and reports whether the walk may go on. If not, a gap will say so.
func (w Walk) Spend(steps int) bool {
	w.limits.steps += steps
	return !w.Exceeds(stepCap, w.limits.steps)
}

// Exceeds reports whether count is past a cap, and if so has the linker report that cap.
func (w Walk) Exceeds(c fact.Cap, count int) bool {
	exceeded := c.Exceeded(count)
	if exceeded {
		w.limits.reach(c)
	}
	return exceeded
}

// step reports whether the current walk may go on from e. If not, e counts as an origin of its own.
func (e Expr) step() bool { return Walk{&e.Frame.file.w.limits}.Spend(1) }

// walkFrameAt is frameAt, but gives one walk the same frame each time, so that the
// walk sees the cycle in a field whose new value is made from its old one.
func (f *File) walkFrameAt(n ir.ID) *Frame {
	l, key := &f.w.limits, bodyKey{f, n}
	if l.walks == 0 {
		return f.frameAt(n)
	}
	if l.frames == nil {
		l.frames = map[bodyKey]*Frame{}
	}
	if l.frames[key] == nil {
		l.frames[key] = f.frameAt(n)
	}
	return l.frames[key]
}

// Precedes reports whether the call or assignment e has been made by the time that use is read.
func (e Expr) Precedes(use Expr) bool {
	for ; e.Exists(); e = e.Frame.Caller.Expr {
		for at := use; at.Exists(); at = at.Frame.Caller.Expr {
			if at.Frame == e.Frame {
				tree, made, read := e.tree(), e.Node(), at.Node()
				return tree.Nodes[made].End <= tree.Nodes[read].End && (made >= read || !tree.Contains(made, read))
			}
		}
	}
	return true
}

// Assignments returns the operations that give a Var a new value, in source order.
func (e Expr) Assignments() (changes []Expr) {
	for _, read := range e.Reads() {
		if change := read.Parent(); change.Kind() == ir.Assign && change.node == read.node-1 {
			changes = append(changes, change)
		}
	}
	return changes
}

package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A Need says what a method's facts depend on: its receiver, then its first parameters. Each
// is zero, or the number of calls between the method and the code that asks. Counting the calls
// makes a need disappear among methods that call each other, once an edit removes its cause.
type Need [16]uint8

// MaxDistance is how many calls away a receiver or an argument can still be followed.
const MaxDistance = 8

// dispatchDistance is where a need for the choice among overrides starts counting. Those
// are everywhere in code built on visitors, so they are carried less far than a framework's.
const dispatchDistance = MaxDistance - 4

// unrecorded is the distance of a question that the context at hand may answer, but that is worth no copy.
const unrecorded = MaxDistance + 1

// Receiver returns the distance at which the receiver is needed, or zero.
func (n Need) Receiver() uint8 { return n[0] }

// Arguments reports whether any parameter is needed.
func (n Need) Arguments() bool { return [len(n) - 1]uint8(n[1:]) != [len(n) - 1]uint8{} }

// ByFramework reports whether a framework asked, and not just the choice among overrides.
// An original stands for every such choice, but not for what only a caller can tell a framework.
func (n Need) ByFramework() bool {
	return slices.ContainsFunc(n[:], func(d uint8) bool { return d != 0 && d < dispatchDistance })
}

// Need returns what has been asked of f that only a caller could answer.
func (f *Frame) Need() Need { return f.need }

// Consulted reports whether any answer in f came from its Caller.
func (f *Frame) Consulted() bool { return f.consulted }

// require records that the receiver, in slot zero, or a parameter was asked about.
func (f *Frame) require(slot int) {
	w := f.walk()
	switch need := (requirement{f, slot, w.distance}); {
	case slot >= len(f.need) || w.distance > MaxDistance:
	case w.depth > 0:
		w.needs = append(w.needs, need)
	default:
		need.record()
	}
}

type requirement struct {
	frame    *Frame
	slot     int
	distance uint8
}

func (r requirement) record() {
	if known := &r.frame.need[r.slot]; *known == 0 || r.distance < *known {
		*known = r.distance
	}
}

// PublishNeed says what linking found a method to need of its callers, for NeedOf.
func PublishNeed(task *lane.Task, methodID string, need Need) {
	task.Publish(index.Needs.And(lane.NewKey(methodID)), string(need[:]))
}

// NeedOf returns what linking has found m to need of its callers.
func NeedOf(m *symbols.Method) (need Need) {
	if !m.HasBody() {
		return need
	}
	if found := m.Source().World().Unsettled(index.Needs.And(m.Key())); len(found) > 0 {
		copy(need[:], found[0].Value)
	}
	return need
}

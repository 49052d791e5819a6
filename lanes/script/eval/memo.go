package eval

import (
	"reflect"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A place is a node under a context.
type place struct {
	node ir.Node
	env  *Env
}

// An answer is a remembered value, with the caps that it ran into. Whoever gets it runs into them too.
type answer struct {
	value   *Value
	reached Limits
	// pending is set while the value is computed.
	pending bool
}

// A memo holds the answer for each place. It is a hash table of its own because nearly every step of evaluation
// asks it, and because its memory can then serve one file after another.
type memo struct {
	// slots hold positions in entries, plus one.
	slots   []int32
	entries []memoEntry
}

type memoEntry struct {
	place
	answer
}

var spareMemos = sync.Pool{New: func() any { return &memo{} }}

// find returns the position of a place's entry, which is empty if it is new.
func (m *memo) find(at place) int {
	if 2*len(m.entries) >= len(m.slots) {
		m.grow()
	}
	slot := m.slotOf(at)
	if m.slots[slot] == 0 {
		m.entries = append(m.entries, memoEntry{place: at})
		m.slots[slot] = int32(len(m.entries))
	}
	return int(m.slots[slot]) - 1
}

func (m *memo) slotOf(at place) int {
	const odd = 0x9e3779b97f4a7c15
	file, env := reflect.ValueOf(at.node.File).Pointer(), reflect.ValueOf(at.env).Pointer()
	mask := len(m.slots) - 1
	slot := int(((uint64(file)*odd+uint64(env))*odd+uint64(at.node.At))*odd>>33) & mask
	for m.slots[slot] != 0 && m.entries[m.slots[slot]-1].place != at {
		slot = (slot + 1) & mask
	}
	return slot
}

func (m *memo) grow() {
	const fewestSlots = 256
	m.slots = append(m.slots[:0], make([]int32, max(fewestSlots, 4*len(m.slots)))...)
	for i := range m.entries {
		m.slots[m.slotOf(m.entries[i].place)] = int32(i + 1)
	}
}

// entry returns the position of a place in the Evaluator's memo.
func (e *Evaluator) entry(at place) int {
	if e.memo == nil {
		e.memo, _ = spareMemos.Get().(*memo)
	}
	return e.memo.find(at)
}

// Release gives the Evaluator's memory to the next one. No question may be under way.
func (e *Evaluator) Release() {
	if m := e.memo; m != nil {
		clear(m.entries)
		e.memo, m.slots, m.entries = nil, m.slots[:0], m.entries[:0]
		spareMemos.Put(m)
	}
}

// once computes a value for a place a single time. A cycle sees Anything.
func (e *Evaluator) once(n ir.Node, env *Env, compute func() *Value) *Value {
	at := e.entry(place{n, env})
	switch known := &e.memo.entries[at].answer; {
	case known.value != nil:
		e.reached |= known.reached
		return known.value
	case known.pending:
		e.refusals++
		return Anything
	default:
		known.pending = true
	}
	before, start := e.TakeLimits(), e.steps
	v := compute()
	kept := answer{value: v, reached: e.reached}
	// A later question may get further with a value that was cut short, unless it took most of a whole budget itself.
	if e.steps >= e.limit && e.steps-start < maxSteps/2 {
		kept = answer{}
	}
	e.memo.entries[at].answer = kept
	e.reached |= before
	return v
}

// remember keeps compute's result under a key, unless it met a cycle or the end of the budget
// and so suits only this question.
func remember[K comparable](e *Evaluator, answers *map[K]answer, key K, compute func() *Value) *Value {
	if known, ok := (*answers)[key]; ok {
		e.reached |= known.reached
		return known.value
	}
	refusals, before := e.refusals, e.TakeLimits()
	v := compute()
	if e.refusals == refusals {
		store(answers, key, answer{value: v, reached: e.reached})
	}
	e.reached |= before
	return v
}

// store makes a map when it is first needed, which for most Evaluators is never.
func store[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

package dependency

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

type memo struct {
	Record
	value any
	caps  []fact.Cap
}

// Memo returns compute's result, which it calls once for each key. Whoever asks depends on all that
// compute read. Keys are compared as interfaces, so give yours a type of their own. A compute that
// asks for its own key gets the zero value.
func Memo[T any](t *Tracker, key any, compute func() T) T {
	m := t.memos[key]
	if m == nil {
		m = &memo{}
		t.memos[key] = m
		previous, reached := t.Enter(&m.Record), t.TakeCaps()
		m.value = compute()
		m.caps, t.reached = t.reached, reached
		m.scratch, m.final = Scratch{}, true
		t.Leave(previous)
	}
	t.Use(&m.Record)
	t.Reach(m.caps...)
	if !m.final {
		t.Distrust()
	}
	value, _ := m.value.(T)
	return value
}

package script

import "sync"

// A cell is something that a unit read. It goes stale once, and for good.
type cell struct {
	stale bool
	// reads is set when the cell is itself the result of a unit.
	reads   []*cell
	checked int
	// renew, if set, repeats that unit and reports whether its result is the same.
	renew func() bool
}

// isStale must not run while units do.
func (c *cell) isStale(generation int) bool {
	if !c.stale && c.checked != generation {
		c.checked = generation
		for _, read := range c.reads {
			if read.isStale(generation) {
				c.stale = c.renew == nil || !c.renew()
				break
			}
		}
	}
	return c.stale
}

// A table remembers answers, each with its cell.
type table[K comparable, V any] struct {
	mutex   sync.RWMutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	cell
	value V
}

// get returns the entry for key. Two goroutines may both compute it; one answer is kept.
func (t *table[K, V]) get(key K, compute func(K) V) *entry[V] {
	if e := t.find(key); e != nil {
		return e
	}
	return t.put(key, &entry[V]{value: compute(key)})
}

func (t *table[K, V]) find(key K) *entry[V] {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return t.entries[key]
}

func (t *table[K, V]) put(key K, e *entry[V]) *entry[V] {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if earlier := t.entries[key]; earlier != nil && !earlier.stale {
		return earlier
	}
	if t.entries == nil {
		t.entries = map[K]*entry[V]{}
	}
	t.entries[key] = e
	return e
}

// sweep drops the entries that no longer hold, and marks them stale.
func (t *table[K, V]) sweep(holds func(K, *entry[V]) bool) {
	for key, e := range t.entries {
		if !holds(key, e) {
			e.stale = true
			delete(t.entries, key)
		}
	}
}

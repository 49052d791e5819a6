package model

import "slices"

// A record lists what one computation read: keys, and the results of other computations.
type record struct {
	keys   []Key
	uses   []*record
	user   *record // the last to use this one, which spares most repeats
	visit  int
	bodies map[bodyKey]*binder
	last   *binder
	// final marks a finished memo, which can be flattened once for all its users.
	final bool
	flat  *Dependencies
}

func (w *World) use(r *record) {
	if r.user != w.current && r != w.current {
		r.user = w.current
		w.current.uses = append(w.current.uses, r)
	}
}

func (w *World) read(key Key) { w.current.keys = append(w.current.keys, key) }

// enter uses r and charges it with what is read until leave.
func (w *World) enter(r *record) (previous *record) {
	w.use(r)
	previous, w.current = w.current, r
	return previous
}

func (w *World) leave(previous *record) { w.current = previous }

// Dependencies are the keys that some work read, shortened to save room: a clash only
// links a file needlessly.
type Dependencies struct {
	keys []uint32 // sorted
	// shared holds those of large memos, such as the subtypes of a class that everything extends.
	shared []*Dependencies
}

// Track runs work and returns what it depends on. If reliable is false the source has a
// cycle: the world must be dropped, and the results stand only if this was its first work.
func (w *World) Track(work func()) (d *Dependencies, reliable bool) {
	root := &record{}
	w.current, w.tracked = root, w.tracked+1
	work()
	d = w.flatten(root)
	*root = record{}
	return d, !w.cyclic
}

func (w *World) flatten(root *record) *Dependencies {
	const large = 64
	if root.flat != nil {
		return root.flat
	}
	w.visit++
	root.visit, root.flat = w.visit, &Dependencies{}
	var keys []uint32
	var shared []*record
	for stack := []*record{root}; len(stack) > 0; {
		r := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, key := range r.keys {
			keys = append(keys, uint32(key))
		}
		for _, used := range r.uses {
			switch {
			case used.visit == w.visit:
			case used.final && len(used.uses) > large:
				shared = append(shared, used)
			default:
				stack = append(stack, used)
			}
			used.visit = w.visit
		}
	}
	slices.Sort(keys)
	root.flat.keys = slices.Clone(slices.Compact(keys))
	for _, r := range shared {
		root.flat.shared = append(root.flat.shared, w.flatten(r))
	}
	return root.flat
}

// Changes answers which work a set of changed keys affects.
type Changes struct {
	keys    []uint32
	verdict map[*Dependencies]bool
}

// NewChanges returns the changes that keys stand for.
func NewChanges(changed []Key) Changes {
	keys := make([]uint32, len(changed))
	for i, key := range changed {
		keys[i] = uint32(key)
	}
	slices.Sort(keys)
	return Changes{slices.Compact(keys), map[*Dependencies]bool{}}
}

// Affect reports whether d holds a changed key.
func (c Changes) Affect(d *Dependencies) bool {
	few, many := c.keys, d.keys
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, key := range few {
		if _, found := slices.BinarySearch(many, key); found {
			return true
		}
	}
	return slices.ContainsFunc(d.shared, func(shared *Dependencies) bool {
		if _, known := c.verdict[shared]; !known {
			c.verdict[shared] = false // ends a cycle
			c.verdict[shared] = c.Affect(shared)
		}
		return c.verdict[shared]
	})
}

// Spent reports whether the world should make way for a new one. What it holds is mostly about
// files already done, and by now resolving the rest again costs little beside the work it served.
func (w *World) Spent() bool { return w.tracked >= max(256, len(w.files)/4) }

// Abandon makes Track report its work as unreliable, after a panic left the world half built.
func (w *World) Abandon() { w.cyclic = true }

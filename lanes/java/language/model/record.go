package model

import "github.com/cascade-graph/cascade/plugin-sdk/lane"

// A record lists what one computation read: keys, and the results of other computations.
type record struct {
	keys   []lane.Key
	uses   []*record
	user   *record // the last to use this one, which spares most repeats
	visit  int
	bodies map[bodyKey]*binder
	last   *binder
	// final marks a finished memo, which can be flattened once for all its users.
	final      bool
	flattening bool
	flat       *lane.Reads
}

func (w *World) use(r *record) {
	if r.user != w.current && r != w.current {
		r.user = w.current
		w.current.uses = append(w.current.uses, r)
	}
}

func (w *World) read(key lane.Key) { w.current.keys = append(w.current.keys, key) }

// enter uses r and charges it with what is read until leave.
func (w *World) enter(r *record) (previous *record) {
	w.use(r)
	previous, w.current = w.current, r
	return previous
}

func (w *World) leave(previous *record) { w.current = previous }

// Track runs work and returns what it read. If reliable is false the source has a cycle: the
// world must be dropped, and the results stand only if this was its first work.
func (w *World) Track(work func()) (reads *lane.Reads, reliable bool) {
	root := &record{}
	w.root, w.current, w.tracked = root, root, w.tracked+1
	work()
	reads = w.flatten(root)
	*root = record{}
	return reads, !w.cyclic
}

// flatten gathers the keys of all that root uses. Those of a large memo, such as the subtypes of
// a class that everything extends, are kept once and shared.
func (w *World) flatten(root *record) *lane.Reads {
	const large = 64
	if root.flat != nil {
		return root.flat
	}
	w.visit++
	root.visit, root.flattening = w.visit, true
	keys := w.keyBuffer[:0]
	var memos []*record
	for stack := []*record{root}; len(stack) > 0; {
		r := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		keys = append(keys, r.keys...)
		for _, used := range r.uses {
			switch {
			case used.visit == w.visit:
			case used.final && len(used.uses)+len(used.keys) > large && !used.flattening:
				memos = append(memos, used)
			default:
				stack = append(stack, used)
			}
			used.visit = w.visit
		}
	}
	w.keyBuffer = nil // the calls below need their own
	shared := make([]*lane.Reads, len(memos))
	for i, memo := range memos {
		shared[i] = w.flatten(memo)
	}
	root.flat, root.flattening, w.keyBuffer = w.program.record.NewReads(keys, shared), false, keys
	return root.flat
}

// Spent reports whether the world should make way for a new one. What it holds is mostly about
// files already done, and by now resolving the rest again costs little beside the work it served.
func (w *World) Spent() bool { return w.tracked >= max(256, len(w.files)/4) }

// KeepsNeeds reports whether the world remembers an answer that rests on Method.Needs, which
// may be different in the next round of linking.
func (w *World) KeepsNeeds() bool { return w.keepsNeeds }

// Abandon makes Track report its work as unreliable, after a panic left the world half built.
func (w *World) Abandon() { w.cyclic = true }

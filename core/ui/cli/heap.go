package cli

import "runtime/debug"

// The ballast is never touched and so takes no memory. It counts as heap, which spares a short command
// the many collections of a heap that starts near nothing. A server drops it, to hold less garbage.
var ballast []byte //nolint:unused // it only has to be reachable

func tuneHeap() {
	// Most of the heap is a graph that stays, so Go's default of letting it double wastes memory.
	const growthPercent = 50
	debug.SetGCPercent(growthPercent)
	ballast = make([]byte, 32<<20)
}

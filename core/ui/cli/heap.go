package cli

import (
	"runtime"
	"runtime/debug"
)

// tuneHeap sets the collector's pace. Call the result when the work is done.
func tuneHeap() (done func()) {
	// Most of the heap is a graph that stays, so Go's default of letting it double wastes memory.
	const growthPercent = 50
	debug.SetGCPercent(growthPercent)
	// The ballast is never touched and so takes no memory. It counts as heap, which
	// spares a short command the many collections of a heap that starts near nothing.
	ballast := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(ballast) }
}

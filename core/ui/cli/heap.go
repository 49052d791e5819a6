package cli

import (
	"runtime"
	"runtime/debug"
)

// tuneHeap puts the first collection off, which spares a short command the many collections of a heap
// that starts near nothing. From then on most of the heap is a graph that stays, and Go's default
// of letting it double would waste memory.
func tuneHeap() {
	const firstGrowthPercent, growthPercent = 1000, 50
	debug.SetGCPercent(firstGrowthPercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, growthPercent)
}

// Package heap paces the garbage collector for a process whose heap is mostly data that stays,
// such as summaries or a graph. lane.Serve does it for a lane.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// Go's default of letting a large heap double would waste memory.
	leastGrowthPercent = 50
	// smallestHeap is the size that Go grows from when less is live.
	smallestHeap = 4 << 20
)

// Pace lets the heap grow between two collections by half, or by headroom bytes if that is more.
// The headroom spares a small heap most of its collections.
func Pace(headroom int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	room := max(headroom, int(asked.Load()))
	debug.SetGCPercent(max(leastGrowthPercent, room/(max(int(live[0].Value.Uint64()), smallestHeap)/100)))
	runtime.AddCleanup(new([64]byte), Pace, headroom) // which runs after the next collection
}

var asked atomic.Int64

// Widen raises the headroom of Pace, for work that makes much garbage beside the data that stays.
func Widen(headroom int) { asked.Store(int64(headroom)) }

package dependency

import (
	"errors"
	"runtime"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// limits is what a tracker counts to keep its work finite.
type limits struct {
	reached []fact.Cap
	// lookups counts towards the next look at the stack.
	lookups uint32
}

// Reach notes that caps cut an answer short.
func (l *limits) Reach(caps ...fact.Cap) {
	for _, c := range caps {
		if !slices.Contains(l.reached, c) {
			l.reached = append(l.reached, c)
		}
	}
}

// TakeCaps returns the caps that were reached since it was last called.
func (l *limits) TakeCaps() []fact.Cap {
	reached := l.reached
	l.reached = nil
	return reached
}

const (
	// maxStackFrames is several times what the most deeply nested file that is parsed needs.
	maxStackFrames = 200_000
	// stackInterval makes the cost of counting frames negligible.
	stackInterval = 1 << 17
)

var errRunaway = errors.New("resolving it recurses without end")

// WatchStack turns runaway recursion into a panic, which costs one file. Left alone it
// would overflow the stack, which ends the process. The most basic look-ups call it, so
// it also catches a framework's recursion.
func (l *limits) WatchStack() {
	l.lookups++
	if l.lookups%stackInterval == 0 {
		panicIfTooDeep()
	}
}

func panicIfTooDeep() {
	var beyond [1]uintptr
	if runtime.Callers(maxStackFrames, beyond[:]) > 0 {
		panic(errRunaway)
	}
}

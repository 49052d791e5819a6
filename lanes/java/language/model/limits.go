package model

import (
	"errors"
	"runtime"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The caps that can make the model leave something out. See World.TakeCaps.
var (
	stepCap      = fact.Cap{Most: 5000, Of: "steps in following one value"}
	calleeCap    = fact.Cap{Most: 2 * MaxDistance, Of: "nested calls in following one value"}
	subclassCap  = fact.Cap{Most: 64, Of: "subclasses of a generic class for one call"}
	supertypeCap = fact.Cap{Most: 256, Of: "supertypes of one class"}
)

// limits is what a world counts to keep its work finite.
type limits struct {
	reached []fact.Cap
	// walks counts the nested walks over values, which share one budget of steps.
	walks, steps int
	// frames holds those that the walks made for code which sets a field. See walkFrameAt.
	frames map[bodyKey]*Frame
	// lookups counts towards the next look at the stack.
	lookups uint32
}

func (l *limits) reach(caps ...fact.Cap) {
	for _, c := range caps {
		if !slices.Contains(l.reached, c) {
			l.reached = append(l.reached, c)
		}
	}
}

// apart runs work with a budget of its own, so that its result does not depend on
// who asks first, and returns the caps that it reached.
func (l *limits) apart(work func()) []fact.Cap {
	outer := *l
	l.reached, l.walks = nil, 0
	work()
	reached := l.reached
	l.reached, l.walks, l.steps, l.frames = outer.reached, outer.walks, outer.steps, outer.frames
	return reached
}

// TakeCaps returns the caps that cut an answer short since it was last called.
func (w *World) TakeCaps() []fact.Cap {
	reached := w.limits.reached
	w.limits.reached = nil
	return reached
}

const (
	// maxStackFrames is several times what the most deeply nested file that is parsed needs.
	maxStackFrames = 200_000
	// stackInterval makes the cost of counting frames negligible.
	stackInterval = 1 << 13
)

var errRunaway = errors.New("resolving it recurses without end")

// watchStack turns runaway recursion into a panic, which costs one file. Left alone it
// would overflow the stack, which ends the process. The model's most basic look-ups
// call it, so it also catches a framework's recursion.
func (w *World) watchStack() {
	w.limits.lookups++
	if w.limits.lookups%stackInterval == 0 {
		panicIfTooDeep()
	}
}

func panicIfTooDeep() {
	var beyond [1]uintptr
	if runtime.Callers(maxStackFrames, beyond[:]) > 0 {
		panic(errRunaway)
	}
}

package eval

import (
	"errors"
	"runtime"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Limits is a set of the caps that made an answer less than it could be.
type Limits uint16

// The caps of evaluation and of linking. Each is far above what ordinary code needs.
const (
	limitSteps Limits = 1 << iota
	limitBriefSteps
	limitDepth
	limitAlternatives
	limitAssignments
	limitAdjustments
	limitAncestors
	limitSpellings
	limitChoices
	limitText
	// LimitAllowance is reached when all questions together have taken the steps that Allow gave.
	LimitAllowance
)

// StringLimits are the caps that leave holes in strings, and cost no other kind of value anything.
const StringLimits = limitSpellings | limitChoices | limitText

const (
	maxSteps   = 50_000
	briefSteps = 1_000
	maxDepth   = 400
	// maxAlternatives leaves room for a map of every view in an application.
	maxAlternatives = 512
	maxAssignments  = 24
	// maxAdjustments bounds the assignments such as x.a = prefix + x.a that are followed for one property.
	maxAdjustments = 2
	maxAncestors   = 64
	maxSpellings   = 32
	// maxChoices bounds the names that one part of a string may be; with more it is a hole.
	maxChoices = 12
	maxText    = 1 << 16
	// FileAllowance is the least that Allow is given for a file, about ten times what the hardest real ones take.
	FileAllowance = 1_000_000
)

// caps are in the order of the bits of Limits.
var caps = [...]fact.Cap{
	{Most: maxSteps, Of: "steps to follow one value"},
	{Most: briefSteps, Of: "steps to follow a name that is not called"},
	{Most: maxDepth, Of: "nested steps to follow one value"},
	{Most: maxAlternatives, Of: "possible values of one expression"},
	{Most: maxAssignments, Of: "assignments to one variable or field"},
	{Most: maxAdjustments, Of: "assignments that build on one property"},
	{Most: maxAncestors, Of: "supertypes of one class"},
	{Most: maxSpellings, Of: "spellings of one string"},
	{Most: maxChoices, Of: "choices for one part of a string"},
	{Most: maxText, Of: "bytes in one string"},
	{Most: FileAllowance, Of: "steps to follow the values of one file"},
}

// Caps lists the set.
func (l Limits) Caps() (reached []fact.Cap) {
	for i, c := range caps {
		if l&(1<<i) != 0 {
			reached = append(reached, c)
		}
	}
	return reached
}

// TakeLimits returns the caps that the answers since its last call ran into, and forgets them.
func (e *Evaluator) TakeLimits() Limits {
	reached := e.reached
	e.reached = 0
	return reached
}

// AddLimits counts caps that another Evaluator ran into, on behalf of this one.
func (e *Evaluator) AddLimits(reached Limits) { e.reached |= reached }

// Ignoring runs work, and forgets those of the caps that it reaches which are in the set.
func (e *Evaluator) Ignoring(set Limits, work func()) {
	before := e.reached
	work()
	e.reached = before | e.reached&^set
}

// Allow sets how many more steps the Evaluator may take.
func (e *Evaluator) Allow(steps int) { e.allowance = steps }

// Exhausted reports whether the allowance is used up, so that every answer is now Unknown.
func (e *Evaluator) Exhausted() bool { return e.allowance <= 0 }

// descend accounts for one step. When it allows the step, ascend must follow.
func (e *Evaluator) descend() bool {
	e.CheckStack()
	if e.depth == 0 {
		e.steps = 0
	}
	switch {
	case e.allowance <= 0:
		e.reached |= LimitAllowance
	case e.steps >= e.limit:
		e.outOfSteps()
	case e.depth >= maxDepth:
		e.reached |= limitDepth
	default:
		e.depth++
		e.steps++
		e.allowance--
		return true
	}
	e.refusals++
	return false
}

func (e *Evaluator) ascend() { e.depth-- }

// chargeUnion counts the work that a large union costs whoever gets it, which no step shows.
func (e *Evaluator) chargeUnion(size int) {
	const perStep = 16
	e.steps, e.allowance = e.steps+size/perStep, e.allowance-size/perStep
	if size > maxAlternatives {
		e.reached |= limitAlternatives
	}
}

func (e *Evaluator) outOfSteps() {
	switch e.limit {
	case maxSteps:
		e.reached |= limitSteps
	case briefSteps:
		e.reached |= limitBriefSteps
	default: // in a function whose written type stands in for its body
	}
}

var errRecursion = errors.New("it recursed without end")

// CheckStack panics when the goroutine's stack is deeper than any finite work makes it. A panic
// costs one file, while Go cannot recover from the overflow that would follow. Every step calls
// it, so it also guards the frameworks that evaluate as they recurse.
func (e *Evaluator) CheckStack() {
	const interval, maxFrames = 1 << 14, 50_000
	e.checks++
	if e.checks%interval == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		panic(errRecursion)
	}
}

// Package verdict decides whether a change is safe.
package verdict

// A Verdict is the outcome of judging a change.
type Verdict string

// The verdicts.
const (
	Breaks     Verdict = "breaks"     // something is certain to fail
	Incomplete Verdict = "incomplete" // nothing is, but something that could is out of sight
	Safe       Verdict = "safe"
)

// Package gate judges a run against the last accepted one, so that an analysis
// that has gone wrong never replaces a good one.
package gate

// A Verdict is what the gate made of a run.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "passed"
	// Baseline is the verdict on a first run, and on one that the user accepted.
	Baseline Verdict = "baseline"
	// Rejected is the verdict on a graph that is never published.
	Rejected Verdict = "rejected"
	// Unjudged is the verdict on a graph that was built for one request.
	Unjudged Verdict = "unjudged"
)

// A Share is how many of some things analysis understood.
type Share struct {
	Understood int `json:"understood"`
	Total      int `json:"total"`
}

// Quality holds the figures that the gate watches.
type Quality struct {
	Files      Share `json:"filesParsed"`
	Statements Share `json:"statementsParsed"`
	Calls      Share `json:"callsResolved"`
}

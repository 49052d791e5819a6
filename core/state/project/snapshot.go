package project

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/state/gate"
)

// Freshness says how a snapshot relates to the saved files.
type Freshness string

// The kinds of freshness.
const (
	Current     Freshness = "current"     // the inputs were checked for this very request
	Unknown     Freshness = "unknown"     // they were not checked
	Provisional Freshness = "provisional" // built for one request and not published
)

// A Snapshot is one whole generation. It never changes, and stays valid while
// later ones are built.
type Snapshot struct {
	Graph   *graph.Graph
	Project string
	// Root is the absolute folder that paths are relative to; empty when the
	// pack is served without its source.
	Root       string
	Generation string
	Freshness  Freshness
	// Caveat says why the freshness is Unknown, or why the gate refused a Provisional graph.
	Caveat  string
	Verdict gate.Verdict
	Scope   Scope
	Report  Report
	// Configuration lists the graph's files that are no source, and whose text must not be given out.
	Configuration []string

	fingerprint     fingerprint
	verifyStructure func() error
}

// VerifyStructure checks the stored structure index against its digest and the
// pack. Structure tools call it before they answer. The error is an *Error.
func (s *Snapshot) VerifyStructure() error {
	if s.verifyStructure == nil {
		return nil
	}
	return s.verifyStructure()
}

// Scope says what was read and what was not.
type Scope struct {
	// Roots are "." and the extra roots.
	Roots        []string    `json:"roots"`
	Lanes        []LaneScope `json:"lanes"`
	SkippedLanes []string    `json:"skippedLanes,omitempty"`
	LeftOut      []LeftOut   `json:"leftOut,omitempty"`
	Unread       []Unread    `json:"unread,omitempty"`
}

// A LaneScope is the share of the project that one lane read.
type LaneScope struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Files   int    `json:"files"`
	// Tests counts the test files among Files.
	Tests int `json:"tests,omitempty"`
}

// What discovery did not select.
type (
	LeftOut = discover.LeftOut
	Unread  = discover.Unread
)

// A Report says how the analysis behind a snapshot went.
type Report struct {
	// Files counts the source files that lanes were given to own.
	Files   int          `json:"files"`
	Quality gate.Quality `json:"quality"`
	// Notes are the choices that analysis made, such as a dialect or an inferred prefix.
	Notes       []string           `json:"notes,omitempty"`
	Diagnostics []graph.Diagnostic `json:"diagnostics,omitempty"`
}

// Progress describes a refresh that is under way.
type Progress struct {
	Stage string
	// Done and Total count files. Done starts again when an edit forces another pass.
	Done, Total int
}

// RefreshState says what the refresh machinery is doing.
type RefreshState string

// The states.
const (
	Idle       RefreshState = "idle"
	Refreshing RefreshState = "refreshing"
	Failed     RefreshState = "failed"
	Off        RefreshState = "off" // --no-watch or --pack
)

// A Status is what is known without checking any input.
type Status struct {
	// Snapshot is the last accepted generation, with freshness Unknown; nil when there is none.
	Snapshot    *Snapshot
	Refresh     RefreshState
	LastFailure *Error
}

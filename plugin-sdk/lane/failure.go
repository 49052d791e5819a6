package lane

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// guard turns a panic into an error that says where it happened.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicError{cause, debug.Stack()}
		}
	}()
	return work()
}

type panicError struct {
	cause any
	stack []byte
}

func (e *panicError) Error() string { return fmt.Sprintf("panic: %v\n%.2500s", e.cause, e.stack) }

// forShard drops a panic's stack, whose addresses would make a shard differ from run to run.
func forShard(err error) error {
	if crash, ok := errors.AsType[*panicError](err); ok {
		return fmt.Errorf("the lane failed on this file: %v", crash.cause)
	}
	return err
}

// A failure is why a file has no summary, or why a unit has no facts.
type failure struct {
	err error
	// gap is set when the lane itself may not know of the failure.
	gap fact.GapKind
}

func (r *Run) noteFailure(name string, f failure) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, noted := r.failures[name]; !noted {
		r.failures[name] = f
	}
}

func (r *Run) hasFailed(name string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	_, failed := r.failures[name]
	return failed
}

// reportFailures gives each failed file its one diagnostic, unless the lane has spoken for it.
// One with a gap is reported even then.
func (r *Run) reportFailures() {
	for name, f := range r.failures {
		file, _ := r.File(name)
		diagnostics := []fact.Diagnostic{{Message: f.err.Error()}}
		switch {
		case file.Owned && r.live[name] == "":
			r.Emit(&fact.Shard{Key: name, File: name, Status: fact.Failed, Diagnostics: diagnostics})
		case f.gap != "":
			gap := fact.Gap{Kind: f.gap, Name: name, Reason: f.err.Error()}
			r.Emit(&fact.Shard{
				Key: "failure:" + name, File: file.Path, Gaps: []fact.Gap{gap}, Diagnostics: diagnostics,
			})
		}
	}
}

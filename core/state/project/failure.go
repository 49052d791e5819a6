package project

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A failure is given again for the same inputs, so that a broken project does not cost an analysis
// for every request.
type failure struct {
	fingerprint fingerprint
	err         *Error
	// count is how often these inputs have failed in a row.
	count   int
	retryAt time.Time
}

// newFailure follows previous, which may be nil. A lane that was killed is tried again at once, a few
// times. After that, and after a lane's own crash, the wait doubles, for memory or disk may be short.
func newFailure(previous *failure, f fingerprint, cause error) *failure {
	const freeRetries, longestDoubling = 3, 6
	failed := &failure{fingerprint: f, err: explain(cause), count: 1}
	if previous != nil && previous.fingerprint.Inputs == f.Inputs && previous.fingerprint.Engine == f.Engine {
		failed.count += previous.count
	}
	waits := failed.count
	if wire.Interrupted(cause) {
		waits -= freeRetries
	}
	if waits > 0 {
		failed.retryAt = time.Now().Add(time.Minute << min(waits-1, longestDoubling))
	}
	return failed
}

// stands reports whether trying the same inputs again would be in vain. The gate never changes its mind.
func (f *failure) stands() bool { return f != nil && (f.err.Rejected || time.Now().Before(f.retryAt)) }

// explain gives any failure of a refresh its code and remedy.
func explain(err error) *Error {
	if explained, ok := errors.AsType[*Error](err); ok {
		return explained
	}
	explained := &Error{Code: RefreshFailed, Message: err.Error()}
	if lane, ok := errors.AsType[*host.LaneError](err); ok {
		explained.Remedy = "any earlier pack stays; `cascade analyze --skip-lane " + lane.Lane +
			"` runs without that lane"
	}
	return explained
}

// The last failure is kept in the cache, so that the status command of a later process can give it.
const failureEntry = "failure"

func (p *Project) noteFailure(err *Error) *Error {
	p.mu.Lock()
	repeated := p.lastFailure != nil && p.lastFailure.Message == err.Message
	p.lastFailure = err
	p.mu.Unlock()
	if !repeated && p.watching() {
		content, _ := json.Marshal(err) // plain data always has a JSON form
		p.store.Cache().Write(failureEntry, content)
	}
	return err
}

func (p *Project) recallFailure() {
	var err *Error
	if json.Unmarshal(p.store.Cache().Read(failureEntry), &err) == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.lastFailure = err
	}
}

func (p *Project) forgetFailure() {
	p.mu.Lock()
	failed := p.lastFailure != nil
	p.lastFailure = nil
	p.mu.Unlock()
	if failed {
		p.store.Cache().Remove(failureEntry)
	}
}

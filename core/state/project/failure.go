package project

import (
	"encoding/json"
	"errors"

	"github.com/cascade-graph/cascade/core/analysis/host"
)

// A failure stands until its inputs change or the process ends.
type failure struct {
	fingerprint fingerprint
	err         *Error
}

// explain gives any failure of a refresh its code and remedy.
func explain(err error) *Error {
	if explained, ok := errors.AsType[*Error](err); ok {
		return explained
	}
	explained := &Error{Code: RefreshFailed, Message: err.Error()}
	if lane, ok := errors.AsType[*host.LaneError](err); ok {
		explained.Remedy = "any earlier pack stays; `cascade analyze --skip-lane " + lane.Lane + "` runs without that lane"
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

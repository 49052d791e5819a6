package tools

import (
	"errors"
	"fmt"

	"github.com/cascade-graph/cascade/core/state/project"
)

// The codes of an Error.
const (
	BadArgument   = project.BadArgument
	NotFound      = "not-found"
	Ambiguous     = "ambiguous"
	StaleSource   = "stale-source"
	OutsideRoot   = "outside-root"
	NoExtent      = "no-extent"
	NotAnalyzed   = project.NotAnalyzed
	RefreshFailed = project.RefreshFailed
)

// An Error is why a tool gave no answer. Its texts put tools and arguments in
// backquotes, as `code_search` or `mode=heuristic`, and the command line
// respells those as commands and flags.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	// Candidates are the ids that fit an ambiguous target, or the near misses of an unknown one.
	Candidates []string `json:"candidates,omitempty"`
	// Rejected says that the gate refused the refresh.
	Rejected bool `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error without a remedy.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Try sets the remedy.
func (e *Error) Try(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

// AsError gives any failure a code of the contract.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if known, ok := errors.AsType[*project.Error](err); ok {
		return &Error{Code: known.Code, Message: known.Message, Remedy: known.Remedy, Rejected: known.Rejected}
	}
	return &Error{Code: RefreshFailed, Message: err.Error()}
}

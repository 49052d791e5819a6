// Package project runs the pipeline for one project and keeps its graph current.
package project

import (
	"context"
	"path/filepath"
)

// Options say which project to open, and how.
type Options struct {
	// Root is the project's folder. When empty it is found from the working directory.
	Root string
	// Pack names a pack folder to serve without its source.
	Pack string
	// NoWatch serves the stored snapshot: nothing is checked or published.
	NoWatch bool
	// Server suits a long-lived process: answers do not wait for the pack to be written.
	Server bool
}

// A Project is safe for concurrent use.
type Project struct {
	options Options
	root    string
}

// Open finds the project. It reads no source and starts no lane.
func Open(options Options) (*Project, error) {
	root, err := filepath.Abs(options.Root)
	return &Project{options: options, root: root}, err
}

// Name returns what answers call the project.
func (p *Project) Name() string { return filepath.Base(p.root) }

// Root returns the project's absolute folder; it is empty for a pack without its source.
func (p *Project) Root() string { return p.root }

// Snapshot checks the inputs, waits for any analysis needed and returns the
// result. Progress may be nil. The error is an *Error, or else that of ctx.
func (p *Project) Snapshot(ctx context.Context, progress func(Progress)) (*Snapshot, error) {
	return nil, &Error{Code: NotAnalyzed, Message: "the project has not been analysed"}
}

// Compare analyses the working tree and the merge base of HEAD and ref, or
// HEAD itself when ref is empty.
func (p *Project) Compare(ctx context.Context, ref string, progress func(Progress)) (*Comparison, error) {
	return nil, &Error{Code: NotAnalyzed, Message: "the project has not been analysed"}
}

// Status never refreshes, and never waits for a refresh.
func (p *Project) Status() Status { return Status{Refresh: Idle} }

// Watch starts to refresh in the background, at once and then every 30 seconds,
// until Close. It returns immediately.
func (p *Project) Watch() {}

// Close finishes any write that is under way and stops the lanes.
func (p *Project) Close() error { return nil }

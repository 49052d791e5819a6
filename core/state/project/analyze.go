package project

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/core/input/profile"
)

// AnalyzeOptions are the flags of `cascade analyze`.
type AnalyzeOptions struct {
	// Invocation replaces the recorded one, unless it is nil. Its paths are as
	// the user typed them.
	Invocation *Invocation
	// Cold uses no cache.
	Cold           bool
	AcceptBaseline bool
}

// An Outcome is an accepted analysis.
type Outcome struct {
	Snapshot   *Snapshot
	Invocation Invocation
	// Parsed and Reused count the source files that were and were not read anew.
	Parsed, Reused int
	// Unchanged says that the published generation was current already.
	Unchanged bool
	// Disowned says that the store held state from another folder, which was not used.
	Disowned bool
}

// Analyze brings the project up to date, and returns once the result is published.
func (p *Project) Analyze(ctx context.Context, options AnalyzeOptions, progress func(Progress)) (*Outcome, error) {
	if options.Invocation != nil {
		inv, err := p.resolve(*options.Invocation)
		if err != nil {
			return nil, err
		}
		options.Invocation = &inv
	}
	var outcome *Outcome
	err := p.perform(ctx, progress, func(ctx context.Context) (err error) {
		outcome, err = p.refresh(ctx, refreshRequest{explicit: true, AnalyzeOptions: options})
		return err
	})
	if err == nil {
		err = outcome.Snapshot.VerifyStructure()
	}
	if err != nil {
		return nil, err
	}
	if err := p.awaitWritten(); err != nil {
		return nil, err
	}
	return outcome, nil
}

// resolve checks flags, and makes their paths relative to the root.
func (p *Project) resolve(typed Invocation) (Invocation, error) {
	if err := data.CheckDialect(typed.Dialect); err != nil {
		return typed, &Error{Code: BadArgument, Message: err.Error()}
	}
	inv := Invocation{Selection: typed.MapPaths(p.locate)}
	if typed.Profile != "" {
		inv.Profile = p.locate(typed.Profile)
	}
	var known []string
	for _, lane := range host.Find(nil) {
		known = append(known, lane.Name)
	}
	for _, name := range slices.Concat(inv.SkipLanes, slices.Sorted(maps.Keys(inv.LaneRoots))) {
		if !slices.Contains(known, name) {
			return typed, &Error{
				Code:    BadArgument,
				Message: fmt.Sprintf("there is no lane %q", name),
				Remedy:  "the lanes found are: " + strings.Join(slices.Compact(known), ", "),
			}
		}
	}
	return inv, nil
}

// locate reads a relative path from the working directory or, when only that finds something, from the root.
func (p *Project) locate(typed string) string {
	path, _ := filepath.Abs(typed)
	if fromRoot := filepath.Join(p.root, typed); !filepath.IsAbs(typed) && !exists(path) && exists(fromRoot) {
		path = fromRoot
	}
	// The root is a real path, so one that reaches it through a link must become real too.
	for dir, rest := path, ""; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			if resolved, err := filepath.EvalSymlinks(dir); err == nil {
				return profile.Relative(p.root, filepath.Join(resolved, rest))
			}
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return profile.Relative(p.root, path)
}

// exists takes a glob for its folder.
func exists(path string) bool {
	if wildcard := strings.IndexAny(path, "*?{"); wildcard >= 0 {
		path = filepath.Dir(path[:wildcard+1])
	}
	_, err := os.Stat(path)
	return err == nil
}

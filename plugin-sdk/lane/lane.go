// Package lane is all that a Go program needs to be a Cascade lane: implement
// Lane, and call Serve from the main function of cascade-lane-<name>.
//
// The host starts a Run with the list of files and the hashes of the shards that it holds, and
// the lane answers with the shards that differ. Two optional helpers make that cheap, and both
// outlast the process. A Cache keeps what was extracted from each file, so that only edited files
// are parsed. A Record keeps what each file's link looked up, so that only the files which an
// edit can affect are linked. Either may be lost or damaged at any time, which costs only work.
package lane

import (
	"context"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// The parts of the protocol that a lane fills in or reads.
type (
	Description = wire.Description
	RootRule    = wire.RootRule
	SkipRule    = wire.SkipRule
	Setting     = wire.Setting
	File        = wire.File
	Sample      = wire.Sample
)

// A Lane turns source files into facts.
//
// One value serves run after run, never two at once, and may remember what it
// likes. It is replaced by a new one whenever that memory could mislead: after
// a run that failed or was cancelled, and when the root, the settings, the
// dialect, the library rows or an unselected file that it looked at has changed. One
// that keeps a Record is also replaced when a file was saved while it was being read.
type Lane interface {
	// Describe says which files the lane wants. Protocol is filled in for it.
	Describe() Description
	// Analyze calls Run.Emit or Run.Keep for every shard that now exists.
	Analyze(ctx context.Context, run *Run) error
}

// A Sampler is a Lane that offers projects for `cascade lanes test` to run it on.
type Sampler interface {
	Samples() []Sample
}

// Serve runs the lane for the host that started this process, and returns when it is done.
func Serve[L Lane](newLane func() L) {
	wire.Serve(newProcess(Local(newLane)))
}

// Local returns the lane as a host sees it, without a process in between.
func Local[L Lane](newLane func() L) wire.Service {
	return &service{newLane: func() Lane { return newLane() }}
}

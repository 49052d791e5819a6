package lane

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cascade-graph/cascade/plugin-sdk/library"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Run is one analysis. Its methods are safe for concurrent use.
type Run struct {
	// Files are all that match the lane's patterns, ordered by path.
	Files []File
	// Roots are the repositories analysed: "." and any extra roots.
	Roots []string
	// Settings hold the profile's values for the lane's Description.Settings.
	Settings map[string]any
	// Dialect is set when the user chose one.
	Dialect string
	// Libraries are the profile's rows; see library.NewTable.
	Libraries []library.Row

	ctx     context.Context
	fail    context.CancelCauseFunc
	request *wire.AnalyzeRequest
	memory  *memory
	out     *outbox
	// unsettled says that a selected file was saved after the host hashed it.
	unsettled atomic.Bool

	mutex    sync.Mutex
	live     map[string]string  // the hash of each shard emitted or kept
	parsed   map[string]bool    // the owned files that were read
	failures map[string]failure // by the path of an owned file, or the name of a unit
	atEnd    []func()
}

func newRun(
	ctx context.Context, fail context.CancelCauseFunc, request *wire.AnalyzeRequest, m *memory,
	send func(*wire.AnalyzeResponse) error,
) *Run {
	return &Run{
		Files: request.Files, Roots: request.Roots, Settings: request.Settings, Dialect: request.Dialect,
		Libraries: request.Libraries,
		ctx:       ctx, fail: fail, request: request, memory: m, out: &outbox{send: send, fail: fail},
		live: make(map[string]string, len(request.Held)), parsed: map[string]bool{}, failures: map[string]failure{},
	}
}

// File returns the selected file at path.
func (r *Run) File(path string) (File, bool) { return wire.Find(r.Files, path) }

// Parallel calls work for each i below count, on all cores. It stops early, with
// an error, when the run is cancelled or work panics.
func (r *Run) Parallel(count int, work func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, cmp.Or(cores, runtime.GOMAXPROCS(0))) {
		workers.Go(func() {
			err := guard(func() error {
				for i := int(next.Add(1)) - 1; i < count && r.ctx.Err() == nil; i = int(next.Add(1)) - 1 {
					work(i)
					r.out.active.Store(true)
				}
				return nil
			})
			if err != nil {
				r.fail(err)
			}
		})
	}
	workers.Wait()
	return context.Cause(r.ctx)
}

func (r *Run) finish() error {
	r.reportFailures()
	outcome := &wire.Outcome{Probes: r.memory.probeList()}
	for _, file := range r.Files {
		if r.parsed[file.Path] {
			outcome.Parsed++
		} else if file.Owned {
			outcome.Reused++
		}
	}
	for key := range r.request.Held {
		if _, live := r.live[key]; !live {
			outcome.Gone = append(outcome.Gone, key)
		}
	}
	slices.Sort(outcome.Gone)
	for _, finish := range r.atEnd {
		finish()
	}
	r.memory.sent = r.live
	r.out.flush(outcome)
	return context.Cause(r.ctx)
}

// onEnd has finish called when the run has succeeded.
func (r *Run) onEnd(finish func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.atEnd = append(r.atEnd, finish)
}

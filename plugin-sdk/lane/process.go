package lane

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/heap"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

const (
	heapHeadroom = 160 << 20
	quietPeriod  = 5 * time.Second
)

// cores is how many goroutines work at once. It is zero outside a lane's own process.
var cores int

// A process serves a lane that has the process to itself, and gives memory back once runs have stopped coming.
type process struct {
	wire.Service
	release *time.Timer
}

func newProcess(service wire.Service) *process {
	heap.Pace(heapHeadroom)
	// While none of its processors is idle, Go takes one away from each thread that calls a parser in C,
	// and wakes every few microseconds to do so. A spare one saves all that switching.
	cores = runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	return &process{service, time.AfterFunc(quietPeriod, debug.FreeOSMemory)}
}

func (p *process) Analyze(
	ctx context.Context, request *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error,
) error {
	p.release.Stop()
	defer p.release.Reset(quietPeriod)
	return p.Service.Analyze(ctx, request, send)
}

package lane

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

const (
	// Most of a lane's heap is summaries that stay, so Go's default of letting it double wastes memory.
	heapGrowthPercent = 50
	// The ballast is never touched and so takes no memory. It counts as heap, which
	// spares a small project the many collections of a heap that starts near nothing.
	ballastBytes = 32 << 20
	quietPeriod  = 5 * time.Second
)

// frugal serves a lane in a process of its own, and gives memory back once runs have stopped coming.
type frugal struct {
	wire.Service
	ballast []byte
	release *time.Timer
}

func newFrugal(service wire.Service) *frugal {
	debug.SetGCPercent(heapGrowthPercent)
	return &frugal{service, make([]byte, ballastBytes), time.AfterFunc(quietPeriod, debug.FreeOSMemory)}
}

func (f *frugal) Analyze(ctx context.Context, request *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error) error {
	f.release.Stop()
	defer f.release.Reset(quietPeriod)
	return f.Service.Analyze(ctx, request, send)
}

package lane

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

const (
	batchBytes       = 256 << 10
	progressInterval = 100 * time.Millisecond
)

// outbox batches a run's shards into messages.
type outbox struct {
	send func(*wire.AnalyzeResponse) error
	fail func(error)

	extracted atomic.Int64
	// active is set by any sign of work. Progress is sent only then, so that a
	// lane that hangs falls silent and its host can tell.
	active atomic.Bool

	mutex  sync.Mutex
	shards [][]byte
	bytes  int
}

func (o *outbox) add(shard []byte) {
	o.mutex.Lock()
	o.shards = append(o.shards, shard)
	o.bytes += len(shard)
	full := o.bytes >= batchBytes
	o.mutex.Unlock()
	if full {
		o.flush(nil)
	}
}

func (o *outbox) flush(done *wire.Outcome) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	response := &wire.AnalyzeResponse{Shards: o.shards, Extracted: int(o.extracted.Load()), Done: done}
	if err := o.send(response); err != nil {
		o.fail(err)
	}
	o.shards, o.bytes = nil, 0
}

func (o *outbox) reportProgress() (stop func()) {
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if o.active.Swap(false) {
					o.flush(nil)
				}
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}

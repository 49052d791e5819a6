// Package parallel spreads independent work over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do with every index below count, and returns when all are done.
// Workers take neighbouring indexes in batches, so cheap work stays cheap.
func For(count int, do func(i int)) {
	workers := min(runtime.GOMAXPROCS(0), count)
	batch := max(1, min(32, count/(8*max(workers, 1))))
	var next atomic.Int64
	work := func() {
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= count {
				return
			}
			for i := end - batch; i < min(end, count); i++ {
				do(i)
			}
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

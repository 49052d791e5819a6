package project

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/analysis/pipeline"
	"github.com/cascade-graph/cascade/core/state/store"
)

// A publication writes an accepted generation behind the answers that already use it.
type publication struct {
	generation *generation
	// stats and checkpoint, when not nil, are stored for the next process.
	stats      []byte
	checkpoint *pipeline.Checkpoint
	// lock is handed over by a refresh that held it, and otherwise taken later.
	lock *store.Lock
}

// acceptAndPublish returns before the write. The caller holds mu. Only the newest publication
// waits, so a burst of saves keeps no more graphs in memory than one save does.
func (p *Project) acceptAndPublish(pub *publication) {
	p.accepted, p.absent, p.invocation = pub.generation, nil, pub.generation.Invocation
	if p.pending != nil {
		pub.lock = cmp.Or(pub.lock, p.pending.lock)
	}
	p.pending = pub
	p.queued++
	if p.written == nil {
		p.written = make(chan struct{})
		p.background.Go(p.writePending)
	}
}

func (p *Project) writePending() {
	for more := true; more; {
		err := p.publish(p.takePending())
		p.releaseMemorySoon()
		p.mu.Lock()
		p.unwritten = nil
		if err != nil {
			p.unwritten = storeError(err)
		}
		more = p.pending != nil
		if !more {
			close(p.written)
			p.written = nil
		}
		p.mu.Unlock()
	}
}

// takePending waits for a pause, so that a burst of saves ends in one write and leaves the cores to
// the answers meanwhile. A publication that holds the lock keeps other processes waiting, and goes at once.
func (p *Project) takePending() *publication {
	const pause = 500 * time.Millisecond
	p.mu.Lock()
	defer p.mu.Unlock()
	for quiet := false; !quiet && p.pending.lock == nil && p.life.Err() == nil; {
		queued := p.queued
		p.mu.Unlock()
		select {
		case <-time.After(pause):
		case <-p.life.Done():
		}
		p.mu.Lock()
		quiet = p.queued == queued && !p.refreshing
	}
	pub := p.pending
	p.pending = nil
	return pub
}

func storeError(err error) *Error {
	return &Error{
		Code: RefreshFailed, Message: fmt.Sprintf("the analysis cannot be stored: %v", err),
		Remedy: "make .cascade a writable folder with room on its disk; until then, queries analyse in memory",
	}
}

func (p *Project) publish(pub *publication) error {
	lock := pub.lock
	defer func() { lock.Release() }()
	if lock == nil {
		// Close does not cancel this write, so it must not wait for ever on another process.
		const longestWait = 10 * time.Second
		ctx, cancel := context.WithTimeout(context.Background(), longestWait)
		defer cancel()
		var err error
		if lock, err = p.store.Lock(ctx); err != nil {
			if ctx.Err() != nil {
				return nil // whoever holds the lock is about to publish
			}
			return err
		}
	}
	if p.superseded(pub) {
		return nil
	}
	// Each entry vouches for itself, so the cache may run ahead of the pack.
	var caching sync.WaitGroup
	defer caching.Wait()
	if pub.checkpoint != nil {
		caching.Go(func() {
			cache := p.store.Cache()
			cache.Write(statsEntry, pub.stats)
			pub.checkpoint.Store(cache)
		})
	}
	draft, err := lock.Draft(pub.generation.graph, pub.generation.record, pub.generation.run())
	if err != nil {
		return err
	}
	defer draft.Discard()
	p.mu.Lock()
	defer p.mu.Unlock()
	err = draft.Commit()
	p.mark = p.store.Mark()
	return err
}

// superseded reports whether this process has a newer generation, or another
// has published one. The next check adopts that one, along with its selection.
func (p *Project) superseded(pub *publication) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	mark := p.store.Mark()
	return p.accepted != pub.generation || mark != p.mark && mark != ""
}

// awaitWritten waits for this process's publications, and returns the failure of the last.
func (p *Project) awaitWritten() *Error {
	p.mu.Lock()
	written := p.written
	p.mu.Unlock()
	if written != nil {
		<-written
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unwritten
}

package project

import (
	"runtime/debug"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/analysis/pipeline"
)

// warmUp takes the lanes and a pipeline through the unchanged inputs, so that the
// first save is as quick as any other. It shares nothing with the checks but the
// lanes, and whatever needs those waits for the pipeline that it hands over.
func (p *Project) warmUp() {
	handOver, done := make(chan *pipeline.Pipeline, 1), make(chan struct{})
	p.work.Lock()
	cold := p.pipeline == nil
	if cold {
		p.warming = handOver
	}
	p.work.Unlock()
	if !cold {
		return
	}
	go func() {
		defer close(done)
		defer close(handOver)
		// A fault here comes back in the first real run, which reports it.
		defer func() { _ = recover() }()
		p.warmPipeline(handOver)
	}()
	select {
	case <-done:
	case <-p.life.Done():
		// That is time for a lane that was starting to be cleared away. Merging has nothing to lose.
		const grace = 100 * time.Millisecond
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
}

func (p *Project) warmPipeline(handOver chan<- *pipeline.Pipeline) {
	defer p.releaseMemorySoon()
	pl, err := p.makePlan(p.lastPublished().invocation)
	if err != nil {
		return
	}
	cache := p.store.Cache().ReadOnly()
	own := loadInputs(p.root, cache)
	own.recheck()
	selected, err := p.selectAmong(p.life, &own, pl, cache)
	if err != nil {
		return
	}
	warm := pipeline.New(&p.host)
	if _, err := warm.Run(p.life, p.pipelineInput(selected, cache)); err != nil {
		return
	}
	handOver <- warm
}

// An idle process allocates nothing, so the collector would sit on the garbage of its last analysis.
var idleTimer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(idleAfter, debug.FreeOSMemory) })

const idleAfter = 3 * time.Second

// releaseMemorySoon gives memory back to the system, unless more work puts that off.
func (p *Project) releaseMemorySoon() {
	if p.options.Server {
		idleTimer().Reset(idleAfter)
	}
}

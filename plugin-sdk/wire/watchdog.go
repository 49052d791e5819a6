package wire

import (
	"fmt"
	"sync/atomic"
	"time"
)

// A watchdog stops a lane that hangs, and spares one that is only slow.
//
// The wall clock cannot tell the two apart on a loaded machine, so the watchdog asks the
// system what the lane is doing. Time spent waiting for a core or a disk is not held against
// it. A lane that sleeps without a word meets the silence limit, and one that spins meets the
// total. This needs nothing from the lane, so it holds for one built with any SDK or none.
type watchdog struct {
	silence, total time.Duration
	// heard is set by each message, and excused while the host is busy with one.
	heard, excused atomic.Bool
}

// workFactor is how many times the silence limit a lane may spend on one call while it is at work.
const workFactor = 10

// An activity is what the system says of a process and its descendants.
type activity struct {
	// busy says that a thread is running, or waiting for a core or a disk.
	busy bool
	cpu  time.Duration
}

// watch guards the process until the returned function is called. The complaint words a silence.
func (w *watchdog) watch(p *process, complaint string) (stop func()) {
	done := make(chan struct{})
	go func() {
		clock := laneClock{tick: min(max(w.silence/20, time.Millisecond), time.Second), progress: w.silence / 20}
		// Ticks are counted, not timed, so that a suspended machine or a starved host costs the lane nothing.
		ticker := time.NewTicker(clock.tick)
		defer ticker.Stop()
		for clock.silent < w.silence && clock.spent < w.total {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			clock.advance(p.activity(), w.heard.Swap(false), w.excused.Load())
		}
		cause := fmt.Errorf("%s %s", complaint, w.silence)
		if clock.spent >= w.total {
			cause = fmt.Errorf("it did not finish within %s", w.total)
		}
		p.stop(interruption{cause})
	}()
	return func() { close(done) }
}

// A laneClock measures time as the lane would have spent it on an idle machine.
type laneClock struct {
	tick time.Duration
	// progress is the CPU time that ends a silence as a message does.
	progress time.Duration

	silent, spent time.Duration
	// cpu is the last reading, and worked what has been added to it during this silence.
	cpu, worked time.Duration
	started     bool
}

func (c *laneClock) advance(now activity, heard, excused bool) {
	var used time.Duration
	if c.started {
		used = max(now.cpu-c.cpu, 0)
	}
	c.cpu, c.started = now.cpu, true
	c.worked += used

	if now.busy || excused {
		// The floor ends even a lane that waits for ever on a dead disk.
		c.spent += min(max(used, c.tick/20), c.tick)
	} else {
		c.spent += c.tick
		c.silent += c.tick
	}
	if heard || c.worked >= c.progress {
		c.silent, c.worked = 0, 0
	}
}

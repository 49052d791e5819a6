package project

import (
	"context"
	"fmt"
	"runtime/debug"
)

// A sharedCheck is one check, with any analysis that it calls for, shared by all who wait for it.
type sharedCheck struct {
	done     chan struct{}
	snapshot *Snapshot
	err      error
}

// joinCheck returns a sharedCheck that has not begun. One already under way will not do,
// because it may have looked at the files before the caller's last save.
func (p *Project) joinCheck() *sharedCheck {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next == nil {
		f := &sharedCheck{done: make(chan struct{})}
		p.next = f
		p.spawn(func() { p.runCheck(f) })
	}
	return p.next
}

func (p *Project) runCheck(f *sharedCheck) {
	defer close(f.done)
	f.err = p.exclusively(func() error {
		p.mu.Lock()
		p.next = nil
		p.mu.Unlock()
		outcome, err := p.refresh(p.life, refreshRequest{})
		if err == nil {
			f.snapshot = outcome.Snapshot
		}
		return err
	})
}

// exclusively holds work for task, and keeps a fault in analysis from ending a server.
func (p *Project) exclusively(task func() error) (err error) {
	p.work.Lock()
	defer p.work.Unlock()
	defer p.setRefreshing(false)
	defer func() {
		if cause := recover(); cause != nil {
			p.pipeline = nil
			err = p.noteFailure(&Error{
				Code:    RefreshFailed,
				Message: fmt.Sprintf("Cascade failed on this project: %v\n%.2000s", cause, debug.Stack()),
				Remedy:  "please report this fault",
			})
		}
	}()
	return task()
}

// perform runs a task of one caller's own, which ends with ctx or with the project.
func (p *Project) perform(ctx context.Context, progress func(Progress), task func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	done := make(chan struct{})
	var failure error
	p.mu.Lock()
	p.spawn(func() {
		defer close(done)
		failure = p.exclusively(func() error { return task(ctx) })
	})
	p.mu.Unlock()
	if err := p.await(ctx, done, progress); err != nil {
		return err
	}
	return failure
}

// await calls progress on the caller's goroutine, so never after it has returned.
func (p *Project) await(ctx context.Context, done <-chan struct{}, progress func(Progress)) error {
	var news chan Progress
	if progress != nil {
		news = make(chan Progress, 8)
		p.mu.Lock()
		p.listeners[news] = true
		if p.refreshing {
			news <- Progress{Stage: stageSelecting}
		}
		p.mu.Unlock()
		defer func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.listeners, news)
		}()
	}
	for {
		select {
		case <-done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case update := <-news:
			progress(update)
		}
	}
}

// The stages of a refresh, as progress names them.
const (
	stageSelecting = "selecting files"
	stageAnalysing = "analysing"
	stageBase      = "analysing the base"
)

// announce never waits for a listener: one that is slow misses some updates.
func (p *Project) announce(update Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for news := range p.listeners {
		select {
		case news <- update:
		default:
		}
	}
}

func (p *Project) setRefreshing(refreshing bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refreshing = refreshing
}

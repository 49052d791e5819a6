package project

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/core/state/store"
)

// An order says how a refresh differs from the automatic one, which is the zero value.
type order struct {
	// explicit marks `cascade analyze`, which must publish and takes no old failure for an answer.
	explicit bool
	// more says that the caller has another run for the lanes.
	more bool
	AnalyzeOptions
}

// A refresher is one refresh. Its project's work lock is held throughout.
type refresher struct {
	*Project
	order order
	// lock is nil in a warm server, which takes it only to publish, and in a project that cannot be written to.
	lock    *store.Lock
	cache   store.Cache
	outcome Outcome
}

func (p *Project) refresh(ctx context.Context, o order) (*Outcome, error) {
	r := &refresher{Project: p, order: o}
	defer func() { r.lock.Release() }()
	if err := r.run(ctx); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, p.noteFailure(explain(err))
	}
	return &r.outcome, nil
}

func (r *refresher) run(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	pl, err := r.check()
	if err != nil || r.outcome.Snapshot != nil {
		return err
	}
	if r.pipeline == nil && r.warming == nil || r.order.explicit {
		_ = r.awaitWritten() // a write of our own needs the lock first
		if r.lock, err = r.store.Lock(ctx); err != nil && (r.order.explicit || ctx.Err() != nil) {
			return storeError(err)
		}
		// Whoever held the lock may have done the work.
		if pl, err = r.check(); err != nil || r.outcome.Snapshot != nil {
			return err
		}
	}
	r.outcome.Disowned = errors.Is(r.onShelf().absent, store.ErrForeign)
	if r.cache = r.store.Cache(); r.order.Cold {
		r.cache.Tidy(nil)
		r.inputs, r.pipeline = inputs{survey: statcache.New(r.root)}, nil
		r.host.StopAllBut()
	}
	return r.analyseUntilStill(ctx, pl)
}

// check is the quick look that settles most requests: it answers if nothing has changed.
func (r *refresher) check() (*plan, error) {
	var surveying sync.WaitGroup
	surveying.Go(func() { r.recheckInputs() })
	r.adopt()
	pl, err := r.currentPlan()
	surveying.Wait()
	if accepted := r.onShelf().accepted; err == nil && !r.order.Cold && r.inputs.proves(pl, accepted) {
		const worthStoring = 64
		r.answerUnchanged(accepted, r.inputs.survey.Unsaved() > worthStoring)
	}
	return pl, err
}

func (r *refresher) currentPlan() (*plan, error) {
	if r.order.Invocation != nil {
		return r.makePlan(*r.order.Invocation)
	}
	return r.makePlan(r.onShelf().invocation)
}

func (r *refresher) answerUnchanged(g *generation, storeSurvey bool) {
	r.outcome.Unchanged, r.outcome.Reused = true, g.Report.Files
	r.answer(g)
	// A server keeps its survey in memory, and writes nothing while nothing changes.
	if storeSurvey && !r.options.Server {
		r.store.Cache().Write(surveyEntry, r.inputs.encode())
	}
}

// answer takes what discovery left out from the proof, since that can change while the inputs do not.
func (r *refresher) answer(g *generation) {
	snapshot := r.snapshotOf(g, Current, "")
	snapshot.Scope.LeftOut, snapshot.Scope.Unread = slices.Concat(r.inputs.proof.LeftOut, g.SetAside), r.inputs.proof.Unread
	r.outcome.Snapshot, r.outcome.Invocation = snapshot, g.Invocation
	r.forgetFailure()
}

// mostPasses bounds the wait for inputs that never stop changing.
const mostPasses = 20

var errRestless = &Error{Code: RefreshFailed, Message: "the inputs changed during every pass of the analysis", Remedy: "ask again when the edits have stopped"}

// analyseUntilStill repeats the analysis until its inputs are the same after it as before.
func (r *refresher) analyseUntilStill(ctx context.Context, pl *plan) error {
	before, err := r.selectSaved(ctx, pl, r.cache)
	var watched []string
	if accepted := r.onShelf().accepted; accepted != nil {
		watched = accepted.Fingerprint.Probes
	}
	for pass := 0; err == nil; pass++ {
		if settled, err := r.settleWithoutAnalysis(before); settled {
			return err
		}
		if pass == mostPasses {
			return errRestless
		}
		r.setRefreshing(true)
		a := r.attempt(ctx, before, watched)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var still bool
		if before, still, err = r.lookAgain(ctx, before, a); still {
			return r.conclude(before, a)
		}
		watched = a.fingerprint.Probes
	}
	return err
}

// settleWithoutAnalysis deals with the selections that need no lane to run.
func (r *refresher) settleWithoutAnalysis(s *selection) (settled bool, err error) {
	accepted := r.onShelf().accepted
	incomplete := s.checkComplete()
	switch missing := s.found.Missing; {
	case len(missing) > 0 && !r.order.explicit && accepted != nil && accepted.hasRoots(missing):
		r.outcome.Snapshot = r.snapshotOf(accepted, Unknown, incomplete.Error())
		return true, nil
	case incomplete != nil:
		return true, incomplete
	case accepted != nil && !r.order.Cold && s.matches(accepted.Fingerprint):
		r.inputs.prove(s, accepted.Fingerprint)
		r.answerUnchanged(accepted, true)
		return true, nil
	case r.failed.stands() && !r.order.explicit && s.matches(r.failed.fingerprint):
		return true, r.failed.err
	}
	return false, nil
}

// lookAgain returns the selection as it is now, and whether the attempt saw exactly that.
func (r *refresher) lookAgain(ctx context.Context, before *selection, a *attempt) (after *selection, still bool, err error) {
	change := r.recheckInputs()
	pl, err := r.currentPlan()
	if err != nil {
		return nil, false, err
	}
	if after = before; change.Content || !pl.sameAs(before.plan) {
		if after, err = r.selectSaved(ctx, pl, r.cache); err != nil {
			return nil, false, err
		}
	}
	// A file that was changed and changed back may have been read in between.
	return after, !change.Written && !a.probeMoved && after.matches(a.fingerprint), nil
}

// conclude judges an attempt whose inputs held still, and publishes it if it passes.
func (r *refresher) conclude(s *selection, a *attempt) error {
	if a.err == nil {
		a.err = r.judge(a.generation, s.plan.profile.Gate)
	}
	if a.err != nil {
		r.failed = newFailure(r.failed, a.fingerprint, a.err)
		return r.failed.err
	}
	r.failed = nil
	r.inputs.prove(s, a.fingerprint)
	r.answer(a.generation)
	var builds []string
	for _, lane := range s.plan.found {
		builds = append(builds, lane.Build)
	}
	r.cache.Tidy(builds)

	pub := &publication{generation: a.generation, survey: r.inputs.encode(), receipts: a.receipts, lock: r.lock}
	r.lock = nil
	r.mu.Lock()
	defer r.mu.Unlock()
	r.acceptAndPublish(pub)
	return nil
}

package project

import (
	"context"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/pipeline"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/store"
)

// An attempt is one pass of the pipeline, which has yet to be shown current.
type attempt struct {
	generation  *generation
	err         error
	fingerprint fingerprint
	receipts    []pipeline.Receipt
	// probeMoved says that a lane saw something other than what is there now.
	probeMoved bool
}

// attempt trusts the survey, and not the lanes, on the watched probes: it knew
// them before the run. A lane may never agree on a file that it finds too large.
func (r *refresher) attempt(ctx context.Context, s *selection, watched []string) *attempt {
	s.source.Hashes(watched)
	out, err := r.runPipeline(ctx, s, r.cache, stageAnalysing, !r.options.Server && !r.order.more)
	if err != nil {
		return &attempt{err: err, fingerprint: s.fingerprint(watched)}
	}
	r.outcome.Parsed += out.Parsed
	r.outcome.Reused = max(0, out.Parsed+out.Reused-r.outcome.Parsed)
	a := &attempt{generation: r.newGeneration(s, out), receipts: out.Receipts}
	a.fingerprint = a.generation.Fingerprint
	for i, hash := range s.source.Hashes(probePaths(out)) {
		if _, known := slices.BinarySearch(watched, out.Probes[i].Path); !known && hash != out.Probes[i].Hash {
			a.probeMoved = true
		}
	}
	return a
}

func (p *Project) runPipeline(ctx context.Context, s *selection, cache store.Cache, stage string, last bool) (*pipeline.Output, error) {
	p.announce(Progress{Stage: stage})
	if p.warming != nil {
		select {
		case p.pipeline = <-p.warming:
			p.warming = nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if p.pipeline == nil {
		p.pipeline = pipeline.New(&p.host)
	}
	defer p.releaseMemorySoon()
	in := p.pipelineInput(s, cache)
	in.Last, in.Progress = last, func(done, total int) { p.announce(Progress{Stage: stage, Done: done, Total: total}) }
	return p.pipeline.Run(ctx, in)
}

func (p *Project) pipelineInput(s *selection, cache store.Cache) pipeline.Input {
	return pipeline.Input{
		Root: p.root, Profile: s.plan.profile, Lanes: s.plan.lanes, Found: s.found, Source: s.source, Cache: cache, Frugal: !p.options.Server,
	}
}

func probePaths(out *pipeline.Output) []string {
	var paths []string
	for _, probe := range out.Probes {
		paths = append(paths, probe.Path)
	}
	return paths
}

func (p *Project) newGeneration(s *selection, out *pipeline.Output) *generation {
	scope := s.scope(func(lane string) (files, tests int) { return out.Counts[lane].Files, out.Counts[lane].Tests })
	g := newGeneration(record{
		Project: p.name, Invocation: s.plan.invocation, Roots: s.plan.roots(), Verdict: gate.Unjudged,
		Settings: s.plan.settings, Configuration: out.Configuration,
		Fingerprint: s.fingerprint(slices.Compact(probePaths(out))), Scope: scope, SetAside: out.SetAside,
		Report: Report{Files: out.Parsed + out.Reused, Notes: out.Notes, Diagnostics: out.Diagnostics},
	}, out.Graph)
	g.Report.Quality = g.figures().Quality()
	return g
}

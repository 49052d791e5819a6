package project

import (
	"context"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/statcache"
)

// Files lists the project's saved files in every language, whether or not a lane reads them.
// Output are those that Git tracks in folders of build output.
func (p *Project) Files(ctx context.Context) (files, output []string, err error) {
	err = p.withSaved(ctx, func(s *selection) {
		// A cache of its own keeps these files out of what each refresh checks.
		files, output = discover.AllFiles(statcache.New(p.root), s.plan.request(p.root, s.lanes))
	})
	return files, output, err
}

// MatchesSaved reports whether the stored graph is that of the saved files. It analyses and writes nothing.
func (p *Project) MatchesSaved(ctx context.Context) bool {
	var matches bool
	err := p.withSaved(ctx, func(s *selection) {
		accepted := p.lastPublished().accepted
		matches = accepted != nil && s.checkComplete() == nil &&
			s.fingerprint(accepted.Fingerprint.Probes).Inputs == accepted.Fingerprint.Inputs
	})
	return err == nil && matches
}

func (p *Project) withSaved(ctx context.Context, use func(*selection)) error {
	if p.root == "" {
		return &Error{Code: BadArgument, Message: "the pack is served without its source"}
	}
	return p.perform(ctx, nil, func(ctx context.Context) error {
		p.recheckInputs()
		pl, err := p.makePlan(p.lastPublished().invocation)
		if err != nil {
			return err
		}
		s, err := p.selectSaved(ctx, pl, p.cacheInUse())
		if err == nil {
			use(s)
		}
		return err
	})
}

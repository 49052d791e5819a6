package project

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// judge gives g the gate's verdict, and returns an error if that is a rejection.
func (r *refresher) judge(g *generation, limits gate.Thresholds) error {
	g.Verdict = gate.Baseline
	if r.request.AcceptBaseline {
		return nil
	}
	accepted, err := r.baseline()
	if err != nil {
		if !errors.Is(err, store.ErrNoBaseline) && !r.outcome.Disowned {
			g.Report.Notes = append(g.Report.Notes,
				"this run sets a new baseline, because the accepted one cannot be read: "+err.Error())
		}
		return nil
	}
	if err := gate.Judge(accepted, g.run(), limits, r.inConflict); err != nil {
		g.Verdict = gate.Rejected
		message := "the gate rejected this analysis: " + err.Error()
		return &Error{
			Code: RefreshFailed, Message: message, Rejected: true, WorkingTree: r.snapshotOf(g, Provisional, message),
			Remedy: "what was accepted stays, and `changed` and `check` still answer; " +
				"mend the cause, or run `cascade analyze --accept-baseline` if this is expected",
		}
	}
	g.Verdict = gate.Passed
	return nil
}

// baseline prefers the pack, whose graph lets the gate see more.
func (r *refresher) baseline() (gate.Run, error) {
	if accepted := r.lastPublished().accepted; accepted != nil {
		return accepted.run(), nil
	}
	return r.store.Baseline()
}

// inConflict goes by the markers and not by Git's index, which a patch or a hasty `git add` leaves clean.
func (p *Project) inConflict(path string) bool {
	const largestSource = 32 << 20
	file, err := statcache.OpenRegular(filepath.Join(p.root, path))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(io.LimitReader(file, largestSource))
	return gate.HasConflictMarkers(fact.Text(content))
}

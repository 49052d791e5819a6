package project

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A fingerprint identifies what went into a run.
type fingerprint struct {
	// Inputs covers the settings, the selected files and what is at each of Probes.
	Inputs string `json:"inputs"`
	// Engine covers the executables.
	Engine string `json:"engine"`
	// Probes are the schema files that were read, and the unselected paths that lanes read or looked for.
	Probes []string `json:"probes,omitempty"`
}

// A selection is the files that a plan picks at one moment.
type selection struct {
	plan   *plan
	source discover.Source
	lanes  []wire.Description
	found  *discover.Result
	// digest covers the settings, the lanes' files, and of the schema files only their names.
	digest string
}

func (p *Project) selectFiles(
	ctx context.Context,
	pl *plan,
	source discover.Source,
	cache store.Cache,
) (*selection, error) {
	if err := pl.checkLanesFound(); err != nil {
		return nil, err
	}
	lanes, err := p.host.DescribeAll(ctx, pl.lanes, cache)
	if err != nil {
		return nil, err
	}
	if err := pl.profile.CheckLanes(lanes); err != nil {
		return nil, profileError(pl.invocation, err)
	}
	found, err := discover.Run(source, pl.request(p.root, lanes))
	if err != nil {
		return nil, err
	}
	return newSelection(pl, source, lanes, found), nil
}

func (pl *plan) request(root string, lanes []wire.Description) discover.Request {
	return discover.Request{
		Root: root, ExtraRoots: pl.profile.ExtraRoots, LaneRoots: pl.profile.LaneRoots, Exclude: pl.profile.Exclude,
		DDL: pl.profile.DDL, Lanes: lanes, SchemaPatterns: data.Patterns(),
		WaiveStarters: pl.profile.ModelsServers(),
	}
}

// selectSaved selects among the saved files. An edit that moves no file needs no new walk.
func (p *Project) selectSaved(ctx context.Context, pl *plan, cache store.Cache) (*selection, error) {
	return p.selectAmong(ctx, &p.inputs, pl, cache)
}

func (p *Project) selectAmong(ctx context.Context, in *inputs, pl *plan, cache store.Cache) (*selection, error) {
	key := pl.settings + pl.engine + p.root
	if last := in.lastWalk(key); last != nil {
		if found := last.found.Rehash(in.stats); found != nil {
			return newSelection(pl, in.stats, last.lanes, found), nil
		}
	}
	in.walk = nil
	in.stats.Unmark()
	s, err := p.selectFiles(ctx, pl, in.stats, cache)
	if err == nil {
		in.walk = &walk{key: key, lanes: s.lanes, found: s.found}
	}
	return s, err
}

func newSelection(pl *plan, source discover.Source, lanes []wire.Description, found *discover.Result) *selection {
	d := newDigest(pl.settings)
	for _, lane := range slices.Sorted(maps.Keys(found.Files)) {
		for _, file := range found.Files[lane] {
			d.add(file.Path, file.Hash, file.Owned)
		}
	}
	for _, file := range found.Schema {
		d.add(file.Path, "", file.Explicit) // what is read of them comes back as probes
	}
	return &selection{plan: pl, source: source, lanes: lanes, found: found, digest: d.sum()}
}

// checkComplete reports a root or a schema file that was asked for and is not there.
func (s *selection) checkComplete() error {
	var message string
	switch {
	case len(s.found.Missing) > 0:
		message = "the root " + strings.Join(s.found.Missing, ", ") + " is missing or cannot be read"
	case len(s.found.NoDDL) > 0:
		message = "no schema file was found for " + strings.Join(s.found.NoDDL, ", ")
	default:
		return nil
	}
	return &Error{
		Code:    RefreshFailed,
		Message: message,
		Remedy:  "restore it, correct the flag or the profile, or run `cascade analyze --reset`",
	}
}

func (s *selection) scope(count func(lane string) (files, tests int)) Scope {
	scope := Scope{
		Roots:        append([]string{"."}, s.plan.profile.ExtraRoots...),
		Lanes:        []LaneScope{},
		SkippedLanes: s.plan.profile.SkipLanes,
		LeftOut:      s.found.LeftOut,
		Unread:       s.found.Unread,
	}
	for _, lane := range s.lanes {
		if files, tests := count(lane.Name); files > 0 {
			scope.Lanes = append(
				scope.Lanes,
				LaneScope{Name: lane.Name, Version: lane.Version, Files: files, Tests: tests},
			)
		}
	}
	return scope
}

func (s *selection) fingerprint(probes []string) fingerprint {
	d := newDigest(s.digest)
	for i, hash := range s.source.Hashes(probes) {
		d.add(probes[i], hash, false)
	}
	return fingerprint{Inputs: d.sum(), Engine: s.plan.engine, Probes: probes}
}

// matches reports whether a run on this selection would see what an earlier one saw.
func (s *selection) matches(earlier fingerprint) bool {
	return s.plan.engine == earlier.Engine && s.fingerprint(earlier.Probes).Inputs == earlier.Inputs
}

type digest struct {
	*bufio.Writer
	sum func() string
}

func newDigest(start string) digest {
	hash := sha256.New()
	w := bufio.NewWriter(hash)
	_, _ = w.WriteString(start) // a hash never fails
	return digest{w, func() string {
		_ = w.Flush()
		return hex.EncodeToString(hash.Sum(nil))
	}}
}

func (d digest) add(path, hash string, marked bool) {
	end := "\x00"
	if marked {
		end = "\x01"
	}
	for _, field := range [...]string{path, "\x00", hash, end} {
		_, _ = d.WriteString(field)
	}
}

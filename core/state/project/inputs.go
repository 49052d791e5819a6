package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// inputs is what the project knows of its saved files.
type inputs struct {
	stats *statcache.Cache
	// summary holds for as long as the stat cache finds no change.
	summary *summary
	// walk holds for as long as no folder has changed.
	walk *walk
}

// A walk is what discovery found under the settings, executables and root that key names.
type walk struct {
	key   string
	lanes []wire.Description
	// One of found and encoded may be nil until it is needed: most commands need neither.
	found   *discover.Result
	encoded []byte
}

// lastWalk returns the walk if it was made under key, or else nil.
func (in *inputs) lastWalk(key string) *walk {
	w := in.walk
	if w == nil || w.key != key {
		return nil
	}
	if w.found == nil {
		found, err := discover.Decode(w.encoded)
		if err != nil {
			return nil
		}
		w.found = found
	}
	return w
}

// A summary is what discovery last made of the checked files. With it, a check needs no discovery.
type summary struct {
	Settings, Engine, Inputs string
	LeftOut                  []LeftOut
	Unread                   []Unread
}

func (p *Project) recheckInputs() statcache.Change {
	if p.inputs.stats == nil {
		p.inputs = loadInputs(p.root, p.store.Cache())
	}
	return p.inputs.recheck()
}

func (in *inputs) recheck() statcache.Change {
	change := in.stats.Recheck()
	if change.Content {
		in.summary = nil
	}
	if change.Folders {
		in.walk = nil
	}
	return change
}

func (in *inputs) summarise(s *selection, f fingerprint) {
	in.stats.Sweep()
	in.summary = &summary{
		Settings: s.plan.settings,
		Engine:   f.Engine,
		Inputs:   f.Inputs,
		LeftOut:  s.found.LeftOut,
		Unread:   s.found.Unread,
	}
}

func (in *inputs) unchangedSince(pl *plan, g *generation) bool {
	return g != nil && in.summary != nil && in.summary.Settings == pl.settings &&
		in.summary.Engine == pl.engine && g.Fingerprint.Engine == pl.engine && in.summary.Inputs == g.Fingerprint.Inputs
}

const statsEntry = "stats"

// The entry is a header as a line of JSON, the walk's result, and then the stat cache.
type inputsHeader struct {
	Summary  *summary
	WalkKey  string
	Lanes    []wire.Description
	WalkSize int
}

func (in *inputs) encode() []byte {
	w := cmp.Or(in.walk, &walk{})
	if w.encoded == nil && w.found != nil {
		w.encoded = w.found.Encode()
	}
	line, _ := json.Marshal(inputsHeader{in.summary, w.key, w.lanes, len(w.encoded)}) // plain data always encodes
	return in.stats.Append(slices.Concat(line, []byte("\n"), w.encoded))
}

func loadInputs(root string, cache store.Cache) inputs {
	line, rest, _ := bytes.Cut(cache.Read(statsEntry), []byte("\n"))
	var header inputsHeader
	if json.Unmarshal(line, &header) != nil || header.WalkSize > len(rest) {
		return inputs{stats: statcache.New(root)}
	}
	stats, err := statcache.Decode(root, rest[header.WalkSize:])
	if err != nil {
		return inputs{stats: statcache.New(root)}
	}
	return inputs{
		stats,
		header.Summary,
		&walk{key: header.WalkKey, lanes: header.Lanes, encoded: rest[:header.WalkSize]},
	}
}

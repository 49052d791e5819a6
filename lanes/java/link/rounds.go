package link

import (
	"fmt"
	"path"
	"runtime"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// maxRounds is far more than needs take to settle: each round carries them one call further,
// and none is carried past model.MaxDistance.
const maxRounds = 4 * model.MaxDistance

// settle links the due units and those that read a changed key. Linking finds what methods
// need of their callers, which are then due in turn.
func (l *Linker) settle(run *lane.Run, units, due []*unit, changed []model.Key) error {
	worlds := newPool(l.program)
	for round := 0; round < maxRounds; round++ {
		due = append(due, affected(units, changed)...)
		if len(due) == 0 {
			break
		}
		found := make([]map[string]model.Need, len(due))
		if err := run.Parallel(len(due), func(i int) { found[i] = l.link(run, due[i], worlds) }); err != nil {
			return err
		}
		changed = nil
		for i, u := range due {
			changed = l.publish(u, found[i], changed)
		}
		due = nil
	}
	return nil
}

// affected returns the linked units that depend on a changed key.
func affected(units []*unit, changed []model.Key) (due []*unit) {
	if len(changed) == 0 || !slices.ContainsFunc(units, func(u *unit) bool { return u.dependencies != nil }) {
		return nil
	}
	keys := make([]uint32, len(changed))
	for i, key := range changed {
		keys[i] = uint32(key)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	for _, u := range units {
		if intersect(keys, u.dependencies) {
			due = append(due, u)
		}
	}
	return due
}

func intersect(a, b []uint32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slices.ContainsFunc(a, func(key uint32) bool {
		_, found := slices.BinarySearch(b, key)
		return found
	})
}

// publish replaces the needs of a unit's methods, and appends the keys of those that changed.
func (l *Linker) publish(u *unit, needs map[string]model.Need, changed []model.Key) []model.Key {
	for id := range u.needs {
		if _, kept := needs[id]; !kept && l.needOwners[id] == u.file.Path {
			delete(l.program.Needs, id)
			delete(l.needOwners, id)
			changed = append(changed, model.NeedsKey(id))
		}
	}
	for id, need := range needs {
		if l.needOwners[id] = u.file.Path; l.program.Needs[id] != need {
			l.program.Needs[id] = need
			changed = append(changed, model.NeedsKey(id))
		}
	}
	u.needs = needs
	return changed
}

// A pool lends each goroutine a world, so that what one file resolved serves the next.
type pool struct {
	program *model.Program
	idle    chan *model.World
}

func newPool(program *model.Program) pool {
	return pool{program, make(chan *model.World, runtime.GOMAXPROCS(0))}
}

func (p pool) get() (w *model.World, fresh bool) {
	select {
	case w = <-p.idle:
		return w, false
	default:
		return model.NewWorld(p.program), true
	}
}

func (p pool) put(w *model.World) {
	select {
	case p.idle <- w:
	default:
	}
}

func (l *Linker) link(run *lane.Run, u *unit, worlds pool) (needs map[string]model.Need) {
	w, fresh := worlds.get()
	var shards []*fact.Shard
	work := func() { shards, needs = l.shardsOf(u, w) }
	dependencies, reliable := w.Track(work)
	if reliable {
		worlds.put(w)
	} else if !fresh {
		w = model.NewWorld(l.program)
		dependencies, _ = w.Track(work)
	}
	u.dependencies, u.keys, u.shards, u.linked = append(dependencies, 0)[:len(dependencies)], nil, nil, true
	for _, shard := range shards {
		u.keys, u.shards = append(u.keys, shard.Key), append(u.shards, run.Encode(shard))
	}
	return needs
}

func (l *Linker) shardsOf(u *unit, w *model.World) (shards []*fact.Shard, needs map[string]model.Need) {
	if u == l.project {
		for _, framework := range l.frameworks {
			if framework.Project != nil {
				shards = append(shards, framework.Project(w)...)
			}
		}
		return shards, nil
	}
	file := w.File(u.file.Path)
	blank := fact.Shard{Key: file.Path, File: file.Path, Test: file.Test, App: file.Module.Name}
	shard := blank
	// One file that trips the resolver costs its own facts, not the run.
	defer func() {
		if cause := recover(); cause != nil {
			w.Abandon()
			blank.Status, blank.Diagnostics = fact.Failed, []fact.Diagnostic{{Message: fmt.Sprintf("the lane failed on this file: %v%s", cause, crashSite())}}
			shards, needs = []*fact.Shard{&blank}, nil
		}
	}()
	out := &Out{
		World: w, File: file, Shard: &shard, frameworks: l.frameworks,
		edges: map[fact.Edge]bool{}, declared: map[string]int{}, needs: map[string]model.Need{}, shared: map[copyKey]string{},
	}
	switch {
	case isJava(file.Path):
		out.linkJava()
	case u.reader != nil:
		u.reader.link(out, file.Resource())
	default:
		shard = fact.Shard{Key: file.Path, File: file.Path, Status: fact.Unrelated}
	}
	if len(out.needs) == 0 {
		out.needs = nil
	}
	return []*fact.Shard{&shard}, out.needs
}

// crashSite names the functions that led to a panic. Addresses and paths would make shards differ.
func crashSite() (site string) {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(4, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		site += fmt.Sprintf(" < %s:%d", path.Base(frame.Function), frame.Line)
	}
	return site
}

package link

import (
	"fmt"
	"path"
	"runtime"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// buffers lends room for declarations and edges, which is free again once they are encoded.
var buffers = sync.Pool{New: func() any { return new(fact.Shard) }}

// link makes a unit's shards, and returns what its methods need of their callers.
func (l *Linker) link(run *lane.Run, u *unit, worlds pool) (needs map[string]model.Need) {
	w, fresh := worlds.get()
	room := buffers.Get().(*fact.Shard) //nolint:errcheck // the pool holds nothing else
	defer buffers.Put(room)
	var shards []*fact.Shard
	work := func() {
		if u == l.project {
			shards = l.projectShards(w)
		} else {
			shards = make([]*fact.Shard, 1)
			shards[0], needs = l.fileShard(run, u, w, room)
		}
	}
	dependencies, reliable := w.Track(work)
	if reliable {
		worlds.put(w)
	} else if !fresh {
		w = model.NewWorld(l.program)
		dependencies, _ = w.Track(work)
	}
	u.dependencies, u.keys, u.shards, u.linked = dependencies, nil, nil, true
	for _, shard := range shards {
		u.keys, u.shards = append(u.keys, shard.Key), append(u.shards, run.Encode(shard))
	}
	return needs
}

func (l *Linker) projectShards(w *model.World) (shards []*fact.Shard) {
	for _, framework := range l.frameworks {
		if framework.Project != nil {
			shards = append(shards, framework.Project(w)...)
		}
	}
	return shards
}

// fileShard sees to it that a file which trips the lane costs its own facts, not the run.
func (l *Linker) fileShard(run *lane.Run, u *unit, w *model.World, room *fact.Shard) (shard *fact.Shard, needs map[string]model.Need) {
	file := w.File(u.file.Path)
	shard = &fact.Shard{Key: file.Path, File: file.Path, Test: file.Test, App: file.Module.Name}
	failed := *shard
	fail := func(cause string) {
		failed.Status, failed.Diagnostics = fact.Failed, []fact.Diagnostic{{Message: "the lane failed on this file: " + cause}}
		shard, needs = &failed, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			w.Abandon()
			fail(fmt.Sprint(cause) + crashSite())
		}
	}()
	shard.Declarations, shard.Edges = room.Declarations[:0], room.Edges[:0]
	out := newOut(file, shard, l.frameworks)
	switch {
	case isJava(file.Path):
		out.linkJava()
	case u.reader != nil:
		u.reader.link(out, file.Resource())
	default:
		return &fact.Shard{Key: file.Path, File: file.Path, Status: fact.Unrelated}, nil
	}
	needs, room.Declarations, room.Edges = out.needs, shard.Declarations, shard.Edges
	if err := wire.ValidateShard(shard, run.Files); err != nil {
		fail(err.Error())
	}
	return shard, needs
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

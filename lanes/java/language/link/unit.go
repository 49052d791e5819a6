package link

import (
	"fmt"
	"path"
	"runtime"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A buffer has room for a shard's longest lists, which is free again once they are encoded.
type buffer struct {
	declarations []fact.Declaration
	edges        []fact.Edge
	values       flow.Set
}

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// link makes a unit's shards, and publishes what its methods need of their callers.
func (l *Linker) link(task *lane.Task, files sources, worlds *pool) {
	var reader *Reader
	if task.Name != projectUnit {
		tree, r := files.extracted(task.Name)
		if tree == nil && r == nil {
			return // the cache reports why
		}
		if r != nil {
			reader = l.frameworks[r.Reader].Reader
		}
	}
	w := worlds.get(task.Round)
	room := buffers.Get().(*buffer) //nolint:errcheck // the pool holds nothing else
	defer buffers.Put(room)
	var shards []*fact.Shard
	var findings []dataflow.Finding
	work := func() {
		if task.Name == projectUnit {
			shards = l.projectShards(w.World)
		} else {
			shards = make([]*fact.Shard, 1)
			shards[0], findings = l.fileShard(files.run, w.File(task.Name), reader, room)
		}
	}
	reads, reliable := w.Track(work)
	if reliable {
		worlds.put(w)
	} else if w.served > 0 {
		w = worlds.fresh(task.Round)
		reads, _ = w.Track(work)
	}
	task.Reads = reads
	dataflow.PublishFindings(task, findings)
	for _, shard := range shards {
		task.Emit(shard)
	}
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
func (l *Linker) fileShard(
	run *lane.Run, file *model.File, reader *Reader, room *buffer,
) (shard *fact.Shard, findings []dataflow.Finding) {
	shard = &fact.Shard{Key: file.Path, File: file.Path, Test: file.Test, App: file.Module.Name}
	failed := *shard
	fail := func(cause string) {
		failed.Status, failed.Diagnostics = fact.Failed, []fact.Diagnostic{
			{Message: "the lane failed on this file: " + cause},
		}
		shard, findings = &failed, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			file.World().Distrust()
			fail(fmt.Sprint(cause) + crashSite())
		}
	}()
	shard.Declarations, shard.Edges = room.declarations[:0], room.edges[:0]
	room.values.Reset()
	out := newOut(file, shard, l.frameworks)
	out.Values, out.Dialect = &room.values, run.Dialect
	switch {
	case isCode(file.Path):
		out.linkJava()
	case file.Resource() != nil:
		reader.link(out, file.Resource())
	default:
		return &fact.Shard{Key: file.Path, File: file.Path, Status: fact.Unrelated}, nil
	}
	shard.Values = out.Values.Pack()
	findings, room.declarations, room.edges = out.findings, shard.Declarations, shard.Edges
	if err := wire.ValidateShard(shard, run.Files); err != nil {
		fail(err.Error())
	}
	return shard, findings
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

package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/analysis/code"
	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A laneShards is the shards that the core has of one lane, by key; nil before its first run.
type laneShards struct{ shards map[string]*heldShard }

// A heldShard has been merged. It keeps only the facts that are joined across shards.
type heldShard struct {
	hash  string
	size  int
	facts *fact.Shard
	part  *graph.Part
}

// A laneRun is one lane's share of a run.
type laneRun struct {
	pipeline *Pipeline
	lane     host.Executable
	held     *laneShards
	request  wire.AnalyzeRequest
	log      *store.ShardLog
	progress *progressCounter
	record   *storedRecord // nil unless it may stand in for the lane

	received  map[string]*heldShard
	extracted int
	outcome   wire.Outcome
}

func (p *Pipeline) newLaneRun(lane host.Executable, h *laneShards, in Input, m *progressCounter) *laneRun {
	r := &laneRun{pipeline: p, lane: lane, held: h, progress: m, received: map[string]*heldShard{}, request: wire.AnalyzeRequest{
		Root: in.Root, Roots: append([]string{"."}, in.Profile.ExtraRoots...), Files: in.Found.Files[lane.Name],
		Settings: in.Profile.Lanes[lane.Name], Dialect: in.Profile.Dialect, Build: lane.Build,
		Libraries: in.Profile.Libraries,
	}}
	dir := &r.request.ReadOnlyCacheDir
	if in.Cache.Writable() {
		dir = &r.request.CacheDir
	}
	*dir, r.log = in.Cache.Lane(lane.Build)
	if in.SkipUnchanged {
		r.record = r.findRecord(in)
	}
	m.total += len(r.request.Files)
	return r
}

// run changes what is held only if the lane succeeds.
func (r *laneRun) run(ctx context.Context, last bool) error {
	r.request.Held = make(map[string]string, len(r.held.shards))
	for key, held := range r.held.shards {
		r.request.Held[key] = held.hash
	}
	var restoring errgroup.Group
	if r.held.shards == nil {
		logged := r.log.Index()
		defer logged.Close()
		for _, entry := range logged.Entries {
			r.request.Held[entry.Key] = entry.Hash
		}
		// Nearly all of them will stand, so they are merged while the lane works.
		restoring.Go(func() error { return r.restore(logged) })
	}
	var err error
	if !r.replay() {
		err = r.pipeline.host.Analyze(ctx, r.lane, &r.request, r.receive)
	}
	if last {
		r.pipeline.host.Stop(r.lane)
	}
	if err := cmp.Or(err, restoring.Wait()); err != nil {
		return err
	}
	r.progress.advance(len(r.request.Files) - r.extracted)
	r.hold()
	return nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// restore passes over the shards that are no longer valid, such as those of deleted files.
func (r *laneRun) restore(logged *store.Index) error {
	merged, failures := make([]*heldShard, len(logged.Entries)), make([]error, len(logged.Entries))
	parallel.For(len(merged), func(i int) {
		buffer, _ := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		var shard store.Shard
		if shard, failures[i] = logged.Read(logged.Entries[i], buffer); failures[i] == nil {
			merged[i], _ = r.merge(&shard)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	r.held.shards = make(map[string]*heldShard, len(merged))
	for i, held := range merged {
		if held != nil {
			r.held.shards[logged.Entries[i].Key] = held
		}
	}
	return nil
}

func (r *laneRun) receive(response *wire.AnalyzeResponse) error {
	if extracted := min(response.Extracted, len(r.request.Files)); extracted > r.extracted {
		r.progress.advance(extracted - r.extracted)
		r.extracted = extracted
	}
	encoded := make([]store.Shard, len(response.Shards))
	merged, failures := make([]*heldShard, len(encoded)), make([]error, len(encoded))
	parallel.For(len(encoded), func(i int) {
		encoded[i].Bytes = response.Shards[i]
		merged[i], failures[i] = r.merge(&encoded[i])
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for i, held := range merged {
		if r.received[encoded[i].Key] != nil {
			return fmt.Errorf("it sent the shard %.300q twice", encoded[i].Key)
		}
		r.received[encoded[i].Key] = held
	}
	r.log.Append(encoded)
	if response.Done != nil {
		r.outcome = *response.Done
	}
	return nil
}

// merge decodes, checks and merges a shard, and fills in its key and hash. It keeps none of the bytes.
func (r *laneRun) merge(encoded *store.Shard) (*heldShard, error) {
	shard, err := wire.DecodeShard(encoded.Bytes)
	if err != nil {
		return nil, err
	}
	if err := wire.ValidateShard(shard, r.request.Files); err != nil {
		return nil, err
	}
	if encoded.Key = shard.Key; encoded.Hash == "" {
		encoded.Hash = wire.Hash(encoded.Bytes)
	}
	part := code.Shard(shard)
	shard.Declarations, shard.Edges, shard.Gaps = nil, nil, nil
	r.pipeline.assembling.Lock()
	defer r.pipeline.assembling.Unlock()
	r.pipeline.assembler.Add(part)
	return &heldShard{hash: encoded.Hash, size: encoded.Size(), facts: shard, part: part}, nil
}

// hold applies the run to the held shards.
func (r *laneRun) hold() {
	shards := r.held.shards
	for _, key := range r.outcome.Gone {
		delete(shards, key)
	}
	maps.Copy(shards, r.received)

	size := 0
	for key, held := range shards {
		// A lane that forgets to say so must not keep a deleted file alive.
		if file, selected := wire.Find(r.request.Files, held.facts.File); held.facts.File != "" && (!selected || key == file.Path && !file.Owned) {
			delete(shards, key)
		}
		size += held.size
	}
	r.log.Compact(size, func(e store.Entry) bool { return shards[e.Key] != nil && shards[e.Key].hash == e.Hash })
}

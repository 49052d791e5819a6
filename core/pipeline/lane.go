package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/host"
	"github.com/cascade-graph/cascade/core/merge"
	"github.com/cascade-graph/cascade/core/parallel"
	"github.com/cascade-graph/cascade/core/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A holding is the shards that the core has of one lane, by key; nil before its first run.
type holding struct{ shards map[string]*heldShard }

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
	holding  *holding
	request  wire.AnalyzeRequest
	log      *store.ShardLog
	meter    *meter

	received  map[string]*heldShard
	extracted int
	outcome   wire.Outcome
}

func (p *Pipeline) newLaneRun(lane host.Executable, h *holding, in Input, m *meter) *laneRun {
	r := &laneRun{pipeline: p, lane: lane, holding: h, meter: m, received: map[string]*heldShard{}, request: wire.AnalyzeRequest{
		Root: in.Root, Roots: append([]string{"."}, in.Profile.ExtraRoots...), Files: in.Found.Files[lane.Name],
		Settings: in.Profile.Lanes[lane.Name], Dialect: in.Profile.Dialect, Build: lane.Build,
	}}
	r.request.CacheDir, r.log = in.Cache.Lane(lane.Build)
	m.total += len(r.request.Files)
	return r
}

// run changes what is held only if the lane succeeds.
func (r *laneRun) run(ctx context.Context, last bool) error {
	r.request.Held = make(map[string]string, len(r.holding.shards))
	for key, held := range r.holding.shards {
		r.request.Held[key] = held.hash
	}
	var restoring sync.WaitGroup
	if r.holding.shards == nil {
		logged := slices.Collect(maps.Values(r.log.Read()))
		for _, shard := range logged {
			r.request.Held[shard.Key] = shard.Hash
		}
		// Nearly all of them will stand, so they are merged while the lane works.
		restoring.Go(func() { r.restore(logged) })
	}
	err := r.pipeline.host.Analyze(ctx, r.lane, &r.request, r.receive)
	if last {
		r.pipeline.host.Stop(r.lane)
	}
	if restoring.Wait(); err != nil {
		return err
	}
	r.meter.advance(len(r.request.Files) - r.extracted)
	r.hold()
	return nil
}

// restore passes over the shards that are no longer valid, such as those of deleted files.
func (r *laneRun) restore(logged []store.Shard) {
	r.holding.shards = make(map[string]*heldShard, len(logged))
	merged, _ := r.merge(logged)
	for i, held := range merged {
		if held != nil {
			r.holding.shards[logged[i].Key] = held
		}
	}
}

func (r *laneRun) receive(response *wire.AnalyzeResponse) error {
	if extracted := min(response.Extracted, len(r.request.Files)); extracted > r.extracted {
		r.meter.advance(extracted - r.extracted)
		r.extracted = extracted
	}
	encoded := make([]store.Shard, len(response.Shards))
	for i, content := range response.Shards {
		encoded[i].Bytes = content
	}
	merged, failures := r.merge(encoded)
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

// merge decodes, checks and merges shards, and fills in their keys and hashes.
func (r *laneRun) merge(encoded []store.Shard) ([]*heldShard, []error) {
	merged, failures := make([]*heldShard, len(encoded)), make([]error, len(encoded))
	parallel.For(len(encoded), func(i int) { merged[i], failures[i] = r.mergeOne(&encoded[i]) })
	return merged, failures
}

func (r *laneRun) mergeOne(encoded *store.Shard) (*heldShard, error) {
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
	part := merge.Shard(shard)
	shard.Declarations, shard.Edges, shard.Gaps = nil, nil, nil
	r.pipeline.assembling.Lock()
	defer r.pipeline.assembling.Unlock()
	r.pipeline.assembler.Add(part)
	return &heldShard{hash: encoded.Hash, size: encoded.Size(), facts: shard, part: part}, nil
}

// hold applies the run to the holding.
func (r *laneRun) hold() {
	shards := r.holding.shards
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
	r.log.Compact(size, func(shard store.Shard) bool { return shards[shard.Key] != nil && shards[shard.Key].hash == shard.Hash })
}

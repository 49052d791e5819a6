package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/host"
	"github.com/cascade-graph/cascade/core/merge"
	"github.com/cascade-graph/cascade/core/parallel"
	"github.com/cascade-graph/cascade/core/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A holding is the shards of one lane's last successful run, by key; nil before the first.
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

// run changes the holding only if the lane succeeds.
func (r *laneRun) run(ctx context.Context, last bool) error {
	var logged map[string]store.Shard
	if r.holding.shards == nil {
		logged = r.log.Read()
	}
	r.request.Held = make(map[string]string, len(logged)+len(r.holding.shards))
	for key, shard := range logged {
		r.request.Held[key] = shard.Hash
	}
	for key, held := range r.holding.shards {
		r.request.Held[key] = held.hash
	}
	if err := r.pipeline.host.Analyze(ctx, r.lane, &r.request, r.receive); err != nil {
		return err
	}
	if last {
		r.pipeline.host.Stop(r.lane)
	}
	r.meter.advance(len(r.request.Files) - r.extracted)
	r.hold(logged)
	return nil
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

// hold applies the run to the holding. Logged shards are decoded only now, when
// it is known which of them still stand.
func (r *laneRun) hold(logged map[string]store.Shard) {
	shards := r.holding.shards
	if shards == nil {
		shards = make(map[string]*heldShard, len(logged)+len(r.received))
	}
	for _, key := range r.outcome.Gone {
		delete(shards, key)
		delete(logged, key)
	}
	maps.DeleteFunc(logged, func(key string, _ store.Shard) bool { return r.received[key] != nil })
	standing := slices.Collect(maps.Values(logged))
	merged, _ := r.merge(standing)
	for i, held := range merged {
		if held != nil {
			shards[standing[i].Key] = held
		}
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
	r.holding.shards = shards
	r.log.Compact(size, func(shard store.Shard) bool { return shards[shard.Key] != nil && shards[shard.Key].hash == shard.Hash })
}

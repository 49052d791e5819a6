package pipeline

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A RunRecord says which shards a lane gave for a request. A later command with the
// same request, and those shards in its cache, has no need to start that lane.
type RunRecord struct {
	lane    string
	request wire.AnalyzeRequest
	probes  []wire.Probe
	shards  []string
}

type storedRecord struct {
	Request string
	Probes  []wire.Probe
	// Shards are their hashes.
	Shards []string
}

func recordEntry(lane string) string { return "run-" + lane }

// Store is only for a run whose inputs held still. In any other, the lane may have read what the request does not name.
func (r RunRecord) Store(cache store.Cache) {
	if content, err := msgpack.Marshal(storedRecord{requestDigest(r.request), r.probes, r.shards}); err == nil {
		cache.Write(recordEntry(r.lane), content)
	}
}

// requestDigest covers what is asked, and not what the host has or where the lane may cache.
func requestDigest(request wire.AnalyzeRequest) string {
	sum := sha256.New()
	encoder := msgpack.NewEncoder(sum).SetSortMapKeys(true)
	// Plain data always encodes, and a hash never fails.
	_ = encoder.EncodeMulti(request.Build, request.Root, request.Roots, request.Settings, request.Dialect, request.Files,
		request.Libraries)
	return hex.EncodeToString(sum.Sum(nil))
}

// findRecord returns the stored record if it answers this run's request, or else nil.
func (r *laneRun) findRecord(in Input) *storedRecord {
	var record storedRecord
	if msgpack.Unmarshal(in.Cache.Read(recordEntry(r.lane.Name)), &record) != nil || record.Request != requestDigest(r.request) {
		return nil
	}
	if slices.ContainsFunc(record.Probes, func(probe wire.Probe) bool { return in.Source.Hashes([]string{probe.Path})[0] != probe.Hash }) {
		return nil
	}
	return &record
}

// replay gives the run the outcome that its lane would have, if every shard on the record is held.
func (r *laneRun) replay() bool {
	if r.record == nil {
		return false
	}
	live := make(map[string]bool, len(r.record.Shards))
	for _, hash := range r.record.Shards {
		live[hash] = true
	}
	outcome := wire.Outcome{Probes: r.record.Probes}
	for key, hash := range r.request.Held {
		if !live[hash] {
			outcome.Gone = append(outcome.Gone, key)
		}
	}
	if len(r.request.Held)-len(outcome.Gone) != len(live) {
		return false
	}
	for _, file := range r.request.Files {
		if file.Owned {
			outcome.Reused++
		}
	}
	r.outcome = outcome
	return true
}

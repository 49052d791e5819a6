package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// An account gathers what the shards say about their files.
type account struct {
	out Output
	// owned holds the files that their lanes read, and mentioned those that other shards have facts in.
	owned, mentioned []graph.File
	setAside         discover.Omissions
}

func newAccount() *account {
	return &account{out: Output{Counts: map[string]Count{}}, setAside: discover.Omissions{}}
}

func (a *account) addShard(run *laneRun, shard *fact.Shard) {
	if shard.Status == fact.Unrelated {
		return
	}
	selected, _ := wire.Find(run.request.Files, shard.File)
	file := graph.File{Path: shard.File, Hash: selected.Hash, Lane: run.lane.Name, Status: shard.Status}
	if shard.Key == shard.File {
		a.owned = append(a.owned, file)
	} else if shard.File != "" {
		a.mentioned = append(a.mentioned, file)
	}
	if shard.Status == fact.Skipped {
		reason := "left out by the lane " + run.lane.Name
		if len(shard.Diagnostics) > 0 {
			reason = shard.Diagnostics[0].Message
		}
		a.setAside.Add(reason, shard.File)
		return
	}
	for _, d := range shard.Diagnostics {
		a.out.Diagnostics = append(a.out.Diagnostics, graph.Diagnostic{File: shard.File, Line: d.Line, Message: d.Message})
	}
	if shard.Key == shard.File {
		count := a.out.Counts[run.lane.Name]
		if count.Files++; shard.Test {
			count.Tests++
		}
		a.out.Counts[run.lane.Name] = count
	}
}

func (a *account) addRun(run *laneRun, shardHashes []string) {
	a.out.Receipts = append(a.out.Receipts, Receipt{run.lane.Name, run.request, run.outcome.Probes, shardHashes})
	a.out.Probes = append(a.out.Probes, run.outcome.Probes...)
	a.out.Parsed += run.outcome.Parsed
	a.out.Reused += run.outcome.Reused
	// Silence must not pass for an empty file, or the gate could not see a lane that stopped working.
	for _, file := range run.request.Files {
		if file.Owned && run.holding.shards[file.Path] == nil {
			a.addShard(run, &fact.Shard{Key: file.Path, File: file.Path, Status: fact.Failed, Diagnostics: []fact.Diagnostic{
				{Message: "the lane " + run.lane.Name + " sent nothing for this file"},
			}})
		}
	}
}

func (a *account) finish(more []graph.Diagnostic) *Output {
	out := &a.out
	out.SetAside = a.setAside.List()
	out.Diagnostics = append(out.Diagnostics, more...)
	slices.SortFunc(out.Diagnostics, func(x, y graph.Diagnostic) int {
		return cmp.Or(strings.Compare(x.File, y.File), x.Line-y.Line, strings.Compare(x.Message, y.Message))
	})
	out.Diagnostics = slices.Compact(out.Diagnostics)
	slices.SortFunc(out.Probes, func(x, y wire.Probe) int {
		return cmp.Or(strings.Compare(x.Path, y.Path), strings.Compare(x.Hash, y.Hash))
	})
	out.Probes = slices.Compact(out.Probes)
	return out
}

// unowned returns the paths of the mentioned files that are neither source nor schema.
func (a *account) unowned(schema []graph.File) []string {
	paths := map[string]bool{}
	for _, file := range a.mentioned {
		paths[file.Path] = true
	}
	for _, files := range [][]graph.File{a.owned, schema} {
		for _, file := range files {
			delete(paths, file.Path)
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

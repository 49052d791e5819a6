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

// A summary gathers what the shards say about their files.
type summary struct {
	out Output
	// owned holds the files that their lanes read, and mentioned those that other shards have facts in.
	owned, mentioned []graph.File
	setAside         discover.Omissions
}

func newSummary() *summary {
	return &summary{out: Output{Counts: map[string]Count{}}, setAside: discover.Omissions{}}
}

func (s *summary) addShard(run *laneRun, shard *fact.Shard) {
	if shard.Status == fact.Unrelated {
		return
	}
	selected, _ := wire.Find(run.request.Files, shard.File)
	file := graph.File{Path: shard.File, Hash: selected.Hash, Lane: run.lane.Name, Status: shard.Status}
	if shard.Key == shard.File {
		s.owned = append(s.owned, file)
	} else if shard.File != "" {
		s.mentioned = append(s.mentioned, file)
	}
	if shard.Status == fact.Skipped {
		reason := "left out by the lane " + run.lane.Name
		if len(shard.Diagnostics) > 0 {
			reason = shard.Diagnostics[0].Message
		}
		s.setAside.Add(reason, shard.File)
		return
	}
	for _, d := range shard.Diagnostics {
		s.out.Diagnostics = append(
			s.out.Diagnostics,
			graph.Diagnostic{File: shard.File, Line: d.Line, Message: d.Message},
		)
	}
	if shard.Key == shard.File {
		count := s.out.Counts[run.lane.Name]
		count.Files++
		if shard.Test {
			count.Tests++
		}
		s.out.Counts[run.lane.Name] = count
	}
}

func (s *summary) addRun(run *laneRun, shards []*heldShard) {
	for _, held := range shards {
		s.addShard(run, held.facts)
	}
	s.out.Probes = append(s.out.Probes, run.outcome.Probes...)
	s.out.Parsed += run.outcome.Parsed
	s.out.Reused += run.outcome.Reused
	// Silence must not pass for an empty file, or the gate could not see a lane that stopped working.
	for _, file := range run.request.Files {
		if file.Owned && run.held.shards[file.Path] == nil {
			s.addShard(
				run,
				&fact.Shard{Key: file.Path, File: file.Path, Status: fact.Failed, Diagnostics: []fact.Diagnostic{
					{Message: "the lane " + run.lane.Name + " sent nothing for this file"},
				}},
			)
		}
	}
}

func (s *summary) finish(more []graph.Diagnostic, schemaFiles []wire.Probe) *Output {
	out := &s.out
	out.SetAside = s.setAside.List()
	for i := range out.SetAside {
		out.SetAside[i].ByLane = true
	}
	out.Diagnostics = append(out.Diagnostics, more...)
	slices.SortFunc(out.Diagnostics, func(x, y graph.Diagnostic) int {
		return cmp.Or(strings.Compare(x.File, y.File), x.Line-y.Line, strings.Compare(x.Message, y.Message))
	})
	out.Diagnostics = slices.Compact(out.Diagnostics)
	out.Probes = append(out.Probes, schemaFiles...)
	slices.SortFunc(out.Probes, func(x, y wire.Probe) int {
		return cmp.Or(strings.Compare(x.Path, y.Path), strings.Compare(x.Hash, y.Hash))
	})
	out.Probes = slices.Compact(out.Probes)
	return out
}

// unowned returns the paths of the mentioned files that are neither source nor schema.
func (s *summary) unowned(schema []graph.File) []string {
	paths := map[string]bool{}
	for _, file := range s.mentioned {
		paths[file.Path] = true
	}
	for _, files := range [][]graph.File{s.owned, schema} {
		for _, file := range files {
			delete(paths, file.Path)
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

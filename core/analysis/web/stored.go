package web

import (
	"bytes"
	"errors"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// SectionName is the name under which Result.Section is stored with the graph.
const SectionName = "web"

// A storedShard is what a shard says of routing, so that a request which really happened can be routed too.
type storedShard struct {
	App          string
	Applications []fact.Application
	Endpoints    []storedEndpoint
}

type storedEndpoint struct {
	Method, Path, Operation string
	Routing                 *fact.Routing
}

func encodeRouting(shards []*fact.Shard) []byte {
	var stored []storedShard
	for _, s := range shards {
		if len(s.Applications)+len(s.Endpoints) == 0 {
			continue
		}
		endpoints := make([]storedEndpoint, len(s.Endpoints))
		for i, e := range s.Endpoints {
			endpoints[i] = storedEndpoint{e.Method, e.Path, e.Operation, e.Routing}
		}
		stored = append(stored, storedShard{s.App, s.Applications, endpoints})
	}
	var buffer bytes.Buffer
	encoder := msgpack.NewEncoder(&buffer)
	encoder.SetSortMapKeys(true)
	encoder.UseArrayEncodedStructs(true)
	if err := encoder.Encode(stored); err != nil {
		panic(err) // the types are plain data, and a buffer takes every write
	}
	return buffer.Bytes()
}

func decodeRouting(g *graph.Graph) ([]*fact.Shard, error) {
	var stored []storedShard
	if section := g.Section(SectionName); len(section) > 0 && msgpack.Unmarshal(section, &stored) != nil {
		return nil, errors.New("the pack's web layer is from another version")
	}
	shards := make([]*fact.Shard, len(stored))
	for i, s := range stored {
		shards[i] = &fact.Shard{App: s.App, Applications: s.Applications}
		for _, e := range s.Endpoints {
			declared := fact.Endpoint{Method: e.Method, Path: e.Path, Operation: e.Operation, Routing: e.Routing}
			shards[i].Endpoints = append(shards[i].Endpoints, declared)
		}
	}
	return shards, nil
}

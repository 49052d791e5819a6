package pipeline

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A dataLayer is a result of the binder, with all that went into it.
type dataLayer struct {
	// input is a hash of the binder's input but for the shards and the content of the files.
	input  string
	shards []*fact.Shard
	result *data.Result
}

// bindData spares a command the reading of the schema and the parsing of all SQL, where an edit has touched neither.
func (p *Pipeline) bindData(ctx context.Context, in Input, held []*heldShard) (dataLayer, error) {
	input := data.Input{Dialect: in.Profile.Dialect}
	for _, file := range in.Found.Schema {
		input.Files = append(input.Files, data.SchemaFile{Path: file.Path, Explicit: file.Explicit})
	}
	layer := dataLayer{input: wire.Hash(fmt.Appendf(nil, "%#v", input)), shards: dataShards(held)}
	if known := p.restoredData; known != nil && known.input == layer.input &&
		slices.EqualFunc(known.shards, layer.shards, sameFacts) && known.result.Read.Hold(in.Source) {
		return *known, nil
	}
	p.restoredData = nil // the assembler is about to forget its parts
	input.Source, input.Shards = in.Source, layer.shards
	var err error
	layer.result, err = p.binder.Bind(ctx, input)
	return layer, err
}

func dataShards(held []*heldShard) []*fact.Shard {
	var shards []*fact.Shard
	for _, h := range held {
		if h.concernsData {
			shards = append(shards, h.facts)
		}
	}
	return shards
}

// concernsData lists what the data layer has no use for, so that a new kind of fact reaches it by default.
func concernsData(facts *fact.Shard) bool {
	rest := *facts
	rest.Key, rest.File, rest.Language, rest.App, rest.Status, rest.Test, rest.Digest = "", "", "", "", "", false, 0
	rest.Endpoints, rest.Entries, rest.Screens, rest.Requests, rest.Messages = nil, nil, nil, nil, nil
	rest.Views, rest.Templates, rest.Arounds, rest.ResultTypes, rest.Diagnostics = nil, nil, nil, nil, nil
	return !reflect.ValueOf(&rest).Elem().IsZero()
}

func sameFacts(a, b *fact.Shard) bool {
	if a == b {
		return true
	}
	x, y := *a, *b
	x.Digest, y.Digest = 0, 0
	return reflect.DeepEqual(&x, &y)
}

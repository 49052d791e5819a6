package pipeline

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Checkpoint is the state of a pipeline after one run. Later runs do not change it.
type Checkpoint struct {
	build string
	lanes []laneCheckpoint
	data  dataLayer
	// state has the parts of the lanes' shards, in order, and then those of the data layer.
	state graph.AssemblerState
}

type laneCheckpoint struct {
	request wire.AnalyzeRequest
	probes  []wire.Probe
	shards  []*heldShard
}

// The entry holds the assembler's state, the data section, each shard's facts, an index and its length.
const checkpointEntry = "checkpoint"

type checkpointIndex struct {
	Build                  string
	StateSize, SectionSize int
	Lanes                  []storedLane
	DataInput              string
	// Data lacks its parts and its section.
	Data data.Result
}

type storedLane struct {
	Build  string
	Run    pastRun
	Shards []storedShard
}

type storedShard struct {
	Key, File, Hash string
	FactsSize       int
}

// Store is only for a run whose inputs held still. In any other, a lane may have read what its request does not name.
func (c *Checkpoint) Store(cache store.Cache) { cache.WriteCompressed(checkpointEntry, c.encode) }

func (c *Checkpoint) encode(to io.Writer) error {
	w := &measuringWriter{to: to}
	index := checkpointIndex{Build: c.build, DataInput: c.data.input, Data: *c.data.result}
	index.Data.Parts, index.Data.Section = nil, nil
	index.StateSize = w.measure(c.state.Encode)
	index.SectionSize = w.measureBytes(c.data.result.Section)
	for _, lane := range c.lanes {
		stored := storedLane{Build: lane.request.Build, Run: pastRun{requestDigest(lane.request), lane.probes}}
		for _, held := range lane.shards {
			var size int
			if held.encoded != nil {
				size = w.measureBytes(held.encoded)
			} else {
				size = w.measureValue(held.facts)
			}
			stored.Shards = append(stored.Shards, storedShard{held.key, held.file, held.hash, size})
		}
		index.Lanes = append(index.Lanes, stored)
	}
	w.measureBytes(binary.LittleEndian.AppendUint64(nil, uint64(w.measureValue(&index))))
	return w.err
}

// restore loads the checkpoint that this build stored, if there is one. The shards' facts are
// left to decode, which can run while the lanes do.
func (p *Pipeline) restore(in Input) (decode func() error) {
	const lengthSize = 8
	content := in.Cache.ReadCompressed(checkpointEntry)
	end := len(content) - lengthSize
	if end < 0 {
		return nil
	}
	var index checkpointIndex
	start := end - int(min(binary.LittleEndian.Uint64(content[end:]), uint64(end)))
	if msgpack.Unmarshal(content[start:end], &index) != nil || index.Build != in.Build {
		return nil
	}
	take := func(size int) []byte {
		taken := content[:size:size]
		content = content[size:]
		return taken
	}
	assembler, parts, err := graph.RestoreAssembler(take(index.StateSize))
	if err != nil || assembler.Overgrown() {
		return nil
	}
	p.assembler, index.Data.Section = assembler, take(index.SectionSize)

	var all []*heldShard
	for _, lane := range index.Lanes {
		held := &laneShards{shards: make(map[string]*heldShard, len(lane.Shards)), past: lane.Run}
		for _, s := range lane.Shards {
			shard := &heldShard{
				key:     s.Key,
				file:    s.File,
				hash:    s.Hash,
				encoded: take(s.FactsSize),
				part:    parts[len(all)],
			}
			held.shards[s.Key], all = shard, append(all, shard)
		}
		p.held[lane.Build] = held
	}
	index.Data.Parts = parts[len(all):]
	return func() error {
		err := decodeFacts(all)
		// A server would rather bind now, and so be ready for an edit to SQL.
		if in.OneShot {
			p.restoredData = &dataLayer{input: index.DataInput, shards: dataShards(all), result: &index.Data}
		}
		return err
	}
}

func decodeFacts(shards []*heldShard) error {
	failures := make([]error, len(shards))
	parallel.For(len(shards), func(i int) {
		facts := new(fact.Shard)
		decoder := msgpack.GetDecoder()
		defer msgpack.PutDecoder(decoder)
		decoder.Reset(bytes.NewReader(shards[i].encoded))
		failures[i] = decoder.Decode(facts)
		shards[i].setFacts(facts)
	})
	return cmp.Or(failures...)
}

// A measuringWriter gives the size of each thing that it writes, and keeps the first error.
type measuringWriter struct {
	to      io.Writer
	written int
	err     error
	buffer  bytes.Buffer
}

func (w *measuringWriter) Write(p []byte) (int, error) {
	w.written += len(p)
	return w.to.Write(p)
}

func (w *measuringWriter) measure(write func(io.Writer) error) int {
	before := w.written
	w.err = cmp.Or(w.err, write(w))
	return w.written - before
}

func (w *measuringWriter) measureBytes(content []byte) int {
	_, err := w.Write(content)
	w.err = cmp.Or(w.err, err)
	return len(content)
}

// measureValue leaves out the names of fields, since only this build will read them.
func (w *measuringWriter) measureValue(value any) int {
	w.buffer.Reset()
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&w.buffer)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	w.err = cmp.Or(w.err, encoder.Encode(value))
	return w.measureBytes(w.buffer.Bytes())
}

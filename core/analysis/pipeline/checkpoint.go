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
	state     graph.AssemblerState
	overgrown bool
}

type laneCheckpoint struct {
	request wire.AnalyzeRequest
	probes  []wire.Probe
	shards  []*heldShard
}

// The entry starts with a head, which is all that the lanes need to start. The body has the assembler's state, the
// data section, each shard's facts, an index and its length.
const checkpointEntry = "checkpoint"

type checkpointHead struct {
	Build     string
	Overgrown bool
	Lanes     []storedLane
}

type storedLane struct {
	Build  string
	Run    pastRun
	Shards []storedShard
}

type storedShard struct{ Key, File, Hash string }

type checkpointIndex struct {
	StateSize, SectionSize int
	FactsSizes             []int
	DataInput              string
	// Data lacks its parts and its section.
	Data data.Result
}

// Store is only for a run whose inputs held still. In any other, a lane may have read what its request does not name.
func (c *Checkpoint) Store(cache store.Cache) { cache.WriteCompressed(checkpointEntry, c.encode) }

func (c *Checkpoint) encode(to io.Writer) error {
	w := &measuringWriter{to: to}
	head := checkpointHead{Build: c.build, Overgrown: c.overgrown}
	for _, lane := range c.lanes {
		stored := storedLane{Build: lane.request.Build, Run: pastRun{requestDigest(lane.request), lane.probes}}
		for _, held := range lane.shards {
			stored.Shards = append(stored.Shards, storedShard{held.key, held.file, held.hash})
		}
		head.Lanes = append(head.Lanes, stored)
	}
	w.measureValue(&head)

	index := checkpointIndex{DataInput: c.data.input, Data: *c.data.result}
	index.Data.Parts, index.Data.Section = nil, nil
	index.StateSize = w.measure(c.state.Encode)
	index.SectionSize = w.measureBytes(c.data.result.Section)
	for _, lane := range c.lanes {
		for _, held := range lane.shards {
			if held.encoded != nil {
				index.FactsSizes = append(index.FactsSizes, w.measureBytes(held.encoded))
			} else {
				index.FactsSizes = append(index.FactsSizes, w.measureValue(held.facts))
			}
		}
	}
	w.measureBytes(binary.LittleEndian.AppendUint64(nil, uint64(w.measureValue(&index))))
	return w.err
}

// restore reads the head of the checkpoint that this build stored, if there is one. The body is left to finish,
// which must be called, and can run while the lanes do.
func (p *Pipeline) restore(in Input) (finish func() error) {
	content := in.Cache.OpenCompressed(checkpointEntry)
	var head checkpointHead
	if content == nil || msgpack.NewDecoder(content).Decode(&head) != nil || head.Build != in.Build || head.Overgrown {
		return nil
	}
	var all []*heldShard
	for _, lane := range head.Lanes {
		held := &laneShards{shards: make(map[string]*heldShard, len(lane.Shards)), past: lane.Run}
		for _, s := range lane.Shards {
			shard := &heldShard{key: s.Key, file: s.File, hash: s.Hash}
			held.shards[s.Key], all = shard, append(all, shard)
		}
		p.held[lane.Build] = held
	}
	p.assembling.Lock() // a shard that arrives meanwhile waits for the assembler
	return func() error {
		index, err := p.restoreBody(content, all)
		p.assembling.Unlock()
		if err == nil {
			err = decodeFacts(all)
		}
		// A server would rather bind now, and so be ready for an edit to SQL.
		if err == nil && in.OneShot {
			p.restoredData = &dataLayer{input: index.DataInput, shards: dataShards(all), result: &index.Data}
		}
		return err
	}
}

// restoreBody trusts the sizes, since the cache has vouched that this very build wrote them.
func (p *Pipeline) restoreBody(content *store.Compressed, shards []*heldShard) (*checkpointIndex, error) {
	const lengthSize = 8
	body, err := content.Rest()
	if err != nil {
		return nil, err
	}
	end := len(body) - lengthSize
	index := new(checkpointIndex)
	if err := msgpack.Unmarshal(body[end-int(binary.LittleEndian.Uint64(body[end:])):end], index); err != nil {
		return nil, err
	}
	take := func(size int) []byte {
		taken := body[:size:size]
		body = body[size:]
		return taken
	}
	assembler, parts, err := graph.RestoreAssembler(take(index.StateSize))
	if err != nil {
		return nil, err
	}
	p.assembler, index.Data.Section, index.Data.Parts = assembler, take(index.SectionSize), parts[len(shards):]
	for i, shard := range shards {
		shard.encoded, shard.part = take(index.FactsSizes[i]), parts[i]
	}
	return index, nil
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

package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"

	"github.com/tinylib/msgp/msgp"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Declarations and edges are nine tenths of all shard bytes, so they are written
// and read field by field. Everything else goes by its struct tags.
const (
	declarationsKey = "declarations"
	edgesKey        = "edges"
)

// Hash returns the hash that the protocol uses for files and shards.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// EncodeShard returns a shard's bytes. Equal shards give equal bytes.
func EncodeShard(shard *fact.Shard) (encoded []byte, err error) {
	err = LendShard(shard, func(lent []byte) { encoded = bytes.Clone(lent) })
	return encoded, err
}

// LendShard is EncodeShard for a caller that may not need to keep the bytes. They hold only until use returns.
func LendShard(shard *fact.Shard, use func(encoded []byte)) error {
	room := scratches.Get().(*scratch) //nolint:errcheck // the pool holds nothing else
	defer scratches.Put(room)
	rest := *shard
	rest.Declarations, rest.Edges = nil, nil
	room.tagged.Reset()
	room.encoder.Reset(&room.tagged)
	if err := room.encoder.SetSortMapKeys(true).Encode(&rest); err != nil {
		return err
	}
	count, fields, err := msgp.ReadMapHeaderBytes(room.tagged.Bytes())
	if err != nil {
		return err
	}
	b := append(msgp.AppendMapHeader(room.whole[:0], count+2), fields...)
	b = appendList(b, declarationsKey, shard.Declarations, appendDeclaration)
	room.whole = appendList(b, edgesKey, shard.Edges, appendEdge)
	use(room.whole)
	return nil
}

// A scratch is the room that a shard is encoded in.
type scratch struct {
	encoder *msgpack.Encoder
	tagged  bytes.Buffer
	whole   []byte
}

var scratches = sync.Pool{New: func() any { return &scratch{encoder: msgpack.NewEncoder(nil)} }}

const shardsKey = "shards"

// encodeResponse copies each shard once, where msgpack would grow its buffer again and again.
func encodeResponse(response *AnalyzeResponse) ([]byte, error) {
	rest := *response
	rest.Shards = nil
	tagged, err := msgpack.Marshal(&rest)
	if err != nil || len(response.Shards) == 0 {
		return tagged, err
	}
	size := len(tagged) + msgp.MapHeaderSize + msgp.StringPrefixSize + len(shardsKey) + msgp.ArrayHeaderSize
	for _, shard := range response.Shards {
		size += msgp.BytesPrefixSize + len(shard)
	}
	count, fields, err := msgp.ReadMapHeaderBytes(tagged)
	b := append(msgp.AppendMapHeader(make([]byte, 0, size), count+1), fields...)
	appendShard := func(b []byte, shard *[]byte) []byte { return msgp.AppendBytes(b, *shard) }
	return appendList(b, shardsKey, response.Shards, appendShard), err
}

// DecodeShard is the inverse of EncodeShard. It does not validate. The strings
// of declarations and edges share one buffer, so clone those that outlive the rest.
func DecodeShard(encoded []byte) (*fact.Shard, error) {
	shard, r := new(fact.Shard), newReader(encoded)
	var fields []byte
	count := uint32(0)
	for range r.mapHeader() {
		start := r.rest
		switch r.string() {
		case declarationsKey:
			shard.Declarations = readList(r, (*reader).declaration)
		case edgesKey:
			shard.Edges = readList(r, (*reader).edge)
		default:
			r.skip()
			fields, count = append(fields, start[:len(start)-len(r.rest)]...), count+1
		}
	}
	if r.err == nil {
		r.err = msgpack.Unmarshal(append(msgp.AppendMapHeader(nil, count), fields...), shard)
	}
	if r.err != nil {
		return nil, fmt.Errorf("a shard cannot be decoded: %w", r.err)
	}
	return shard, nil
}

// unmarshal first walks the bytes, because msgpack would allocate whatever
// length a damaged header claims, and recurse however deep it goes.
func unmarshal(data []byte, v any) error {
	if _, err := msgp.Skip(data); err != nil {
		return err
	}
	return msgpack.Unmarshal(data, v)
}

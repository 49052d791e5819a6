package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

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
func EncodeShard(shard *fact.Shard) ([]byte, error) {
	rest := *shard
	rest.Declarations, rest.Edges = nil, nil
	tagged, err := msgpack.Marshal(&rest)
	if err != nil {
		return nil, err
	}
	count, fields, err := msgp.ReadMapHeaderBytes(tagged)
	const usualBytes = 320
	b := make([]byte, 0, len(tagged)+usualBytes*(1+len(shard.Declarations)+len(shard.Edges)))
	b = append(msgp.AppendMapHeader(b, count+2), fields...)
	b = appendList(b, declarationsKey, shard.Declarations, appendDeclaration)
	return appendList(b, edgesKey, shard.Edges, appendEdge), err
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

package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Hash returns the hash that the protocol uses for files and shards.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// EncodeShard returns a shard's bytes. Equal shards give equal bytes.
func EncodeShard(shard *fact.Shard) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, 256+256*(len(shard.Declarations)+len(shard.Edges))))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	err := encoder.Encode(shard)
	return buffer.Bytes(), err
}

// DecodeShard is the inverse of EncodeShard. It does not validate.
func DecodeShard(encoded []byte) (*fact.Shard, error) {
	shard := new(fact.Shard)
	if err := msgpack.Unmarshal(encoded, shard); err != nil {
		return nil, fmt.Errorf("a shard cannot be decoded: %w", err)
	}
	return shard, nil
}

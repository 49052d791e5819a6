package store

import (
	"encoding/binary"
	"hash/crc32"
	"os"
)

// A ShardLog keeps a lane's shards between processes, appended as they arrive.
// The lane is told which ones the host has and sends the rest, so any subset of
// the log is as right as the whole: it needs no lock and records no deletions.
type ShardLog struct {
	path     string
	readOnly bool
}

// A Shard is one shard as its lane encoded it.
type Shard struct {
	Key, Hash string
	Bytes     []byte
}

// A record is a checksum of what follows, the lengths of the three fields, and the fields.
const recordHeader = 4 * 4

var order = binary.LittleEndian

// Size is the room that the shard takes in a log.
func (s Shard) Size() int { return recordHeader + len(s.Key) + len(s.Hash) + len(s.Bytes) }

// Read returns the last shard logged under each key.
func (l *ShardLog) Read() map[string]Shard {
	shards := map[string]Shard{}
	content, _ := os.ReadFile(l.path)
	for len(content) >= recordHeader {
		keyEnd := recordHeader + int(order.Uint32(content[4:]))
		hashEnd := keyEnd + int(order.Uint32(content[8:]))
		end := hashEnd + int(order.Uint32(content[12:]))
		if end > len(content) || order.Uint32(content) != crc32.Checksum(content[4:end], castagnoli) {
			break
		}
		key := string(content[recordHeader:keyEnd])
		shards[key] = Shard{key, string(content[keyEnd:hashEnd]), content[hashEnd:end]}
		content = content[end:]
	}
	// Whatever were appended after damage could never be read.
	if len(content) > 0 {
		l.rewrite(shards, func(Shard) bool { return true })
	}
	return shards
}

// Append logs shards in one write, so that those of two processes do not mingle.
func (l *ShardLog) Append(shards []Shard) {
	if l.readOnly || len(shards) == 0 {
		return
	}
	if file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(encodeShards(shards))
		_ = file.Close()
	}
}

// Compact drops all but the live shards, which take liveSize, once the others outweigh them.
func (l *ShardLog) Compact(liveSize int, live func(Shard) bool) {
	const slack = 64 << 10
	if info, err := os.Stat(l.path); err == nil && !l.readOnly && info.Size() > int64(2*liveSize+slack) {
		l.rewrite(l.Read(), live)
	}
}

func (l *ShardLog) rewrite(shards map[string]Shard, keep func(Shard) bool) {
	if l.readOnly {
		return
	}
	var kept []Shard
	for _, shard := range shards {
		if keep(shard) {
			kept = append(kept, shard)
		}
	}
	_ = replaceFile(l.path, encodeShards(kept))
}

func encodeShards(shards []Shard) []byte {
	size := 0
	for _, shard := range shards {
		size += shard.Size()
	}
	records := make([]byte, 0, size)
	for _, shard := range shards {
		start := len(records)
		for _, n := range [...]int{0, len(shard.Key), len(shard.Hash), len(shard.Bytes)} {
			records = order.AppendUint32(records, uint32(n))
		}
		records = append(append(append(records, shard.Key...), shard.Hash...), shard.Bytes...)
		order.PutUint32(records[start:], crc32.Checksum(records[start+4:], castagnoli))
	}
	return records
}

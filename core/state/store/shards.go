package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
)

// A ShardLog keeps a lane's shards between processes, appended as they arrive.
// The lane is told which ones the host has and sends the rest, so any subset of
// the log is as right as the whole: it needs no lock and records no deletions.
type ShardLog struct {
	path     string
	readOnly bool
	records  []byte // reused by Append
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

// An Index lists a log's shards without holding them, for they outweigh the graph that
// they make. It keeps the file open, and so outlasts a compaction.
type Index struct {
	// Entries name the last shard logged under each key.
	Entries []Entry
	file    *os.File
}

// An Entry is the place of a whole record.
type Entry struct {
	Key, Hash    string
	offset, size int64
}

// Index checks every record. The caller must Close the result.
func (l *ShardLog) Index() *Index {
	file, err := os.Open(l.path)
	if err != nil {
		return &Index{}
	}
	x := &Index{file: file}
	// Whatever were appended after damage could never be read.
	if whole := x.scan(); !whole {
		l.rewrite(x, func(Entry) bool { return true })
	}
	return x
}

func (x *Index) scan() (whole bool) {
	info, err := x.file.Stat()
	if err != nil {
		return false
	}
	reader, positions := bufio.NewReaderSize(x.file, 256<<10), map[string]int{}
	var record []byte
	for offset := int64(0); offset < info.Size(); offset += int64(len(record)) {
		header, err := reader.Peek(recordHeader)
		if err != nil {
			return false
		}
		keyEnd, hashEnd, size := recordBounds(header)
		if size > info.Size()-offset {
			return false
		}
		record = slices.Grow(record[:0], int(size))[:size]
		if _, err := io.ReadFull(reader, record); err != nil || !intact(record) {
			return false
		}
		entry := Entry{string(record[recordHeader:keyEnd]), string(record[keyEnd:hashEnd]), offset, size}
		if at, seen := positions[entry.Key]; seen {
			x.Entries[at] = entry
		} else {
			positions[entry.Key], x.Entries = len(x.Entries), append(x.Entries, entry)
		}
	}
	return true
}

func recordBounds(header []byte) (keyEnd, hashEnd, size int64) {
	keyEnd = recordHeader + int64(order.Uint32(header[4:]))
	hashEnd = keyEnd + int64(order.Uint32(header[8:]))
	return keyEnd, hashEnd, hashEnd + int64(order.Uint32(header[12:]))
}

func intact(record []byte) bool {
	return order.Uint32(record) == crc32.Checksum(record[4:], castagnoli)
}

// Read returns a shard whose bytes lie in buffer, which it grows to fit. It is safe for concurrent use.
func (x *Index) Read(e Entry, buffer *[]byte) (Shard, error) {
	*buffer = slices.Grow((*buffer)[:0], int(e.size))[:e.size]
	if _, err := x.file.ReadAt(*buffer, e.offset); err != nil || !intact(*buffer) {
		return Shard{}, errors.New("the cache was damaged while it was being read")
	}
	return Shard{e.Key, e.Hash, (*buffer)[recordHeader+len(e.Key)+len(e.Hash):]}, nil
}

// Close ends the use of the index.
func (x *Index) Close() { _ = x.file.Close() }

// Append logs shards in one write, so that those of two processes do not mingle.
func (l *ShardLog) Append(shards []Shard) {
	if l.readOnly || len(shards) == 0 {
		return
	}
	records := l.records[:0]
	for _, shard := range shards {
		start := len(records)
		for _, n := range [...]int{0, len(shard.Key), len(shard.Hash), len(shard.Bytes)} {
			records = order.AppendUint32(records, uint32(n))
		}
		records = append(append(append(records, shard.Key...), shard.Hash...), shard.Bytes...)
		order.PutUint32(records[start:], crc32.Checksum(records[start+4:], castagnoli))
	}
	l.records = records
	if file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(records)
		_ = file.Close()
	}
}

// Compact drops all but the live shards, which take liveSize, once the others outweigh them.
func (l *ShardLog) Compact(liveSize int, live func(Entry) bool) {
	const slack = 64 << 10
	if info, err := os.Stat(l.path); err == nil && !l.readOnly && info.Size() > int64(2*liveSize+slack) {
		x := l.Index()
		defer x.Close()
		l.rewrite(x, live)
	}
}

func (l *ShardLog) rewrite(x *Index, keep func(Entry) bool) {
	if l.readOnly {
		return
	}
	_ = replaceFileWith(l.path, func(to io.Writer) error {
		writer := bufio.NewWriterSize(to, 256<<10)
		var record []byte
		for _, entry := range x.Entries {
			if !keep(entry) {
				continue
			}
			if _, err := x.Read(entry, &record); err == nil {
				_, _ = writer.Write(record) // Flush reports the first failure
			}
		}
		return writer.Flush()
	})
}

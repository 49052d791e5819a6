package observe

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
)

// A spanKind says what a record's value stands for.
type spanKind uint32

const (
	plainSpan   spanKind = iota
	sendingSpan          // what runs below it is another process's work
	startSpan            // the value is a position in Session.starts
	querySpan            // one in Session.queries
	aroundSpan           // the node of a filter or aspect
)

// A record is all that is kept of a span. Its ids are hashes that include the trace's.
type record struct {
	id, parent uint64
	kind       spanKind
	value      int32
}

const (
	recordBytes = 24
	buckets     = 1024
	chunkBytes  = 512 * recordBytes
)

// A recordStore keeps the records of one trace in one bucket. All but the last chunk of each lie in a file.
type recordStore struct {
	buckets [buckets]struct {
		chunks []int64
		last   []byte
	}
	file *os.File
	size int64
}

func (s *recordStore) add(trace uint64, r record) error {
	bucket := &s.buckets[trace%buckets]
	bucket.last = binary.LittleEndian.AppendUint64(bucket.last, r.id)
	bucket.last = binary.LittleEndian.AppendUint64(bucket.last, r.parent)
	bucket.last = binary.LittleEndian.AppendUint32(bucket.last, uint32(r.kind))
	bucket.last = binary.LittleEndian.AppendUint32(bucket.last, uint32(r.value))
	if len(bucket.last) < chunkBytes {
		return nil
	}
	chunk := bucket.last
	bucket.last = bucket.last[:0]
	if s.file == nil {
		file, err := os.CreateTemp("", "cascade-spans-*")
		if err != nil {
			return err
		}
		s.file = file
	}
	if _, err := s.file.WriteAt(chunk, s.size); err != nil {
		return err
	}
	bucket.chunks, s.size = append(bucket.chunks, s.size), s.size+chunkBytes
	return nil
}

// bucket returns its records by id, so a span that was sent twice counts once.
func (s *recordStore) bucket(i int) (map[uint64]record, error) {
	bucket := &s.buckets[i]
	content := make([]byte, len(bucket.chunks)*chunkBytes)
	for j, offset := range bucket.chunks {
		if _, err := s.file.ReadAt(content[j*chunkBytes:(j+1)*chunkBytes], offset); err != nil {
			return nil, err
		}
	}
	content = append(content, bucket.last...)
	records := make(map[uint64]record, len(content)/recordBytes)
	for b := range slices.Chunk(content, recordBytes) {
		order := binary.LittleEndian
		r := record{order.Uint64(b), order.Uint64(b[8:]), spanKind(order.Uint32(b[16:])), int32(order.Uint32(b[20:]))}
		records[r.id] = r
	}
	return records, nil
}

func (s *recordStore) close() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}

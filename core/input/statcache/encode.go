package statcache

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A record is stored as its stamp, the lengths of its path and hash, two flags, and then those texts.
const fixedSize = 4*8 + 4 + 1 + 2

const typicalSize = 200

var order = binary.LittleEndian

// Append adds the cache's records, less the folders' entries, to data.
func (s *Cache) Append(data []byte) []byte {
	data = slices.Grow(data, len(s.records)*typicalSize)
	for _, l := range s.records {
		for _, n := range [...]int64{l.stamp.size, l.stamp.inode, l.stamp.mtime, l.stamp.ctime} {
			data = order.AppendUint64(data, uint64(n))
		}
		data = order.AppendUint32(data, uint32(len(l.path)))
		data = append(data, byte(len(l.hash)), flag(l.folder), flag(l.settled))
		data = append(append(data, l.path...), l.hash...)
	}
	s.unsaved = 0
	return data
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

var errTruncated = errors.New("the stored cache is cut short")

// Decode is the inverse of Append.
func Decode(root string, data []byte) (*Cache, error) {
	text := string(data)
	records := make([]record, 0, len(data)/typicalSize)
	for at := 0; at < len(data); {
		if len(data)-at < fixedSize {
			return nil, errTruncated
		}
		fixed := data[at : at+fixedSize]
		number := func(i int) int64 { return int64(order.Uint64(fixed[8*i:])) }
		pathStart := at + fixedSize
		hashStart := pathStart + int(order.Uint32(fixed[32:]))
		at = hashStart + int(fixed[36])
		if at > len(data) {
			return nil, errTruncated
		}
		records = append(records, record{
			key: key{text[pathStart:hashStart], fixed[37] == 1}, hash: text[hashStart:at],
			stamp: stamp{number(0), number(1), number(2), number(3)}, settled: fixed[38] == 1, used: true,
		})
	}
	s := &Cache{root: root, records: make([]*record, len(records))}
	for i := range records {
		s.records[i] = &records[i]
	}
	return s, nil
}

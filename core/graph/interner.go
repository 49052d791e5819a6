package graph

import (
	"hash/crc32"
	"strings"
	"unsafe"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An interner gives each distinct string a number. It is a hash table in flat arrays, and
// not a map, so that it can be stored as it lies in memory and costs the collector nothing.
type interner struct {
	// data holds the strings end to end. It and starts are only ever appended to.
	data   []byte
	starts []uint32
	// slots has a length that is a power of two, and is probed linearly.
	slots   []slot
	fileIDs map[string]text // by path
}

// A slot is free when its number is zero, which the empty string has.
type slot struct {
	hash   uint32
	number text
}

func newInterner() interner {
	return interner{starts: []uint32{0, 0}, slots: make([]slot, 1024), fileIDs: map[string]text{"": 0}}
}

func (in *interner) len() int { return len(in.starts) - 1 }

func (in *interner) at(number text) string {
	bytes := in.data[in.starts[number]:in.starts[number+1]]
	return unsafe.String(unsafe.SliceData(bytes), len(bytes))
}

func (in *interner) intern(s string) text {
	if s == "" {
		return 0
	}
	// A checksum is the same in every process, as the run time's own hash is not.
	hash := crc32.Checksum(unsafe.Slice(unsafe.StringData(s), len(s)), castagnoli)
	i := in.home(hash)
	for ; in.slots[i].number != 0; i = in.next(i) {
		if found := in.slots[i]; found.hash == hash && in.at(found.number) == s {
			return found.number
		}
	}
	number := text(in.len())
	in.data = append(in.data, s...)
	in.starts = append(in.starts, uint32(len(in.data)))
	in.slots[i] = slot{hash, number}
	if 4*in.len() > 3*len(in.slots) {
		in.grow()
	}
	return number
}

func (in *interner) home(hash uint32) int { return int(hash) & (len(in.slots) - 1) }
func (in *interner) next(i int) int       { return (i + 1) & (len(in.slots) - 1) }

func (in *interner) grow() {
	old := in.slots
	in.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		i := in.home(s.hash)
		for in.slots[i].number != 0 {
			i = in.next(i)
		}
		in.slots[i] = s
	}
}

func (in *interner) fileID(path string) text {
	id, known := in.fileIDs[path]
	if !known {
		id = in.intern(fact.FilePrefix + path)
		// The clone lets go of whatever larger buffer the path was cut from.
		in.fileIDs[strings.Clone(path)] = id
	}
	return id
}

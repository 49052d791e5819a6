package graph

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"unsafe"
)

// An encoded graph is a header and then arrays as they lie in memory, each led
// by its length and padded to eight bytes. The header is layoutMark, which also
// fails to match on a machine of the other byte order, and a checksum of the rest.
const (
	layoutMark  = 0xCA5C_0003
	headerBytes = 8
	alignment   = 8
	fixedArrays = 17
)

// ErrDamaged is returned for bytes that Encode of this version did not write.
var ErrDamaged = errors.New("the graph is damaged or of another format")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// arrays lists the graph's memory. The two digests come first, because they cover the rest.
func (g *Graph) arrays() [][]byte {
	arrays := [][]byte{
		[]byte(g.impactDigest), []byte(g.structureDigest),
		unsafe.Slice(unsafe.StringData(g.texts.data), len(g.texts.data)), bytesOf(g.texts.starts),
		bytesOf(g.nodes), bytesOf(g.edges), bytesOf(g.gaps), bytesOf(g.files),
		bytesOf(g.outStart), bytesOf(g.inEdges), bytesOf(g.inStart), bytesOf(g.copies),
	}
	arrays = append(arrays, g.values.arrays()...)
	for _, name := range slices.Sorted(maps.Keys(g.sections)) {
		arrays = append(arrays, []byte(name), g.sections[name])
	}
	return arrays
}

func writeArrays(w io.Writer, arrays [][]byte) error {
	var length, padding [alignment]byte
	for _, array := range arrays {
		binary.NativeEndian.PutUint64(length[:], uint64(len(array)))
		for _, piece := range [][]byte{length[:], array, padding[:-len(array)&(alignment-1)]} {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// Encode writes the graph. Equal graphs give equal bytes.
func (g *Graph) Encode(w io.Writer) error {
	arrays, checksum := g.arrays(), crc32.New(castagnoli)
	_ = writeArrays(checksum, arrays) // a hash never fails
	if err := binary.Write(w, binary.NativeEndian, [2]uint32{layoutMark, checksum.Sum32()}); err != nil {
		return err
	}
	return writeArrays(w, arrays)
}

// Decode returns the graph in data. It uses data in place if that starts on a
// multiple of eight, so data must never change, and must stay mapped for as long
// as the graph or any string from it is in use.
func Decode(data []byte) (*Graph, error) {
	if len(data) < headerBytes || binary.NativeEndian.Uint32(data) != layoutMark ||
		binary.NativeEndian.Uint32(data[4:]) != crc32.Checksum(data[headerBytes:], castagnoli) {
		return nil, ErrDamaged
	}
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%alignment != 0 {
		data = slices.Clone(data)
	}
	a, ok := splitArrays(data[headerBytes:])
	if !ok || len(a) < fixedArrays || (len(a)-fixedArrays)%2 != 0 {
		return nil, ErrDamaged
	}
	g := &Graph{
		impactDigest: string(a[0]), structureDigest: string(a[1]),
		texts: texts{unsafe.String(unsafe.SliceData(a[2]), len(a[2])), viewOf[uint32](a[3])},
		nodes: viewOf[nodeRecord](a[4]), edges: viewOf[Edge](a[5]), gaps: viewOf[gapRecord](a[6]),
		files:    viewOf[fileRecord](a[7]),
		outStart: viewOf[uint32](a[8]), inEdges: viewOf[uint32](a[9]),
		inStart: viewOf[uint32](a[10]), copies: viewOf[Ref](a[11]),
		values: valueStoreOf(a[12:]), sections: map[string][]byte{},
	}
	for section := range slices.Chunk(a[fixedArrays:], 2) {
		g.sections[string(section[0])] = section[1]
	}
	if !g.inBounds() {
		return nil, ErrDamaged
	}
	return g, nil
}

func splitArrays(data []byte) (arrays [][]byte, ok bool) {
	for len(data) >= alignment {
		length := binary.NativeEndian.Uint64(data)
		if data = data[alignment:]; length > uint64(len(data)) {
			return nil, false
		}
		arrays = append(arrays, data[:length:length])
		data = data[min(len(data), (int(length)+alignment-1)&-alignment):]
	}
	return arrays, len(data) == 0
}

func bytesOf[T any](records []T) []byte {
	var record T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(record)))
}

func viewOf[T any](data []byte) []T {
	var record T
	if len(data) < int(unsafe.Sizeof(record)) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(record)))
}

package ir

import (
	"encoding/binary"
	"errors"
)

var errTruncated = errors.New("truncated Java summary")

// MarshalBinary packs the summary as variable-length integers.
func (f *File) MarshalBinary() ([]byte, error) {
	w := make(writer, 0, 8*len(f.Nodes)+32*len(f.Decls)+16*len(f.Strings))
	w.ints(int32(len(f.Package)), int32(len(f.Strings)), int32(len(f.Nodes)), int32(len(f.Decls)), f.ErrorLine)
	w = binary.AppendUvarint(w, f.Digest)
	if f.Kotlin {
		w.ints(1)
	} else {
		w.ints(0)
	}
	var id, line int32
	for _, n := range f.Nodes {
		w.ints(int32(n.Kind)|int32(n.Op)<<8, n.Text, n.Line-line, n.End-id, id-n.Parent, n.Ref)
		id, line = id+1, n.Line
	}
	for _, d := range f.Decls {
		w.ints(d.Node, int32(d.Flags), d.Signature, d.Start, d.End, d.Line, d.Column, d.EndLine, d.EndColumn)
		w = binary.AppendUvarint(w, d.Digest)
	}
	for _, s := range f.Strings {
		w = binary.AppendUvarint(w, uint64(len(s)))
	}
	for _, s := range f.Strings {
		w = append(w, s...)
	}
	return append(w, f.Package...), nil
}

// UnmarshalBinary reverses MarshalBinary.
func (f *File) UnmarshalBinary(data []byte) error {
	r := reader{data: data}
	packageSize := r.count()
	f.Strings, f.Nodes, f.Decls = make([]string, r.count()), make([]Node, r.count()), make([]Decl, r.count())
	f.ErrorLine, f.Digest, f.Kotlin = r.int(), r.uint(), r.int() != 0
	var id, line int32
	for i := range f.Nodes {
		tag, text := r.int(), r.int()
		line += r.int()
		end, parent, ref := id+r.int(), id-r.int(), r.int()
		f.Nodes[i] = Node{
			Kind: Kind(tag), Op: uint8(tag >> 8), Text: text, Line: line, End: end, Parent: parent, Ref: ref,
		}
		id++
	}
	for i := range f.Decls {
		f.Decls[i] = Decl{
			Node: r.int(), Flags: Flags(r.int()), Signature: r.int(), Start: r.int(), End: r.int(),
			Line: r.int(), Column: r.int(), EndLine: r.int(), EndColumn: r.int(), Digest: r.uint(),
		}
	}
	sizes := make([]uint64, len(f.Strings))
	for i := range sizes {
		sizes[i] = r.uint()
	}
	text := string(r.data)
	for i, size := range sizes {
		if size > uint64(len(text)) {
			return errTruncated
		}
		f.Strings[i], text = text[:size], text[size:]
	}
	if r.failed || len(text) != packageSize {
		return errTruncated
	}
	f.Package = text
	return nil
}

type writer []byte

func (w *writer) ints(values ...int32) {
	for _, v := range values {
		*w = binary.AppendVarint(*w, int64(v))
	}
}

type reader struct {
	data   []byte
	failed bool
}

func (r *reader) uint() uint64 {
	v, size := binary.Uvarint(r.data)
	r.advance(size)
	return v
}

func (r *reader) int() int32 {
	v, size := binary.Varint(r.data)
	r.advance(size)
	return int32(v)
}

// count reads the length of a list, each of whose items takes at least a byte.
func (r *reader) count() int {
	n := int(r.int())
	if n < 0 || n > len(r.data) {
		r.failed = true
		return 0
	}
	return n
}

func (r *reader) advance(size int) {
	if size <= 0 {
		r.failed = true
		return
	}
	r.data = r.data[size:]
}

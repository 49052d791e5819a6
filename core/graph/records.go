package graph

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

// The records below hold no pointers and no hidden padding, because they are
// hashed, written and read back as raw memory.

// text is a position in a string table. Zero is the empty string.
type text uint32

type texts struct {
	data   string
	starts []uint32 // one more than there are strings
}

func (t *texts) at(i text) string { return t.data[t.starts[i]:t.starts[i+1]] }

type nodeRecord struct {
	digest                                     uint64
	id, name, subkind, signature, comment, app text
	file, specializes                          Ref
	span                                       spanRecord
	flags                                      Flags
	kind                                       Kind
	_                                          [5]byte
}

type spanRecord struct{ start, end, line, column, endLine, endColumn int32 }

func packSpan(s fact.Span) spanRecord {
	return spanRecord{
		int32(s.Start), int32(s.End), int32(s.Line), int32(s.Column), int32(s.EndLine), int32(s.EndColumn),
	}
}

func (s spanRecord) unpack() fact.Span {
	return fact.Span{
		Start: int(s.start), End: int(s.end), Line: int(s.line), Column: int(s.column),
		EndLine: int(s.endLine), EndColumn: int(s.endColumn),
	}
}

type gapRecord struct {
	from                                  Ref
	line                                  int32
	data                                  uint32 // 1 or 0; a bool would leave padding in the pack
	kind, app, file, name, reason, remedy text
}

type fileRecord struct{ path, hash, lane, status text }

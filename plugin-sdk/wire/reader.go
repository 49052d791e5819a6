package wire

import (
	"cmp"

	"github.com/tinylib/msgp/msgp"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader gives zero values for nil, and for everything after its first error.
type reader struct {
	rest []byte
	// text is the whole input, which strings are cut from.
	text string
	err  error
}

func newReader(encoded []byte) *reader { return &reader{rest: encoded, text: string(encoded)} }

func read[T any](r *reader, next func([]byte) (T, []byte, error)) (zero T) {
	if msgp.IsNil(r.rest) {
		r.rest = r.rest[1:]
		return zero
	}
	value, rest, err := next(r.rest)
	if err != nil {
		r.fail(err)
		return zero
	}
	r.rest = rest
	return value
}

func (r *reader) fail(err error) { r.err, r.rest = cmp.Or(r.err, err), nil }

func (r *reader) string() string {
	length := len(read(r, msgp.ReadStringZC))
	end := len(r.text) - len(r.rest)
	return r.text[end-length : end]
}

func (r *reader) int() int   { return read(r, msgp.ReadIntBytes) }
func (r *reader) bool() bool { return read(r, msgp.ReadBoolBytes) }

func (r *reader) skip() {
	var err error
	if r.rest, err = msgp.Skip(r.rest); err != nil {
		r.fail(err)
	}
}

func (r *reader) mapHeader() int { return r.bounded(read(r, msgp.ReadMapHeaderBytes)) }

// bounded refuses a count of more items than there are bytes left.
func (r *reader) bounded(count uint32) int {
	if int(count) > len(r.rest) {
		r.fail(msgp.ErrShortBytes)
		return 0
	}
	return int(count)
}

func readList[T any](r *reader, readItem func(*reader, *T)) []T {
	count := r.bounded(read(r, msgp.ReadArrayHeaderBytes))
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		readItem(r, &items[i])
	}
	return items
}

func (r *reader) declaration(d *fact.Declaration) {
	for range r.mapHeader() {
		switch r.string() {
		case "id":
			d.ID = r.string()
		case "name":
			d.Name = r.string()
		case "kind":
			d.Kind = r.string()
		case "parent":
			d.Parent = r.string()
		case "signature":
			d.Signature = r.string()
		case "span":
			r.span(&d.Span)
		case "digest":
			d.Digest = read(r, msgp.ReadUint64Bytes)
		case "specializes":
			d.Specializes = r.string()
		case "synthetic":
			d.Synthetic = r.bool()
		case "transactional":
			d.Transactional = r.bool()
		case "async":
			d.Async = r.bool()
		case "shared":
			d.Shared = r.bool()
		default:
			r.skip()
		}
	}
}

func (r *reader) span(s *fact.Span) {
	for range r.mapHeader() {
		switch r.string() {
		case "start":
			s.Start = r.int()
		case "end":
			s.End = r.int()
		case "line":
			s.Line = r.int()
		case "column":
			s.Column = r.int()
		case "endLine":
			s.EndLine = r.int()
		case "endColumn":
			s.EndColumn = r.int()
		default:
			r.skip()
		}
	}
}

func (r *reader) edge(e *fact.Edge) {
	for range r.mapHeader() {
		switch r.string() {
		case "from":
			e.From = r.string()
		case "to":
			e.To = r.string()
		case "type":
			e.Type = fact.EdgeType(r.string())
		case "grade":
			e.Grade = fact.Grade(r.string())
		case "line":
			e.Line = r.int()
		case "rule":
			e.Rule = r.string()
		case "superseded":
			e.Superseded = r.bool()
		case "async":
			e.Async = r.bool()
		default:
			r.skip()
		}
	}
}

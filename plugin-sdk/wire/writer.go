package wire

import (
	"github.com/tinylib/msgp/msgp"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func appendList[T any](b []byte, key string, items []T, appendItem func([]byte, *T) []byte) []byte {
	b = msgp.AppendArrayHeader(msgp.AppendString(b, key), uint32(len(items)))
	for i := range items {
		b = appendItem(b, &items[i])
	}
	return b
}

func appendDeclaration(b []byte, d *fact.Declaration) []byte {
	m := openMap(b)
	m.string("id", d.ID)
	m.string("name", d.Name)
	m.string("kind", d.Kind)
	m.string("parent", d.Parent)
	m.string("signature", d.Signature)
	m.b = appendSpan(m.key("span"), d.Span)
	m.b = msgp.AppendUint64(m.key("digest"), d.Digest)
	m.string("specializes", d.Specializes)
	m.bool("synthetic", d.Synthetic)
	m.bool("transactional", d.Transactional)
	m.bool("async", d.Async)
	m.bool("shared", d.Shared)
	return m.b
}

func appendSpan(b []byte, s fact.Span) []byte {
	m := openMap(b)
	m.int("start", s.Start)
	m.int("end", s.End)
	m.int("line", s.Line)
	m.int("column", s.Column)
	m.int("endLine", s.EndLine)
	m.int("endColumn", s.EndColumn)
	return m.b
}

func appendEdge(b []byte, e *fact.Edge) []byte {
	m := openMap(b)
	m.string("from", e.From)
	m.string("to", e.To)
	m.string("type", string(e.Type))
	m.string("grade", string(e.Grade))
	m.int("line", e.Line)
	m.string("rule", e.Rule)
	m.bool("superseded", e.Superseded)
	m.bool("async", e.Async)
	return m.b
}

// A smallMap leaves out zero values. With at most 15 keys its header is one
// byte, which is counted up as keys are added.
type smallMap struct {
	b      []byte
	header int
}

func openMap(b []byte) smallMap { return smallMap{msgp.AppendMapHeader(b, 0), len(b)} }

func (m *smallMap) key(name string) []byte {
	m.b[m.header]++
	return msgp.AppendString(m.b, name)
}

func (m *smallMap) string(name, value string) {
	if value != "" {
		m.b = msgp.AppendString(m.key(name), value)
	}
}

func (m *smallMap) int(name string, value int) {
	if value != 0 {
		m.b = msgp.AppendInt(m.key(name), value)
	}
}

func (m *smallMap) bool(name string, value bool) {
	if value {
		m.b = msgp.AppendBool(m.key(name), true)
	}
}

package mapperxml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const maxDepth = 100

// A node is an element, or a run of text when it has no tag.
type node struct {
	tag        string
	text       string
	attributes []xml.Attr
	children   []node
	start, end int
	tidied     bool
}

func (n *node) attribute(name string) string {
	for _, a := range n.attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// A reader builds nodes from UTF-8 text, and can resume after a syntax error.
type reader struct {
	text     []byte
	decoder  *xml.Decoder
	base     int // where the decoder started
	entities map[string]string
}

func newReader(text []byte) *reader {
	r := &reader{text: text, entities: map[string]string{}}
	r.seek(0)
	return r
}

func (r *reader) seek(offset int) {
	r.base = offset
	r.decoder = xml.NewDecoder(bytes.NewReader(r.text[offset:]))
	r.decoder.Entity = r.entities
	r.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
}

func (r *reader) offset() int { return r.base + int(r.decoder.InputOffset()) }

// open returns the next start tag, without what the element holds.
func (r *reader) open() (node, error) {
	for {
		start := r.offset()
		token, err := r.decoder.RawToken()
		if err != nil {
			return node{start: start}, err
		}
		switch t := token.(type) {
		case xml.Directive:
			r.declareEntities(string(t))
		case xml.StartElement:
			return node{tag: t.Name.Local, attributes: t.Attr, start: start}, nil
		}
	}
}

// fill reads what an opened element holds. On an error n keeps what came before it.
func (r *reader) fill(n *node, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("elements are nested more than %d deep", maxDepth)
	}
	for {
		n.end = r.offset()
		token, err := r.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("<%s> is never closed", n.tag)
		}
		if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.CharData:
			n.addText(t)
		case xml.StartElement:
			if depth == 0 && isTopLevel(t.Name.Local) {
				return fmt.Errorf("<%s> is never closed", n.tag)
			}
			n.children = append(n.children, node{tag: t.Name.Local, attributes: t.Attr, start: n.end})
			if err := r.fill(&n.children[len(n.children)-1], depth+1); err != nil {
				n.end = n.children[len(n.children)-1].end
				return err
			}
		case xml.EndElement:
			if t.Name.Local != n.tag {
				return fmt.Errorf("<%s> is closed by </%s>", n.tag, t.Name.Local)
			}
			n.end = r.offset()
			return nil
		}
	}
}

// addText joins text that only a comment or a CDATA boundary divides.
func (n *node) addText(text []byte) {
	if last := len(n.children) - 1; last >= 0 && n.children[last].tag == "" &&
		len(n.children[last].text) < maxJoinedText {
		n.children[last].text += string(text)
	} else if len(bytes.TrimSpace(text)) > 0 {
		n.children = append(n.children, node{text: string(text)})
	}
}

// maxJoinedText keeps the joining of very many pieces from taking quadratic time.
const maxJoinedText = 16 << 10

// resume moves to the first top-level element at or after offset.
func (r *reader) resume(offset int) bool {
	for ; offset < len(r.text); offset++ {
		if r.text[offset] != '<' {
			continue
		}
		head := r.text[offset+1 : min(offset+len("<resultMap "), len(r.text))]
		if end := bytes.IndexAny(head, " \t\r\n"); end > 0 && isTopLevel(string(head[:end])) {
			r.seek(offset)
			return true
		}
	}
	return false
}

func isTopLevel(tag string) bool {
	switch tag {
	case "select", "insert", "update", "delete", "sql", "resultMap":
		return true
	}
	return false
}

// Limits on the entities that one file declares.
const (
	maxEntities    = 256
	maxEntityBytes = 1 << 20
)

// declareEntities takes the plain-text entities of a DOCTYPE. Any other entity
// becomes a hole: none is expanded recursively, and no other file is opened.
func (r *reader) declareEntities(doctype string) {
	budget := maxEntityBytes
	for _, declaration := range strings.SplitN(doctype, "<!ENTITY", maxEntities)[1:] {
		words := strings.Fields(declaration)
		if len(words) < 2 {
			continue
		}
		name := words[0]
		r.entities[name] = fact.Hole("entity " + name)
		quote := words[1][:1]
		parts := strings.SplitN(declaration, quote, 3)
		if quote != `"` && quote != "'" || len(parts) < 3 || strings.ContainsAny(parts[1], "&<") {
			continue
		}
		budget -= len(parts[1]) * bytes.Count(r.text, []byte("&"+name+";"))
		if budget >= 0 {
			r.entities[name] = parts[1]
		}
	}
}

// Package xmltree reads a build or configuration file into a small tree.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/net/html/charset"
)

const maxDepth = 200

var errTooDeep = errors.New("elements are nested more than 200 deep")

// A Node is an element. Its methods accept nil, so that look-ups can be chained.
type Node struct {
	// Name has no prefix; Space is the namespace that the prefix stands for.
	Name, Space string
	Line        int
	Attrs       []xml.Attr
	Children    []*Node
	text        []byte
}

// Parse returns the root element. After an error it holds what came before.
func Parse(text []byte) (*Node, error) {
	decoder := newDecoder(text)
	document := &Node{}
	open := []*Node{document}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if err == nil && len(open) > maxDepth {
			err = errTooDeep
		}
		if errors.Is(err, io.EOF) {
			return document.first(), nil
		}
		if err != nil {
			return document.first(), err
		}
		top := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			node := &Node{Name: t.Name.Local, Space: t.Name.Space, Line: line, Attrs: t.Attr}
			top.Children = append(top.Children, node)
			open = append(open, node)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(top.Children) == 0 {
				top.text = append(top.text, t...)
			}
		}
	}
}

// RootName returns the name of the root element and reads no further.
func RootName(text []byte) string {
	decoder := newDecoder(text)
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

func newDecoder(text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// The declaration was legible, so UTF-16 has been converted already.
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

func (n *Node) first() *Node {
	if len(n.Children) == 0 {
		return nil
	}
	return n.Children[0]
}

// Text returns the trimmed text before the first child.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return string(bytes.TrimSpace(n.text))
}

// Attr returns the attribute with that name, whatever its prefix.
func (n *Node) Attr(name string) string {
	if n == nil {
		return ""
	}
	for _, a := range n.Attrs {
		if a.Name.Local == name && a.Name.Space != "xmlns" {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// Child follows the first child with each name in turn.
func (n *Node) Child(names ...string) *Node {
	for _, name := range names {
		var next *Node
		for child := range n.Each(name) {
			next = child
			break
		}
		n = next
	}
	return n
}

// Each yields the children with that name, or all of them for "".
func (n *Node) Each(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.Children {
			if (name == "" || child.Name == name) && !yield(child) {
				return
			}
		}
	}
}

// Find returns the elements with that name at any depth below n, in document order.
func (n *Node) Find(name string) []*Node {
	var found []*Node
	for child := range n.Each("") {
		if child.Name == name {
			found = append(found, child)
		}
		found = append(found, child.Find(name)...)
	}
	return found
}

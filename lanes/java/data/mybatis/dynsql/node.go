// Package dynsql turns SQL with optional parts into a few plain statements
// that together cover every part.
//
// A statement with n optional parts has 2^n texts, and a few of them show every column. Rendering first
// expands the tree, putting in fragments and parsing each test into comparisons. Each rendering then turns
// on as many uncovered branches as can be on together, by keeping a list of what it has assumed about
// the parameters. Tests may allow a mix that no caller asks for, such as two ORDER BY clauses. Such a
// clash is found in the text, and the rendering is made again with only the branches that it needs.
package dynsql

import "slices"

// Kind tells the nodes of dynamic SQL apart.
type Kind uint8

// The kinds of node, each with the meaning of Node.Text.
const (
	Text    Kind = iota // SQL, in which "${…}" is spliced in at run time
	If                  // an OGNL test; empty for the last resort of a Choose
	Choose              // runs the first child whose test holds
	Trim                // wraps its children unless they come out empty
	Foreach             // the collection; wraps one pass over its children
	Include             // the id of a fragment
)

// A Node is one piece of dynamic SQL.
type Node struct {
	Kind       Kind       `msgpack:"k,omitempty"`
	Text       string     `msgpack:"t,omitempty"`
	Wrap       *Wrap      `msgpack:"w,omitempty"`
	Properties []Property `msgpack:"p,omitempty"`
	Children   []Node     `msgpack:"c,omitempty"`
	// Parameters has the path of the "#{…}" behind each "?" of a Text, and Item is the variable of a Foreach.
	Parameters []string `msgpack:"n,omitempty"`
	Item       string   `msgpack:"i,omitempty"`
}

// HasInclude reports whether a body includes any fragment.
func HasInclude(body []Node) bool {
	return slices.ContainsFunc(body, func(n Node) bool { return n.Kind == Include || HasInclude(n.Children) })
}

// A Wrap says what surrounds the children of a Trim or a Foreach.
type Wrap struct {
	Prefix string `msgpack:"p,omitempty"`
	Suffix string `msgpack:"s,omitempty"`
	// DropFirst and DropLast list, between bars, what to take off either end of the children.
	DropFirst string `msgpack:"f,omitempty"`
	DropLast  string `msgpack:"l,omitempty"`
}

// A Property is a value that an Include hands to its fragment.
type Property struct {
	Name  string `msgpack:"n"`
	Value string `msgpack:"v"`
}

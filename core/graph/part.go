package graph

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

// A Part is one contributor's share of a graph, with nodes named by id. It is
// never changed once assembled: the Assembler knows an unchanged part by its address.
type Part struct {
	Nodes []Node
	Links []Link
	Gaps  []Gap
	// Values may be nil.
	Values *fact.Values
}

// A Node is anything that an id names.
type Node struct {
	ID   string
	Kind Kind
	Name string
	// Subkind is a symbol's or entry's own kind, a file's language, or an
	// endpoint's method.
	Subkind string
	// File is a path, not an id.
	File string
	Span fact.Span
	// Signature is a symbol's signature, a column's type or a statement's SQL in brief.
	Signature string
	// Comment is a schema comment or a screen's title.
	Comment string
	App     string
	// Specializes is the id of the node that this one is a copy of.
	Specializes string
	// Digest changes when the node's own source does, comments and layout aside.
	Digest uint64
	Flags  Flags
}

// A Link is an edge whose ends are still ids.
type Link struct {
	From, To string
	Type     EdgeType
	Grade    Grade
	Flags    Flags
	// File is a path. When empty, the edge lies in the file of From.
	File string
	Line int
	Rule string
}

// A Gap is something that analysis could not see.
type Gap struct {
	Kind fact.GapKind
	// From is the id of the node whose onward edges are incomplete; when empty,
	// the gap concerns File, or else App, or else the project.
	From   string
	App    string
	File   string
	Line   int
	Name   string
	Reason string
	Remedy string
	// Data marks an unread technology that reaches tables.
	Data bool
}

// A File is a source or schema file that was read.
type File struct {
	Path string
	// Hash is the hex SHA-256 of its bytes.
	Hash string
	// Lane is the owner's name; empty for a schema file.
	Lane   string
	Status fact.Status
}

// A Diagnostic is a problem with one file.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

package fact

// A Span is a range of a file's text. End is exclusive, and zero when only
// lines are known. EndLine is zero when only the start is known.
type Span struct {
	Start     int `msgpack:"start,omitempty"`
	End       int `msgpack:"end,omitempty"`
	Line      int `msgpack:"line,omitempty"`
	Column    int `msgpack:"column,omitempty"`
	EndLine   int `msgpack:"endLine,omitempty"`
	EndColumn int `msgpack:"endColumn,omitempty"`
}

// A Declaration is a named piece of code.
type Declaration struct {
	// ID is SymbolPrefix and a readable name without line numbers, unique in
	// the project. Where two modules declare one name, each id ends in " @<module>".
	ID   string `msgpack:"id"`
	Name string `msgpack:"name"`
	// Kind is the language's own word: class, method, constructor, field, function…
	Kind string `msgpack:"kind"`
	// Parent is the enclosing declaration; empty at the top of a file.
	Parent    string `msgpack:"parent,omitempty"`
	Signature string `msgpack:"signature,omitempty"`
	// Span includes annotations and decorators.
	Span Span `msgpack:"span"`
	// Digest changes when the declaration's own tokens do. It ignores
	// comments, layout and nested declarations.
	Digest uint64 `msgpack:"digest,omitempty"`
	// Specializes makes this a copy of that declaration for one receiver or
	// argument. A copy needs no span: answers show the original in its place.
	Specializes string `msgpack:"specializes,omitempty"`
	// Synthetic marks what the source implies but does not spell, such as a
	// generated accessor. Its span is that of whatever implies it.
	Synthetic     bool `msgpack:"synthetic,omitempty"`
	Transactional bool `msgpack:"transactional,omitempty"`
	// Async marks a function whose calls all return at once, and run it later or on another thread.
	Async bool `msgpack:"async,omitempty"`
	// Shared makes this stand for a set of targets that many calls have in common,
	// such as every implementation of a method. Each call has one edge to it, and it
	// has a Dispatches edge to each target; answers show an edge from the call to each
	// target. It needs no file and no span, and has the name of its targets.
	Shared bool `msgpack:"shared,omitempty"`
}

// An Edge relates two nodes by id. From is declared in the shard or is a
// file; To may be declared by any shard of any lane. The core drops an edge
// with an end that nobody declares.
type Edge struct {
	From string   `msgpack:"from"`
	To   string   `msgpack:"to"`
	Type EdgeType `msgpack:"type"`
	// Grade is set on the types that impact walks follow, and on no others.
	Grade Grade `msgpack:"grade,omitempty"`
	// Line is in the shard's file, or in the original's file when From is a copy.
	Line int `msgpack:"line,omitempty"`
	// Rule says in a few hyphenated words why the edge exists. For references
	// it is their resolution.
	Rule string `msgpack:"rule,omitempty"`
	// Superseded marks a call whose target has a copy for this very call,
	// reached by a Dispatches edge. Impact walks go through the copy only.
	Superseded bool `msgpack:"superseded,omitempty"`
	// Async marks a step through a queue or a scheduled task, whose target runs after From has gone on.
	// A call that is awaited is not one.
	Async bool `msgpack:"async,omitempty"`
}

// EdgeType says how two nodes are related. Edges point the way execution goes.
type EdgeType string

// Graded types, which impact walks follow.
const (
	Renders    EdgeType = "renders"    // a component to the code that it runs
	Calls      EdgeType = "calls"      // to the statically declared target, at the line of the called name
	Dispatches EdgeType = "dispatches" // to an override or copy that the receiver admits
	Passes     EdgeType = "passes"     // to a function that is handed over; at most SoundSet
	Executes   EdgeType = "executes"   // to a statement
	// RunsWith leads from a function to an aspect's advice, with the kind as its Rule. It is
	// to a function what an Around is to an endpoint, and only some walks follow it.
	RunsWith EdgeType = "around"
)

// Ungraded types, for the structure index. Containment comes from Declaration.Parent.
const (
	Imports            EdgeType = "imports" // a file to a file, declaration or package
	Exports            EdgeType = "exports" // a file to a declaration or file
	Extends            EdgeType = "extends"
	Implements         EdgeType = "implements"
	ReferencesCall     EdgeType = "references-call"
	ReferencesCallback EdgeType = "references-callback"
	// Uses leads to a constant, field, SQL fragment or result map, so that an
	// edit of that thing reaches its users.
	Uses EdgeType = "uses"
)

// Graded reports whether edges of this type carry a grade.
func (t EdgeType) Graded() bool {
	return t == Renders || t == Calls || t == Dispatches || t == Passes || t == Executes || t == RunsWith
}

// Grade says how sure an edge is. Where a fact's grade is optional, empty means Exact.
type Grade string

// The grades, strongest first.
const (
	Exact     Grade = "EXACT"     // the source and documented rules leave one possibility
	SoundSet  Grade = "SOUND_SET" // one of a set that holds the real target
	Heuristic Grade = "HEURISTIC" // a guess
)

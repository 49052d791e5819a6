// Package fact defines what a lane tells the core.
//
// Paths use forward slashes and are relative to the project root; files of an
// extra root start with "../". Lines and columns count from 1. Byte offsets and
// columns count bytes of the file's text: its bytes without a byte-order mark,
// or their UTF-8 form when the mark says UTF-16.
package fact

// A Shard is the unit that a lane sends and the core replaces whole.
//
// The shard whose Key equals its File is that file's own, and only the lane
// that owns the file may send it. Other shards add facts about any selected
// file, or about a whole application when File is empty.
type Shard struct {
	Key      string `msgpack:"key"`
	File     string `msgpack:"file,omitempty"`
	Language string `msgpack:"language,omitempty"`
	// Test marks test code. The core ignores its endpoints, entries, screens,
	// statements and tables.
	Test bool `msgpack:"test,omitempty"`
	// App names the application or library module that the facts belong to.
	App    string `msgpack:"app,omitempty"`
	Status Status `msgpack:"status,omitempty"`
	// Digest covers the file's tokens outside every declaration, as
	// Declaration.Digest does inside one.
	Digest uint64 `msgpack:"digest,omitempty"`

	Declarations []Declaration `msgpack:"declarations,omitempty"`
	Edges        []Edge        `msgpack:"edges,omitempty"`
	Endpoints    []Endpoint    `msgpack:"endpoints,omitempty"`
	Arounds      []Around      `msgpack:"arounds,omitempty"`
	Entries      []Entry       `msgpack:"entries,omitempty"`
	Screens      []Screen      `msgpack:"screens,omitempty"`
	Requests     []Request     `msgpack:"requests,omitempty"`
	ResultTypes  []ResultType  `msgpack:"resultTypes,omitempty"`
	Messages     []Message     `msgpack:"messages,omitempty"`
	Views        []View        `msgpack:"views,omitempty"`
	Templates    []Template    `msgpack:"templates,omitempty"`
	Statements   []Statement   `msgpack:"statements,omitempty"`
	Tables       []Table       `msgpack:"tables,omitempty"`
	Applications []Application `msgpack:"applications,omitempty"`
	DataSources  []DataSource  `msgpack:"dataSources,omitempty"`
	Gaps         []Gap         `msgpack:"gaps,omitempty"`
	Diagnostics  []Diagnostic  `msgpack:"diagnostics,omitempty"`
	Values       *Values       `msgpack:"values,omitempty"`
	// VariantsLeftOut counts the statements that the lane did not send, because each has a variant
	// for the project's very dialect.
	VariantsLeftOut int `msgpack:"variantsLeftOut,omitempty"`
	// Migration is set when the file is a migration that is written in code.
	Migration *Migration `msgpack:"migration,omitempty"`
	// LibraryRows are the positions of the profile's library rows that select something in the file.
	LibraryRows []int `msgpack:"libraryRows,omitempty"`
}

// Status says how much of a file was understood.
type Status string

// A file that is Partial, Failed or Skipped carries one Diagnostic with the cause.
const (
	Parsed  Status = ""
	Partial Status = "partial" // syntax errors; what surrounds them is reported
	Failed  Status = "failed"  // unreadable or past a limit
	Skipped Status = "skipped" // left out on purpose, such as a minified bundle
	// Unrelated marks a file that matched a pattern but is not this lane's
	// business, such as XML that is no mapper. It stays out of the index.
	Unrelated Status = "unrelated"
)

// A Diagnostic tells the user about a problem with the shard's file.
type Diagnostic struct {
	Line    int    `msgpack:"line,omitempty"`
	Message string `msgpack:"message"`
}

// A Gap is something that the lane could not see. It shows in the limits of
// the answers that it could affect.
type Gap struct {
	Kind GapKind `msgpack:"kind"`
	// From is the node whose onward edges are incomplete. Empty means the
	// shard's whole file or application.
	From string `msgpack:"from,omitempty"`
	// Name is what was looked for: a method name, a module, a library.
	Name   string `msgpack:"name,omitempty"`
	Line   int    `msgpack:"line,omitempty"`
	Reason string `msgpack:"reason,omitempty"`
	Remedy string `msgpack:"remedy,omitempty"`
	// Data marks an unread technology that reaches tables, so that its file may name any table or column unseen.
	Data bool `msgpack:"data,omitempty"`
	// Server marks an unread technology that serves requests, so that an unmatched one may well be served.
	Server bool `msgpack:"server,omitempty"`
}

// GapKind groups gaps in answers. Lanes may add kinds of their own.
type GapKind string

// The kinds of gap that the core treats specially or reports itself.
const (
	// GapCall is a call whose target may be in the project. A call known to
	// go into a library is no gap.
	GapCall       GapKind = "unresolved-call"
	GapImport     GapKind = "unresolved-import"
	GapReflection GapKind = "reflection"
	GapStatement  GapKind = "unresolved-statement" // data access whose SQL or entity is unknown
	GapHole       GapKind = "sql-hole"
	GapSQL        GapKind = "unparsed-sql"
	GapSchema     GapKind = "unknown-schema"
	GapRoute      GapKind = "unresolved-route"
	GapRequest    GapKind = "unmatched-request"
	GapMessage    GapKind = "unmatched-message"
	GapTechnology GapKind = "unread-technology"
)

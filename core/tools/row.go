package tools

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Row is a node in an answer. Each tool fills in the fields that it needs.
type Row struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind,omitempty"`
	Grade  string   `json:"grade,omitempty"`
	Access []string `json:"access,omitzero"`
	// Async marks a row reached only through a queue or a scheduled task.
	Async bool `json:"async,omitempty"`
	// Observed marks a row that a trace confirms, and Old one whose code has changed since.
	Observed bool `json:"observed,omitempty"`
	Old      bool `json:"old,omitempty"`
	// Missed marks a row that only a trace leads to.
	Missed bool `json:"missed,omitempty"`
	// Through is the id of a function that every path to this row, and to many others, passes.
	Through string `json:"through,omitempty"`
	// Endpoints counts those that a filter or aspect runs with.
	Endpoints *int   `json:"endpoints,omitempty"`
	Name      string `json:"name"`
	// Parent is the name of the declaration that holds a symbol.
	Parent  string `json:"parent,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
	// Signature is a symbol's signature, a column's type or a statement's SQL in brief.
	Signature string `json:"signature,omitempty"`
	Comment   string `json:"comment,omitempty"`
	Test      bool   `json:"test,omitempty"`
}

// RowOf returns the id, name and place of n.
func RowOf(g *graph.Graph, n graph.Ref) Row {
	node := g.Node(n)
	row := Row{ID: node.ID, Name: Clip(node.Name), File: node.File, Line: node.Span.Line}
	if node.Kind == graph.KindSymbol {
		if parent := g.Parent(n); parent != graph.None && g.Kind(parent) == graph.KindSymbol {
			row.Parent = Clip(g.Name(parent))
		}
	}
	return row
}

// DetailedRowOf adds to RowOf what says what n is.
func DetailedRowOf(g *graph.Graph, n graph.Ref) Row {
	row, node := RowOf(g, n), g.Node(n)
	row.Kind, row.Test = KindOf(node), node.Flags.Has(graph.Test)
	row.Signature, row.Comment = Clip(node.Signature), Clip(node.Comment)
	if node.Span.EndLine > node.Span.Line {
		row.EndLine = node.Span.EndLine
	}
	return row
}

// KindOf returns the language's own word for a symbol, and the node's kind otherwise.
func KindOf(node graph.Node) string {
	if node.Kind == graph.KindSymbol && node.Subkind != "" {
		return node.Subkind
	}
	return node.Kind.String()
}

// Label returns a short name for a person, which as a rule is also a target.
func (r Row) Label() string {
	kind, rest, _ := strings.Cut(r.ID, ":")
	switch {
	case kind == "statement" && r.File != "" && !strings.Contains(r.File, "/") && strings.HasPrefix(rest, r.File+"#"):
		return StatementLabel("./" + rest) // or else the file's extension would pass for a class
	case kind == "statement":
		return StatementLabel(rest)
	case kind == "entry" && strings.Contains(rest, " "):
		sort, handler, _ := strings.Cut(rest, " ")
		return sort + " " + StatementLabel(handler)
	case kind == "file":
		return r.Name
	case kind != "symbol":
		return rest
	case r.Parent == "default":
		return path.Base(r.File) + "#default." + r.Name
	case r.Parent != "":
		return r.Parent + "." + r.Name
	}
	return r.Name
}

// OverloadLabel is Label with the parameter types that the id gives.
func (r Row) OverloadLabel() string {
	id, _ := fact.CutQualifier(r.ID)
	if open := strings.LastIndexByte(id, '('); open > 0 && strings.HasSuffix(id, ")") && strings.HasPrefix(id, "symbol:") {
		return r.Label() + id[open:]
	}
	return r.Label()
}

// StatementLabel drops the package or file from the front of a statement's id.
func StatementLabel(id string) string {
	head := id
	if end := strings.IndexAny(id, "( @!"); end >= 0 {
		head = id[:end]
	}
	hash := strings.IndexByte(head, '#')
	named := hash >= 0 && strings.Trim(head[hash+1:], "0123456789") != ""
	switch slash := strings.LastIndexByte(head, '/'); {
	case slash >= 0 && named:
		return id[hash+1:]
	case slash >= 0:
		return id[slash+1:]
	case named:
		return id[strings.LastIndexByte(head[:hash], '.')+1:]
	}
	last := max(strings.LastIndexByte(head, '.'), 0)
	return id[strings.LastIndexByte(head[:last], '.')+1:]
}

// Cells lays a row out for a table.
func (r Row) Cells() []term.Cell {
	label := term.Plain.Of(strings.TrimSpace(r.Label() + " " + r.Aside()))
	return []term.Cell{GradeCell(r.Grade), AccessCell(r.Access), label, term.ShortPlace(r.File, r.Line)}
}

// Aside says, in brackets, when a row runs if that is not as a plain part of the path, and what traces show of it.
func (r Row) Aside() string {
	var notes []string
	switch {
	case r.Endpoints != nil:
		notes = append(notes, r.Kind, "with "+Count(*r.Endpoints, "endpoint"))
	case r.Async:
		notes = append(notes, "async")
	case r.Through != "":
		notes = append(notes, "through shared code")
	}
	switch {
	case r.Observed && r.Missed:
		notes = append(notes, "only observed")
	case r.Observed:
		notes = append(notes, "observed")
	case r.Missed:
		notes = append(notes, "through an observed link")
	}
	if r.Old {
		notes = append(notes, "old")
	}
	if notes == nil {
		return ""
	}
	return "(" + strings.Join(notes, ", ") + ")"
}

// GradeCell colours a grade by how sure it is.
func GradeCell(grade string) term.Cell {
	switch graph.GradeOf(grade) {
	case graph.Heuristic:
		return term.Yellow.Of(grade)
	case graph.SoundSet:
		return term.Cyan.Of(grade)
	default:
		return term.Green.Of(grade)
	}
}

// AccessCell makes the accesses that change data stand out.
func AccessCell(access []string) term.Cell {
	text := strings.Join(access, "+")
	if text == "read" {
		return term.Plain.Of(text)
	}
	return term.Red.Of(text)
}

// Bare returns an id without the kind in front.
func Bare(id string) string { return id[strings.IndexByte(id, ':')+1:] }

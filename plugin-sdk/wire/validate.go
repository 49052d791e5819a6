package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// ValidateShard reports the first rule of the protocol that a shard breaks,
// given the files of the run that sent it.
func ValidateShard(shard *fact.Shard, files []File) error {
	v := validator{declared: make(map[string]bool, len(shard.Declarations))}
	v.header(shard, files)
	v.code(shard)
	v.web(shard)
	v.data(shard)
	if v.fault != "" {
		return fmt.Errorf("the shard %q is invalid: %s", shard.Key, v.fault)
	}
	return nil
}

type validator struct {
	declared map[string]bool
	fault    string
}

// require takes strings only, so that a check that passes allocates nothing.
func (v *validator) require(holds bool, subject, fault string) {
	if !holds && v.fault == "" {
		v.fault = fmt.Sprintf("%.300q %s", subject, fault)
	}
}

func (v *validator) header(s *fact.Shard, files []File) {
	v.require(s.Key != "", s.File, "has a shard with no key")
	file, selected := Find(files, s.File)
	v.require(s.File == "" || selected, s.File, "is not a selected file")
	v.require(s.Key != s.File || file.Owned, s.File, "is not owned by this lane")
	statuses := []fact.Status{fact.Parsed, fact.Partial, fact.Failed, fact.Skipped, fact.Unrelated}
	v.require(slices.Contains(statuses, s.Status), string(s.Status), "is no status")
	if values := s.Values; values != nil {
		v.require(values.Defined >= 0 && values.Defined <= len(values.Strings), s.Key,
			"defines more values than it has strings")
	}
	for _, gap := range s.Gaps {
		v.require(gap.Kind != "", gap.Name, "is a gap with no kind")
	}
}

func (v *validator) code(s *fact.Shard) {
	for i := range s.Declarations {
		d := &s.Declarations[i]
		v.id(d.ID, fact.SymbolPrefix)
		v.require(!v.declared[d.ID], d.ID, "is declared twice")
		v.declared[d.ID] = true
		v.require(d.Specializes != "" || d.Name != "" && d.Kind != "", d.ID, "needs a name and a kind")
		v.require(d.Specializes != "" || d.Shared || s.File != "", d.ID, "is declared in no file")
		v.require(d.Specializes == "" || !d.Shared, d.ID, "cannot be both shared and a copy")
		v.require(d.Specializes != d.ID && d.Parent != d.ID, d.ID, "refers to itself")
		v.span(d.ID, d.Span)
	}
	for i := range s.Edges {
		e := &s.Edges[i]
		v.require(e.From != "" && e.To != "", cmp.Or(e.From, e.To), "has an edge with a missing end")
		if e.Type.Graded() {
			v.require(e.Grade != "", e.From, "has an edge that needs a grade")
			v.grade(e.Grade)
			v.require(e.Type != fact.Passes || e.Grade != fact.Exact, e.From,
				"passes a function as EXACT; at most SOUND_SET is allowed")
		} else {
			v.require(slices.Contains(ungradedTypes, e.Type), string(e.Type), "is no edge type")
			v.require(e.Grade == "", string(e.Type), "edges carry no grade")
		}
	}
}

var ungradedTypes = []fact.EdgeType{
	fact.Imports, fact.Exports, fact.Extends, fact.Implements, fact.ReferencesCall, fact.ReferencesCallback, fact.Uses,
}

func (v *validator) web(s *fact.Shard) {
	for _, e := range s.Endpoints {
		v.require(strings.HasPrefix(e.Path, "/") || e.Operation != "", e.Path,
			"is an endpoint's path and must start with a slash")
		v.require(e.Method != "" && e.Method == strings.ToUpper(e.Method), e.Path, "needs an upper-case method")
		v.require(e.Handler != "", e.Path, "has no handler")
		v.grade(e.Grade)
		v.arounds(e.Around)
	}
	v.arounds(s.Arounds)
	for _, e := range s.Entries {
		v.id(e.ID, fact.EntryPrefix)
		v.require(e.Handler != "", e.ID, "has no handler")
	}
	for _, screen := range s.Screens {
		v.require(screen.Path != "" || screen.View != "", screen.Title, "is a screen with no path and no view")
		v.grade(screen.Grade)
	}
	for _, r := range s.Requests {
		v.require(r.From != "", r.URL, "is requested from nowhere")
		v.grade(r.Grade)
	}
	for _, m := range s.Messages {
		v.require(m.From != "", m.Topic, "is sent from nowhere")
	}
	for _, a := range s.Applications {
		v.require(a.Name != "", a.Dir, "holds an application with no name")
	}
}

func (v *validator) arounds(arounds []fact.Around) {
	for _, a := range arounds {
		v.require(a.Handler != "", a.Kind, "runs around endpoints and has no handler")
		v.grade(a.Grade)
		for _, path := range slices.Concat(a.Paths, a.Except) {
			v.require(strings.HasPrefix(path, "/"), path, "is a pattern of paths and must start with a slash")
		}
	}
}

func (v *validator) data(s *fact.Shard) {
	for i := range s.Statements {
		statement := &s.Statements[i]
		v.id(statement.ID, fact.StatementPrefix)
		v.span(statement.ID, statement.Span)
		v.require(statement.Specializes == "" || !statement.Shared, statement.ID, "cannot be both shared and a copy")
		for _, a := range statement.Accesses {
			v.require(a.Table != "", statement.ID, "has an access with no table")
			modes := []fact.Mode{fact.Read, fact.Write, fact.Insert, fact.Delete}
			v.require(slices.Contains(modes, a.Mode), string(a.Mode), "is no access mode")
			v.require(a.Mode != fact.Delete || a.Column == "", statement.ID,
				"deletes a column; only tables are deleted from")
			v.grade(a.Grade)
		}
		for _, f := range statement.Faults {
			v.require(f.Cause != "", statement.ID, "has a fault with no cause")
		}
	}
	for _, table := range s.Tables {
		v.require(table.Name != "", table.Entity, "maps a table with no name")
		for _, column := range table.Columns {
			v.require(column.Name != "", table.Name, "has a column with no name")
		}
	}
}

func (v *validator) id(id, prefix string) {
	if !strings.HasPrefix(id, prefix) || id == prefix {
		v.require(false, id, "must be "+prefix+" and a name")
	}
}

func (v *validator) grade(g fact.Grade) {
	v.require(g == "" || g == fact.Exact || g == fact.SoundSet || g == fact.Heuristic, string(g), "is no grade")
}

func (v *validator) span(id string, s fact.Span) {
	v.require(min(s.Start, s.Line, s.Column, s.EndColumn) >= 0 && (s.End == 0 || s.End >= s.Start) &&
		(s.EndLine == 0 || s.EndLine >= s.Line),
		id, "has a span that is negative or ends before it starts")
}

// Package lineage holds the tool that says where a value travels.
package lineage

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/values"
)

// Tool returns the lineage tool.
func Tool() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "lineage", Command: "lineage", Summary: "Where a column's value travels, from form to column to page",
		Description: "Where a column's value travels: request and response keys, template lines, fields, logs and messages. " +
			"For a field or a template line, also its columns.",
		Params: []tools.Param{
			{Name: "target", Type: tools.String, Required: true, Positional: true, Help: "table.column, Class.field or file:line"},
			impact.ModeParam,
			{Name: "explain", Type: tools.String, Help: "a row's endpoint, id or file:line: return every hop"},
		},
	}, run)
}

type answer struct {
	Target     tools.Row             `json:"target"`
	Mode       string                `json:"mode"`
	Columns    *tools.Page[nodeRow]  `json:"columns,omitempty"`
	Requests   *tools.Page[keyRow]   `json:"requests,omitempty"`
	Responses  *tools.Page[keyRow]   `json:"responses,omitempty"`
	Bindings   *tools.Page[placeRow] `json:"bindings,omitempty"`
	Outputs    *tools.Page[placeRow] `json:"outputs,omitempty"`
	Fields     *tools.Page[nodeRow]  `json:"fields,omitempty"`
	Unfollowed *tools.Page[placeRow] `json:"unfollowed,omitempty"`
	Path       *tools.Page[hopRow]   `json:"path,omitempty"`
}

// A question is a target with its lineage.
type question struct {
	snapshot *project.Snapshot
	g        *graph.Graph
	// target is the file, for a line of a template.
	target graph.Ref
	line   int
	*values.Lineage
}

func run(call *tools.Call) (*answer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	q, floor := &question{snapshot: snapshot, g: snapshot.Graph}, impact.FloorOf(call)
	if err := q.trace(call.String("target"), floor); err != nil {
		return nil, err
	}
	a := &answer{Target: tools.DetailedRowOf(q.g, q.target), Mode: walk.ModeOf(floor)}
	if q.line > 0 {
		a.Target.Line = q.line
	}
	if call.Has("explain") {
		a.Path, err = q.explain(call.String("explain"))
		return a, err
	}
	q.fill(a)
	call.Note(q.limits(floor)...)
	return a, nil
}

func (q *question) trace(text string, floor graph.Grade) (err error) {
	program := values.Of(q.g)
	if file, line, isPlace := q.place(text); isPlace {
		if q.Lineage = program.OfLine(walk.Members(q.g, file), line, floor); q.Lineage != nil {
			q.target, q.line = file, line
			return nil
		}
	}
	if q.target, err = target.Resolve(q.snapshot, text); err != nil {
		return err
	}
	if q.g.Kind(q.target) == graph.KindColumn {
		q.Lineage = program.OfColumn(q.target, floor)
	} else if q.Lineage = program.OfFields([]graph.Ref{q.target}, floor); q.Lineage == nil {
		return tools.Errorf(tools.BadArgument, "%s is no column, no field of a data class and no line that shows or takes a value",
			q.g.ID(q.target)).Try("name one of those, or ask `impact` what depends on it")
	}
	return nil
}

// place reads "file:line".
func (q *question) place(text string) (file graph.Ref, line int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[colon+1:])
	if err != nil || colon <= 0 {
		return graph.None, 0, false
	}
	file, err = target.Resolve(q.snapshot, text[:colon], graph.KindFile)
	return file, line, err == nil
}

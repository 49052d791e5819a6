package lineage

import (
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/values"
)

// A hopRow is a place on the way of a value.
type hopRow struct {
	// In is the id of the code that it is in.
	In     string `json:"in,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Holder string `json:"holder,omitempty"`
	Path   string `json:"path"`
	Grade  string `json:"grade"`
}

func (q *question) explain(row string) (*tools.Page[hopRow], error) {
	found, err := q.findings(row)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, tools.Errorf(tools.NotFound, "%s is no row of this answer", tools.Clip(row)).
			Try("leave `explain` out to see the rows")
	}
	return tools.ListOf(values.Of(q.g).Hops(found[0]), func(hop values.Hop) hopRow {
		row := hopRow{Line: int(hop.Line), Holder: tools.Clip(hop.Holder), Path: tools.Clip(hop.Path), Grade: hop.Grade.String()}
		if hop.Node != graph.None {
			code := tools.RowOf(q.g, q.g.Original(hop.Node))
			row.In, row.File = code.ID, code.File
		}
		return row
	}), nil
}

// findings returns those that a row's name fits. An endpoint may be followed by a space and one of its paths.
func (q *question) findings(row string) (found []*values.Finding, err error) {
	if file, line, isPlace := q.place(row); isPlace {
		for _, f := range q.sorted(values.Shown, values.Entered, values.InOutput, values.Unfollowed) {
			if q.g.FileOf(f.Node) == file && int(f.Line) == line {
				found = append(found, f)
			}
		}
		if found != nil {
			return found, nil
		}
	}
	all := append(q.sorted(values.InResponse), q.sorted(values.InRequest, values.InColumn, values.InField)...)
	path, hasPath := "", false
	for _, f := range all {
		if rest, ends := strings.CutSuffix(row, " "+f.Path); ends && !hasPath {
			row, path, hasPath = rest, f.Path, true
		}
	}
	node, err := target.Resolve(q.snapshot, row)
	for _, f := range all {
		if err == nil && f.Node == node && (!hasPath || f.Path == path) {
			found = append(found, f)
		}
	}
	return found, err
}

package lineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/values"
)

// sureness is in every row.
type sureness struct {
	Grade string `json:"grade"`
	// Derived marks a value that is computed from the target's, or the target's from it.
	Derived bool `json:"derived,omitempty"`
}

func surenessOf(f *values.Finding) sureness { return sureness{f.Grade.String(), f.Derived} }

// A keyRow is a key of a request or a response.
type keyRow struct {
	Endpoint string `json:"endpoint"`
	Path     string `json:"path"`
	sureness
}

// A placeRow is a line of source.
type placeRow struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Kind is "shows" or "edits" for a binding, and otherwise the sort of output.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
	// Endpoint is, for a binding, one that the value travels through.
	Endpoint string `json:"endpoint,omitempty"`
	sureness
}

// A nodeRow is a field or a column.
type nodeRow struct {
	tools.Row
	// Direction says of a column whether the value comes "from" it or goes "to" it.
	Direction string `json:"direction,omitempty"`
	Derived   bool   `json:"derived,omitempty"`
}

func (q *question) fill(a *answer) {
	served := tools.Built(q.g, graph.KindEndpoint)
	a.Columns = tools.ListOf(q.sorted(values.InColumn), q.nodeRow).Built(tools.Built(q.g, graph.KindColumn))
	a.Requests = tools.ListOf(q.sorted(values.InRequest), q.keyRow).Built(served)
	a.Responses = tools.ListOf(q.sorted(values.InResponse), q.keyRow).Built(served)
	a.Bindings = tools.ListOf(q.bindings(), q.placeRow).Built(tools.Built(q.g, graph.KindScreen))
	a.Outputs = tools.ListOf(q.sorted(values.InOutput), q.placeRow)
	a.Fields = tools.ListOf(q.sorted(values.InField), q.nodeRow).Minor()
	a.Unfollowed = tools.ListOf(q.sorted(values.Unfollowed), q.placeRow).Minor()
}

// sorted puts the value itself before what is computed from it, and the surer before the less sure.
func (q *question) sorted(kinds ...values.FindingKind) (found []*values.Finding) {
	for _, f := range q.Findings {
		isTarget := f.Node == q.target && (f.Kind == values.InColumn || f.Kind == values.InField)
		if slices.Contains(kinds, f.Kind) && !isTarget && f.Node != graph.None && !q.g.Flags(f.Node).Has(graph.Test) {
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b *values.Finding) int {
		place := cmp.Or(strings.Compare(q.g.Path(a.Node), q.g.Path(b.Node)), cmp.Compare(a.Line, b.Line))
		if a.Line == 0 && b.Line == 0 {
			place = 0
		}
		return cmp.Or(tools.Last(a.Derived)-tools.Last(b.Derived), cmp.Compare(b.Grade, a.Grade), place,
			cmp.Compare(a.Node, b.Node), strings.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind),
			strings.Compare(a.Sort, b.Sort), strings.Compare(a.Name, b.Name))
	})
	return found
}

// bindings has each line once. One that takes the value in edits it, whether or not it also shows it.
func (q *question) bindings() (lines []*values.Finding) {
	type line struct {
		file   graph.Ref
		number int32
	}
	at := map[line]int{}
	for _, f := range q.sorted(values.Shown, values.Entered) {
		key := line{q.g.FileOf(f.Node), f.Line}
		if i, listed := at[key]; !listed {
			at[key], lines = len(lines), append(lines, f)
		} else if f.Kind == values.Entered {
			edited := *f
			edited.Grade, edited.Derived = lines[i].Grade, lines[i].Derived
			lines[i] = &edited
		}
	}
	return lines
}

func (q *question) keyRow(f *values.Finding) keyRow {
	return keyRow{q.g.ID(f.Node), tools.Clip(f.Path), surenessOf(f)}
}

func (q *question) placeRow(f *values.Finding) placeRow {
	row := placeRow{q.g.Path(f.Node), int(f.Line), f.Sort, tools.Clip(f.Name), tools.Clip(f.Path), "", surenessOf(f)}
	switch f.Kind {
	case values.Shown:
		row.Kind = "shows"
	case values.Entered:
		row.Kind = "edits"
	default:
		return row
	}
	if endpoint := values.Of(q.g).Endpoint(f); endpoint != graph.None {
		row.Endpoint = q.g.ID(endpoint)
	}
	return row
}

func (q *question) nodeRow(f *values.Finding) nodeRow {
	row := nodeRow{Row: tools.RowOf(q.g, f.Node), Derived: f.Derived}
	if row.Grade = f.Grade.String(); f.Kind == values.InColumn && f.Upstream {
		row.Direction = "from"
	} else if f.Kind == values.InColumn {
		row.Direction = "to"
	}
	return row
}

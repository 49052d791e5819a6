package lineage

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/query"
)

// Values says where the values in one rendering of a statement come from and go.
type Values struct {
	Results     []ResultColumn
	Assignments []Assignment
	// Open says that the result may have more columns.
	Open bool
}

// A ResultColumn is a column of a statement's result.
type ResultColumn struct {
	// Name is empty where the database makes one up. Position counts from 1.
	Name     string
	Position int
	Origins  []Target
	// Computed says that its value is not simply that of an origin.
	Computed bool
	// HasEarlier and HasLater say that another column of the result has the same name, as after "*" over a join.
	HasEarlier, HasLater bool
}

// An Assignment gives a column a value.
type Assignment struct {
	Target
	query.Parameters
	// Inserts says that the row is a new one.
	Inserts bool
}

// ValuesOf resolves a rendering from query.ParseWithParameters.
func ValuesOf(parsed *query.Parsed, schema Schema) Values {
	r := newResolver(schema)
	r.assignments = new([]Assignment)
	values := Values{Open: parsed.Err != nil || parsed.Open}
	for _, q := range parsed.Queries {
		result, _ := r.query(q, nil)
		values.Open = values.Open || result.open
		for i, o := range result.outputs {
			isNamesake := func(other output) bool { return catalog.SameName(other.name, o.name) }
			values.Results = append(values.Results, ResultColumn{
				Name: o.name, Position: i + 1, Origins: o.origins, Computed: o.computed,
				HasEarlier: slices.ContainsFunc(result.outputs[:i], isNamesake),
				HasLater:   slices.ContainsFunc(result.outputs[i+1:], isNamesake),
			})
		}
	}
	values.Assignments = *r.assignments
	return values
}

// noteAssignments records what the column at a position of a write gets, if ValuesOf asks.
func (r *resolver) noteAssignments(w *query.Write, position int, targets []Target, q *query.Query) {
	if r.assignments == nil {
		return
	}
	given := parametersAt(w, position)
	if w.Op == query.Update && takesIncoming(w, position, q) {
		return // the insert's own assignment says it all
	}
	if given == nil {
		given = []query.Parameters{{}}
	}
	for _, target := range targets {
		for _, parameters := range given {
			*r.assignments = append(*r.assignments, Assignment{target, parameters, w.Op == query.Insert})
		}
	}
}

// takesIncoming recognises an upsert's "price = excluded.price".
func takesIncoming(w *query.Write, position int, q *query.Query) bool {
	if len(w.Values) == 0 || position >= len(w.Values[0]) {
		return false
	}
	column := w.Values[0][position].Column
	return q.Incoming != "" && catalog.SameName(column.Table.Name, q.Incoming) &&
		catalog.SameName(column.Name, w.Columns[position].Name)
}

// parametersAt returns what each row of a write has at a position.
func parametersAt(w *query.Write, position int) (given []query.Parameters) {
	for _, row := range w.Values {
		if position < len(row) {
			given = append(given, row[position].Parameters)
		}
	}
	if given != nil || w.Rows == nil {
		return given
	}
	for queries := []*query.Query{w.Rows}; len(queries) > 0; queries = queries[1:] {
		q := queries[0]
		if queries = append(queries, q.Branches...); position < len(q.Fields) {
			given = append(given, q.Fields[position].Parameters)
		}
	}
	return given
}

package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A selection is what a statement returns, known only for one whose result the code reads by name.
type selection struct {
	columns  map[string]bool
	complete bool
}

func (s selection) has(r fact.Result) bool { return s.columns[strings.ToLower(r.Column)] }

// readResults finds what the statement selects, and adds a fault for each value that has nowhere to go.
func (s *statement) readResults(renderings []*query.Parsed, scope *schema.Scope) {
	if len(s.Results) == 0 {
		return
	}
	s.selected.columns, s.selected.complete = lineage.Outputs(renderings, scope)
	own := *s.Statement // the model's copy serves other audits too
	own.Faults = slices.Clip(own.Faults)
	for _, r := range s.Results {
		lost := fact.Fault{Cause: "it reads " + r.Column + " into " + r.Into + ", which does not exist"}
		switch {
		case !r.Lost:
		case s.selected.has(r):
			own.Faults = append(own.Faults, lost)
		case !s.selected.complete:
			lost.Doubt, lost.Tolerated = "it may not select that column", true
			own.Faults = append(own.Faults, lost)
		}
	}
	s.Statement = &own
}

// filled counts the selected columns that go to each target. A class that a result holds twice,
// as a sender and a receiver, has two for each field.
func (s *statement) filled() map[string]int {
	filled := map[string]int{}
	for i, r := range s.Results {
		if s.selected.has(r) && slices.Index(s.Results, r) == i {
			filled[r.Into]++
		}
	}
	return filled
}

// reportUnfilled reports each field that a statement filled before, and that it still maps from a
// column which it no longer selects. Many statements share one mapping and select a part of it,
// so a column that was never selected is no fault.
func (c *comparison) reportUnfilled(report *Report) {
	for _, s := range c.after.statements {
		was := c.before.byID[s.ID]
		if was == nil || len(was.Results) == 0 {
			continue
		}
		before, now, sameSQL := was.filled(), s.filled(), slices.Equal(was.SQL, s.SQL)
		for _, r := range s.Results {
			if r.Lost || s.selected.has(r) || now[r.Into] >= before[r.Into] {
				continue
			}
			// A column that "*" has lost through the schema alone is listed for review.
			if slices.Contains(was.Results, r) && (sameSQL || !was.selected.has(r)) {
				continue
			}
			f := s.about
			f.Kind, f.Cause = UnfilledField, "it no longer selects "+r.Column+", so "+r.Into+" is left empty"
			if !s.selected.complete {
				f.Doubt = "its select list is not all known"
			}
			report.add(fault{Finding: f})
		}
	}
}

// A LostResult is a column that a statement's rows had before the change.
type LostResult struct {
	Statement string
	// Table is set for a statement without SQL, whose columns an ORM names.
	Table, Column string
	// Remaining are the columns that the rows have now.
	Remaining []string
}

// results notes what the statement no longer returns, by an edit or because "*" means less.
func (r reviewer) results(was *statement) {
	isLost := func(use lineage.Use) bool {
		if !use.Implicit || use.Mode != fact.Read || use.Table.Column(use.Column) == nil {
			return false
		}
		table := r.after.table(r.subject, use.Table.Name)
		return table != nil && (table.Column(use.Column) == nil || table.Column(use.Column).Invisible)
	}
	if len(r.SQL) == 0 {
		for _, use := range was.uses {
			if isLost(use) {
				r.to.Unreturned = append(r.to.Unreturned, LostResult{r.ID, use.Table.Name.Name, use.Column, nil})
			}
		}
		return
	}
	if slices.Equal(was.SQL, r.SQL) && !slices.ContainsFunc(was.uses, isLost) {
		return
	}
	before, _ := lineage.Outputs(was.renderings, r.before.scope(was.subject))
	now, isComplete := lineage.Outputs(r.renderings, r.after.scope(r.subject))
	for _, column := range slices.Sorted(maps.Keys(before)) {
		if isComplete && column != "" && !now[column] {
			r.to.Unreturned = append(r.to.Unreturned, LostResult{r.ID, "", column, slices.Sorted(maps.Keys(now))})
		}
	}
}

// Package check finds the statements and entities that do not fit a schema:
// today's, a proposed one, or that of a branch as compared with its base.
package check

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The kinds of Finding.
const (
	UnknownTable  = "unknown-table"
	UnknownColumn = "unknown-column"
	Ambiguous     = "ambiguous-column"
	BrokenView    = "broken-view"
	MissingValue  = "missing-value"
	WrongWidth    = "wrong-width"
	UnknownField  = "unknown-field"
	UnfilledField = "unfilled-field"
	UnknownObject = "unknown-object"
	InvalidValue  = "invalid-value"
	MissingKey    = "missing-key"
	ReadOnly      = "read-only"
	WrongCase     = "wrong-case"
	SyntaxError   = "syntax-error"

	RefusedMigration = "refused-migration"
	OpaqueMigration  = "opaque-migration"

	ChangedType       = "changed-type"
	NowNotNull        = "now-not-null"
	LostColumn        = "lost-column"
	ChangedConstraint = "changed-constraint"

	Hole     = "sql-hole"
	Unparsed = "unparsed-sql"
)

// A Finding is about one statement, one mapped symbol, or a place in a migration.
type Finding struct {
	Statement string `json:"statement,omitempty"`
	Symbol    string `json:"symbol,omitempty"`
	Kind      string `json:"kind"`
	Cause     string `json:"cause"`
	// Nearest is the real name that was most likely meant.
	Nearest string `json:"nearest,omitempty"`
	// Doubt says why it is not certain.
	Doubt string `json:"doubt,omitempty"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	// Nodes are the ids from which to look for what would fail: the statement or
	// symbol, or only some of its copies.
	Nodes []string `json:"-"`
	// Generated marks a statement that an ORM makes, and that has no SQL in the source.
	Generated bool `json:"-"`
}

// ID returns the id of the statement or symbol.
func (f Finding) ID() string { return cmp.Or(f.Statement, f.Symbol) }

func (f Finding) isOfCopy() bool { return len(f.Nodes) > 0 && f.Nodes[0] != f.ID() }

// A Report is the outcome of a check. Its lists are ordered by place.
type Report struct {
	// Breaks are certain to fail.
	Breaks []Finding
	// Review lists what still runs, but may behave differently.
	Review []Finding
	// Unsure lists what would be a break if more were known.
	Unsure []Finding
	// Blind lists the statements whose text is not all known, where that matters.
	Blind []Finding
	// Removed lists the names that the change takes out of the schema.
	Removed []Removal
	// Unreturned lists the columns that statements which still run have lost from their rows.
	Unreturned []LostResult
	// Checked counts the statements, and HasSchema says whether there was anything to check them against.
	Checked   int
	HasSchema bool
	// MayHaveRun says that a proposal misfits the schema as one does that is a part of it already.
	MayHaveRun bool
	// unlisted counts the doubts that were not worth a row.
	unlisted int
}

// IsEmpty reports whether nothing at all was found, so that knowing more of the code could not change the outcome.
func (r *Report) IsEmpty() bool {
	return len(r.Breaks)+len(r.Review)+len(r.Unsure)+len(r.Blind)+len(r.Removed)+len(r.Unreturned)+r.unlisted == 0
}

// Current reports what does not fit the schema as it is.
func Current(model *data.Model) *Report {
	a := newAudit(model.Sources, model.Layout, new(data.Parser))
	report := a.newReport()
	for _, f := range a.faults {
		// Whether an insert that leaves out a column fails depends on triggers and server modes.
		if f.Kind != MissingValue && !f.verdict.Runs {
			report.add(f)
		}
	}
	for _, s := range a.statements {
		report.addBlind(s)
		report.addModelFaults(s, func(f fact.Fault) bool { return !f.Tolerated })
	}
	a.sharing.spreadReport(report)
	return report.finish()
}

func (r *Report) add(f fault) {
	switch {
	case f.verdict.Runs:
		if f.Doubt == "" {
			r.Review = append(r.Review, f.Finding)
		}
	case f.Doubt == "":
		r.Breaks = append(r.Breaks, f.Finding)
	case !f.quiet:
		r.Unsure = append(r.Unsure, f.Finding)
	default:
		r.unlisted++
	}
}

// addRefusals adds those of a migration that are not listed yet, with or without a doubt.
func (r *Report) addRefusals(refusals []Finding) {
	for _, f := range refusals {
		isSame := func(other Finding) bool {
			return other.File == f.File && other.Line == f.Line && other.Cause == f.Cause
		}
		if !slices.ContainsFunc(r.Breaks, isSame) && !slices.ContainsFunc(r.Unsure, isSame) {
			r.add(fault{Finding: f})
		}
	}
	r.Breaks = fold(r.Breaks)
}

func (r *Report) addBlind(s *statement) {
	if s.blind.Kind != "" && s.Specializes == "" {
		r.Blind = append(r.Blind, s.blind)
	}
}

func (r *Report) finish() *Report {
	r.Breaks, r.Review, r.Unsure, r.Blind = fold(r.Breaks), fold(r.Review), fold(r.Unsure), fold(r.Blind)
	return r
}

// fold orders findings, and merges those of a statement's copies into the same one of the statement.
func fold(findings []Finding) []Finding {
	type key struct {
		id, cause, file string
		line            int
	}
	ofOriginal := map[key]bool{}
	for _, f := range findings {
		if !f.isOfCopy() {
			ofOriginal[key{id: f.ID(), cause: f.Cause}] = true
		}
	}
	var folded []Finding
	positions := map[key]int{}
	for _, f := range findings {
		if f.isOfCopy() && ofOriginal[key{id: f.ID(), cause: f.Cause}] {
			continue
		}
		k := key{f.ID(), f.Cause, f.File, f.Line}
		if i, seen := positions[k]; seen {
			folded[i].Nodes = slices.Concat(folded[i].Nodes, f.Nodes)
		} else {
			positions[k], folded = len(folded), append(folded, f)
		}
	}
	slices.SortFunc(folded, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID(), b.ID()),
			cmp.Compare(a.Cause, b.Cause))
	})
	return folded
}

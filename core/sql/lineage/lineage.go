// Package lineage resolves a statement's names against a schema, and says which
// tables and columns it touches and which of its names do not fit.
package lineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Schema is what one statement can see.
type Schema interface {
	// Find returns the tables that a name may mean, and how sure that is.
	Find(name catalog.Name) ([]*catalog.Table, graph.Grade)
	Dialect() dialect.Dialect
}

// A Target is a table, or one of its columns. Column is query.Star for the
// columns of an open table that are not listed.
type Target struct {
	Table  *catalog.Table
	Column string
}

// A Use is one way in which a statement touches a Target.
type Use struct {
	Target
	// Mode is Read, Write or Delete.
	Mode     fact.Mode
	Grade    graph.Grade
	Implicit bool
	// Unchanged marks a write of the value that was loaded.
	Unchanged bool
	Rule      string
}

// ProblemKind says what does not fit.
type ProblemKind uint8

// The kinds of problem.
const (
	NoTable      ProblemKind = iota // Name is in no schema
	NoColumn                        // none of Tables has Name
	Ambiguous                       // several of Tables have Name
	BrokenView                      // the view in Tables reads Name, which is gone
	MissingValue                    // an insert into Tables gives no value for Name
	WrongWidth                      // lists that must be equally long are not; Name says which
	Unsettled                       // Name is in one of Tables, whose columns are unknown
	Unmet                           // Name is the key of a need, which only a check reports
)

// A Problem is a name that does not fit the schema.
type Problem struct {
	Kind   ProblemKind
	Name   string
	Tables []*catalog.Table
	// Doubtful says that a hole, or another branch of the statement, may make it fit.
	Doubtful bool
	// Quiet says that the doubt is too great to mention.
	Quiet bool
}

// Key is the same for one problem under two versions of a schema.
func (p Problem) Key() string {
	return string('0'+rune(p.Kind)) + strings.ToLower(p.Name)
}

// isBetweenClauses reports whether one part of the SQL misfits another, rather than the schema.
func (p Problem) isBetweenClauses() bool {
	return p.Kind == Ambiguous || p.Kind == NoColumn && len(p.Tables) == 0
}

// A Result is ordered, and holds nothing twice.
type Result struct {
	Uses []Use
	// Joins are the pairs of columns that the statement equates.
	Joins    [][2]Target
	Problems []Problem
	// Needs may repeat.
	Needs []need.Need
	// Updated lists the uses that give a column of an existing row another value by name. It may repeat.
	Updated []Use
}

// Resolve resolves the renderings of a statement's SQL, and what an ORM has already named.
func Resolve(s *fact.Statement, renderings []*query.Parsed, schema Schema) Result {
	r := newResolver(schema)
	r.scoped, r.mangled = s.Scoped, s.Mangled
	passes := make([]pass, len(renderings))
	for i, parsed := range renderings {
		r.pass = pass{open: parsed.Open, holes: parsed.Holes != nil, combined: s.Combined, exact: parsed.Exact}
		r.requireObjects(parsed.Mentions)
		for _, q := range parsed.Queries {
			r.query(q, nil)
		}
		passes[i] = r.pass
		r.guessing = true
		for _, q := range parsed.Guesses {
			r.query(q, nil)
		}
		r.guessing = false
	}
	r.pass = pass{}
	r.accesses(s.Accesses, s.Joins)
	r.compareScoped()
	return Result{
		Uses: distinctUses(r.uses), Joins: distinctJoins(r.joins), Needs: r.needs, Updated: r.updated,
		Problems: append(mergeProblems(passes), mergeProblems([]pass{r.pass})...),
	}
}

// A pass is what one rendering found.
type pass struct {
	open, holes, combined bool
	// exact says that case matters in its names.
	exact    bool
	problems []Problem
	// fitting lists the names that caused no problem somewhere in the rendering.
	fitting []query.Column
}

func (p *pass) clears(problem Problem) bool {
	same := func(other Problem) bool { return other.Key() == problem.Key() }
	if slices.ContainsFunc(p.problems, same) {
		return false
	}
	if problem.Kind == NoColumn && !p.combined {
		return slices.ContainsFunc(p.fitting, func(c query.Column) bool {
			return strings.EqualFold(c.String(), problem.Name)
		})
	}
	return p.combined || problem.Kind == MissingValue || problem.Kind == WrongWidth
}

// mergeProblems doubts what only some renderings show: a rendering may combine
// branches that never run together.
func mergeProblems(passes []pass) []Problem {
	var all []Problem
	for _, p := range passes {
		for _, problem := range p.problems {
			problem.Doubtful = problem.Doubtful || p.combined && problem.isBetweenClauses() ||
				slices.ContainsFunc(passes, func(other pass) bool { return other.clears(problem) })
			all = append(all, problem)
		}
	}
	slices.SortStableFunc(all, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Key(), b.Key()), compareBool(a.Doubtful, b.Doubtful))
	})
	return slices.CompactFunc(all, func(a, b Problem) bool { return a.Key() == b.Key() })
}

func distinctUses(uses []Use) []Use {
	slices.SortFunc(uses, func(a, b Use) int {
		if order := compareTargets(a.Target, b.Target); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Mode, b.Mode), compareBool(a.Unchanged, b.Unchanged), cmp.Compare(b.Grade, a.Grade),
			compareBool(a.Implicit, b.Implicit), cmp.Compare(a.Rule, b.Rule))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Target == b.Target && a.Mode == b.Mode })
}

func distinctJoins(joins [][2]Target) [][2]Target {
	slices.SortFunc(joins, func(a, b [2]Target) int {
		return cmp.Or(compareTargets(a[0], b[0]), compareTargets(a[1], b[1]))
	})
	return slices.Compact(joins)
}

func compareTargets(a, b Target) int {
	if a.Table == b.Table {
		return strings.Compare(a.Column, b.Column)
	}
	s, t := a.Table, b.Table
	return cmp.Or(
		cmp.Compare(s.Name.Name, t.Name.Name), cmp.Compare(s.Name.Schema, t.Name.Schema),
		cmp.Compare(s.Place.File, t.Place.File), cmp.Compare(s.Place.Line, t.Place.Line), cmp.Compare(a.Column, b.Column))
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// String says in a sentence what does not fit.
func (p Problem) String() string {
	names := make([]string, len(p.Tables))
	for i, t := range p.Tables {
		names[i] = t.Name.String()
	}
	column := p.Name[strings.LastIndexByte(p.Name, '.')+1:]
	switch p.Kind {
	case NoTable:
		return "the schema has no table " + p.Name
	case NoColumn:
		if len(names) == 1 {
			return "table " + names[0] + " has no column " + column
		} else if len(names) > 1 {
			return "none of " + strings.Join(names, ", ") + " has a column " + column
		}
		return "nothing that the statement selects from has a column " + p.Name
	case Ambiguous:
		if len(names) > 1 {
			return "column " + p.Name + " is ambiguous: it is in " + strings.Join(names, " and ")
		}
		return "column " + p.Name + " is ambiguous"
	case BrokenView:
		return "view " + names[0] + " reads " + p.Name + ", which the schema lacks"
	case MissingValue:
		return "the insert leaves out " + names[0] + "." + p.Name + ", which is NOT NULL and has no default"
	case Unsettled:
		return "column " + p.Name + " may be in any of " + strings.Join(names, ", ")
	default:
		return p.Name
	}
}

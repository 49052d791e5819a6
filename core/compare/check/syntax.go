package check

import (
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

const newerSyntax = "the database may know syntax that the parser does not"

// reportSyntax reports SQL that the change has made unparsable, and says whether it did.
// was is nil for a new statement.
func (c *comparison) reportSyntax(report *Report, s, was *statement) bool {
	switch {
	case s.foreign && s.blind.Kind == "" && was != nil && !was.foreign && was.blind.Kind == "" &&
		!slices.Equal(was.SQL, s.SQL):
		f := fault{Finding: s.about}
		f.Kind, f.Cause = SyntaxError, "the SQL parses only as that of another database"
		f.Doubt = newerSyntax
		report.add(f)
		return true
	case s.blind.Kind != Unparsed || c.proposed:
		return false
	case was != nil && (was.blind.Kind == Unparsed || slices.Equal(was.SQL, s.SQL)):
		return false
	case was == nil && (!s.refused || data.IsRoutine(s.ID) || c.before.hasSQL(s.SQL)):
		return false // it was never whole, or it only moved
	}
	f := fault{Finding: s.about}
	f.Kind, f.Cause = SyntaxError, "the SQL does not parse: "+s.blind.Cause
	scope := c.after.scope(s.subject)
	family := scope.Dialect().Family()
	switch {
	case !s.refused:
		f.Doubt = "it depends on a branch of the SQL, or on text that is only known at run time"
	case family != dialect.MySQL && family != dialect.PostgreSQL:
		f.Doubt = "there is no parser for " + string(scope.Dialect()) + " here"
	case !scope.KnowsDialect():
		f.Doubt = "nothing says which database it is for"
	case was == nil || data.IsRoutine(s.ID):
		f.Doubt = newerSyntax
	}
	report.add(f)
	return true
}

// hasSQL reports whether a statement has this text, as one that only moved does.
func (a *audit) hasSQL(sql []string) bool {
	return slices.ContainsFunc(a.statements, func(s *statement) bool { return slices.Equal(s.SQL, sql) })
}

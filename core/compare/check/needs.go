package check

import (
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/need"
)

// needKinds gives the kind of finding for each need that is not met.
var needKinds = [...]string{
	need.Compares: InvalidValue, need.Stores: InvalidValue, need.StoresNull: InvalidValue,
	need.Assigns: ReadOnly, need.Overrides: ReadOnly, need.Changes: ReadOnly, need.Spells: WrongCase,
	need.Conflict: MissingKey, need.Constraint: MissingKey, need.Hint: MissingKey, need.FullText: MissingKey,
	need.Groups: MissingKey, need.Refreshes: MissingKey, need.Names: UnknownObject,
	need.Returns: UnknownColumn, need.Truncates: ChangedConstraint,
}

// reportNeeds makes a fault of each need that the schema does not meet.
func (a *audit) reportNeeds(s *statement) {
	scope, seen := a.scope(s.subject), map[string]bool{}
	for i := range s.needs {
		n := &s.needs[i]
		verdict := n.In(scope)
		if verdict.Status == need.Met || seen[n.Key()] {
			continue
		}
		seen[n.Key()] = true
		if len(s.Accesses) > 0 { // a library stands between this code and the database, and may put it right
			verdict.Status = min(verdict.Status, need.Absent)
		}
		f := fault{Finding: s.about, subject: s.subject, need: n, verdict: verdict}
		f.problem = lineage.Problem{Kind: lineage.Unmet, Name: n.Key()}
		f.Kind, f.Cause = needKinds[n.Kind], verdict.Cause
		a.faults = append(a.faults, f)
	}
}

// wasMet reports whether it is the change that leaves a need unmet.
func (c *comparison) wasMet(f *fault) bool {
	if f.need.Object.Kind == catalog.TableKind && c.after.created[lower(f.need.Object.Name.Name)] {
		return false
	}
	earlier := f.need.In(c.before.scope(f.subject)).Status
	if f.need.Kind < need.Names && c.before.table(f.subject, f.need.Table) == nil {
		return false // only a table that exists can meet one
	}
	return earlier == need.Met || earlier == need.Absent && f.verdict.Status == need.Removed
}

package check

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addModelFaults reports the names that a lane found missing from the code's own model.
func (r *Report) addModelFaults(s *statement, counts func(fact.Fault) bool) {
	for _, found := range s.Faults {
		if counts(found) {
			r.addModelFault(s, found)
		}
	}
}

func (r *Report) addModelFault(s *statement, found fact.Fault) {
	f := s.about
	f.Kind, f.Cause, f.Doubt, f.Line = UnknownField, found.Cause, found.Doubt, cmp.Or(found.Line, f.Line)
	f.Generated = false // the source spells the name
	r.add(fault{Finding: f})
}

// reportModelFaults reports those that are new.
func (c *comparison) reportModelFaults(report *Report) {
	old := map[string]bool{}
	for _, s := range c.before.statements {
		for _, f := range s.Faults {
			for _, key := range c.identities(s.subject, f.Cause, c.after) {
				old[key] = true
			}
		}
	}
	for _, s := range c.after.statements {
		for _, f := range s.Faults {
			if slices.ContainsFunc(c.identities(s.subject, f.Cause, c.before), func(key string) bool { return old[key] }) {
				continue
			}
			if was := c.before.byID[s.ID]; f.Doubt != "" && was != nil && s.hasLostName(was) {
				f.Doubt = ""
			}
			report.addModelFault(s, f)
		}
	}
}

// hasLostName reports whether an unchanged statement no longer names or reaches a table or a column that it did.
// That settles a doubt about a missing name, as it does in SQL: the name was in use, and is gone.
func (s *statement) hasLostName(was *statement) bool {
	exists := func(use lineage.Use) bool { return use.Column == "" || use.Table.Column(use.Column) != nil }
	unchanged := s.Digest != 0 && s.Digest == was.Digest
	return unchanged && slices.ContainsFunc(was.uses, func(before lineage.Use) bool {
		return exists(before) && !slices.ContainsFunc(s.uses, func(now lineage.Use) bool {
			isSame := now.Table.Name == before.Table.Name && now.Column == before.Column
			return isSame && exists(now) && (before.Implicit || !now.Implicit)
		})
	})
}

package check

import (
	"cmp"
	"fmt"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addModelFaults reports the names that a lane found missing from the code's own model.
func (r *Report) addModelFaults(s *statement, counts func(fact.Fault) bool) {
	for _, found := range s.Faults {
		if !counts(found) {
			continue
		}
		f := s.about
		f.Kind, f.Cause, f.Doubt, f.Line = UnknownField, found.Cause, found.Doubt, cmp.Or(found.Line, f.Line)
		f.Generated = false // the source spells the name
		r.add(fault{Finding: f})
	}
}

// reportModelFaults reports those that are new. An old one is known again by
// its statement's id or, after a rename, by its digest.
func (c *comparison) reportModelFaults(report *Report) {
	identities := func(s *statement, f fact.Fault) (byID, byDigest string) {
		return s.about.ID() + " " + f.Cause, fmt.Sprint(s.Digest, " ", f.Cause)
	}
	old := map[string]bool{}
	for _, s := range c.before.statements {
		for _, f := range s.Faults {
			byID, byDigest := identities(s, f)
			old[byID], old[byDigest] = true, s.Digest != 0
		}
	}
	for _, s := range c.after.statements {
		report.addModelFaults(s, func(f fact.Fault) bool {
			byID, byDigest := identities(s, f)
			return !old[byID] && !old[byDigest]
		})
	}
}

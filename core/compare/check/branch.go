package check

import "github.com/cascade-graph/cascade/core/analysis/data"

// Since reports what does not fit at head, and did at base.
func Since(base, head *data.Model) *Report {
	parser := new(data.Parser)
	c := comparison{before: newAudit(base.Sources, base.Layout, parser), after: newAudit(head.Sources, head.Layout, parser)}
	return c.report()
}

// Package catalog lists every tool. MCP, the command line and the viewer are
// all derived from this list.
package catalog

import (
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/changed"
	"github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/data"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/lineage"
	"github.com/cascade-graph/cascade/core/tools/structure"
	"github.com/cascade-graph/cascade/core/tools/usages"
)

// All returns the tools in the order in which they are offered.
func All() []*tools.Tool {
	return []*tools.Tool{
		structure.Briefing(),
		structure.Architecture(),
		structure.Search(),
		structure.Outline(),
		structure.Context(),
		structure.Trace(),
		structure.Snippet(),
		structure.Status(),
		impact.Overview(),
		impact.Browse(),
		impact.Impact(),
		impact.Flow(),
		lineage.Tool(),
		usages.Tool(),
		data.Coupling(),
		data.Transactions(),
		data.ERD(),
		changed.Tool(),
		check.Tool(),
	}
}

// Package catalog lists every tool. MCP, the command line and the viewer are
// all derived from this list.
package catalog

import (
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/changed"
	"github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/impact"
)

// All returns the tools in the order in which they are offered.
func All() []*tools.Tool {
	return []*tools.Tool{
		impact.Impact(),
		impact.Flow(),
		changed.Tool(),
		check.Tool(),
	}
}

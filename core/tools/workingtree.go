package tools

import (
	"errors"

	"github.com/cascade-graph/cascade/core/state/project"
)

// WorkingTree is Snapshot for a tool that says what an edit broke. It answers even when the
// gate has rejected the saved files: then with their own graph, which is Provisional.
func (c *Call) WorkingTree() (*project.Snapshot, error) {
	snapshot, err := c.Snapshot()
	if refusal, ok := errors.AsType[*project.Error](err); ok && refusal.WorkingTree != nil {
		c.Use(refusal.WorkingTree)
		return refusal.WorkingTree, nil
	}
	return snapshot, err
}

package export

import (
	"io"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// WriteValues writes the value flow that the lanes sent, as text for their authors.
func WriteValues(w io.Writer, g *graph.Graph) error {
	for i := range g.ValueSets() {
		set, err := flow.Unpack(g.ValueSet(i))
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, set.String()); err != nil {
			return err
		}
	}
	return nil
}

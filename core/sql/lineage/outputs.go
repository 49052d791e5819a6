package lineage

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/query"
)

// Outputs returns, in lower case, the names of the columns that any of the renderings
// returns, and whether those are all.
func Outputs(renderings []*query.Parsed, schema Schema) (names map[string]bool, complete bool) {
	r := newResolver(schema)
	names, complete = map[string]bool{}, len(renderings) > 0
	for _, parsed := range renderings {
		complete = complete && parsed.Err == nil && !parsed.Open && len(parsed.Queries) > 0
		for _, q := range parsed.Queries {
			result, _ := r.query(q, nil)
			complete = complete && !result.open
			for _, o := range result.outputs {
				names[strings.ToLower(o.name)] = true
			}
		}
	}
	return names, complete
}

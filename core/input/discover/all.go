package discover

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// AllFiles returns, in order, the files that a lane for every language would be given, and apart from
// them those that Git tracks in folders of build output or dependencies. It hashes none of them.
func AllFiles(source Source, request Request) (files, output []string) {
	everything := wire.Description{Configuration: []string{"*"}}
	request.Lanes = append(slices.Clone(request.Lanes[:min(len(request.Lanes), maxLanes-1)]), everything)
	w := newWalker(source, request)
	for _, t := range w.trees() {
		w.walkTree(t)
	}
	return slices.Sorted(maps.Keys(w.files)), slices.Sorted(slices.Values(w.trackedOutput))
}

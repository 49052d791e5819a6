package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// started returns the mask of the lanes that own no file, but have something to add about the files of others.
func (w *walker) started(owning uint64) (lanes uint64) {
	for i := range w.lanes {
		l := &w.lanes[i]
		if owning&(1<<i) != 0 || len(l.Starters) == 0 {
			continue
		}
		readable := slices.DeleteFunc(slices.Sorted(maps.Keys(w.files)), func(name string) bool {
			return w.files[name].readers&(1<<i) == 0
		})
		hasSources := slices.ContainsFunc(readable, func(name string) bool {
			return l.sources.match(name, path.Base(name))
		})
		holds := func(rule wire.RootRule) bool { return w.holdsForAny(rule, readable) }
		if hasSources && (w.WaiveStarters || slices.ContainsFunc(l.Starters, holds)) {
			lanes |= 1 << i
		}
	}
	return lanes
}

func (w *walker) holdsForAny(rule wire.RootRule, files []string) bool {
	marker := compileGlobs(rule.Marker)
	return slices.ContainsFunc(files, func(name string) bool {
		if !marker.match(name, path.Base(name)) {
			return false
		}
		if len(rule.Containing) == 0 {
			return true
		}
		text := w.read(name)
		return slices.ContainsFunc(rule.Containing, func(wanted string) bool { return strings.Contains(text, wanted) })
	})
}

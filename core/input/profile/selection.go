package profile

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
)

// A Selection says what to analyse. A profile holds one, and flags give another.
type Selection struct {
	ExtraRoots []string            `json:"extraRoots,omitempty"`
	LaneRoots  map[string][]string `json:"laneRoots,omitempty"`
	SkipLanes  []string            `json:"skipLanes,omitempty"`
	DDL        []string            `json:"ddl,omitempty"`
	Dialect    string              `json:"dialect,omitempty"`
}

// With lays flags over s. Extra roots and skipped lanes add up; the others replace.
func (s Selection) With(flags Selection) Selection {
	merged := Selection{
		ExtraRoots: slices.Concat(s.ExtraRoots, flags.ExtraRoots),
		LaneRoots:  map[string][]string{},
		SkipLanes:  slices.Concat(s.SkipLanes, flags.SkipLanes),
		DDL:        s.DDL,
		Dialect:    cmp.Or(flags.Dialect, s.Dialect),
	}
	maps.Copy(merged.LaneRoots, s.LaneRoots)
	maps.Copy(merged.LaneRoots, flags.LaneRoots)
	if len(flags.DDL) > 0 {
		merged.DDL = flags.DDL
	}
	return merged
}

// MapPaths returns s with every path converted, and with the lists whose order
// means nothing sorted, so that equal selections are spelled alike.
func (s Selection) MapPaths(convert func(string) string) Selection {
	each := func(paths []string) []string {
		var converted []string
		for _, path := range paths {
			converted = append(converted, convert(path))
		}
		return converted
	}
	mapped := Selection{
		ExtraRoots: slices.DeleteFunc(sortedSet(each(s.ExtraRoots)), func(root string) bool { return root == "." }),
		LaneRoots:  map[string][]string{},
		SkipLanes:  sortedSet(slices.Clone(s.SkipLanes)),
		DDL:        each(s.DDL),
		Dialect:    s.Dialect,
	}
	for lane, roots := range s.LaneRoots {
		if len(roots) > 0 {
			mapped.LaneRoots[lane] = sortedSet(each(roots))
		}
	}
	return mapped
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// Relative spells a path, absolute or relative to root, as ids spell it.
func Relative(root, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

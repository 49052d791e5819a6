package profile

import (
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

func (p Profile) checkLibraries() error {
	for i, row := range p.Libraries {
		if fault := row.Check(); fault != nil {
			return fmt.Errorf(`"libraries[%d].%s" %s`, i, fault.Key, fault.Problem)
		}
	}
	return nil
}

// ModelsServers reports whether a library row is for more than a client, which a lane's starters cannot foresee.
func (p Profile) ModelsServers() bool {
	return slices.ContainsFunc(p.Libraries, func(row library.Row) bool { return row.Role != library.Request })
}

// UnusedLibraries returns a note for each row that selects no function in any shard, as a misspelt one would.
func (p Profile) UnusedLibraries(shards []*fact.Shard) (notes []string) {
	used := map[int]bool{}
	for _, shard := range shards {
		for _, position := range shard.LibraryRows {
			used[position] = true
		}
	}
	for i, row := range p.Libraries {
		if !used[i] && row.Role != library.Unread {
			notes = append(notes, fmt.Sprintf(`the profile's "libraries[%d]" changes nothing: no code calls %q of %q`,
				i, row.Path, row.Library))
		}
	}
	return notes
}

package conformance

// The checks of what a lane says about a project.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
)

func validShards(t *trial) error {
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	shards := s.Shards()
	for _, path := range t.sources(t.sample.Files) {
		if !slices.ContainsFunc(shards,
			func(shard *fact.Shard) bool { return shard.Key == path && shard.File == path }) {
			return fmt.Errorf("%s has no shard of its own", path)
		}
	}
	declared := declaredIDs(shards)
	for _, shard := range shards {
		for _, id := range ownReferences(shard) {
			if _, found := slices.BinarySearch(declared, id); !found && id != "" &&
				!strings.HasPrefix(id, fact.FilePrefix) {
				return fmt.Errorf("the shard %q refers to %s, which nothing declares", shard.Key, id)
			}
		}
	}
	return nil
}

// ownReferences lists the ids that the lane itself must declare. The target of
// an edge is not among them, since another lane may declare that.
func ownReferences(shard *fact.Shard) (ids []string) {
	for _, d := range shard.Declarations {
		ids = append(ids, d.Parent)
	}
	for _, e := range shard.Edges {
		ids = append(ids, e.From)
	}
	for _, r := range shard.Requests {
		ids = append(ids, r.From)
	}
	return ids
}

// An identity is what must be unique: an id, with the dialect of a statement's variant.
type identity struct{ id, dialect string }

func identities(shards []*fact.Shard) (all []identity) {
	for _, shard := range shards {
		for _, d := range shard.Declarations {
			all = append(all, identity{id: d.ID})
		}
		for _, e := range shard.Entries {
			all = append(all, identity{id: e.ID})
		}
		for _, s := range shard.Statements {
			all = append(all, identity{s.ID, s.Dialect})
		}
	}
	return all
}

// declaredIDs returns the ids that the shards declare, in order.
func declaredIDs(shards []*fact.Shard) (ids []string) {
	for _, declared := range identities(shards) {
		ids = append(ids, declared.id)
	}
	slices.Sort(ids)
	return ids
}

func uniqueIDs(t *trial) error {
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	seen := map[identity]bool{}
	for _, declared := range identities(s.Shards()) {
		if seen[declared] {
			return fmt.Errorf("%s is declared twice", declared.id)
		}
		seen[declared] = true
	}
	return nil
}

func stableIDs(t *trial) error {
	// The first line stays first, as an XML declaration or a #! line must.
	original, moved, err := t.beside(t.rewritten(func(content string) string {
		return strings.Replace(content, "\n", "\n\n\n", 1)
	}))
	if err != nil {
		return err
	}
	return differ("blank lines changed the ids", declaredIDs(original.Shards()), declaredIDs(moved.Shards()))
}

func expectedFacts(t *trial) error {
	if len(t.sample.Expected) == 0 {
		return nil
	}
	s, err := t.cold(t.sample.Files)
	if err != nil {
		return err
	}
	return differ("the facts are not those expected", t.sample.Expected,
		facttext.LinesLike(s.Shards(), t.sample.Expected))
}

func differ(complaint string, want, got []string) error {
	if diff := facttext.Diff(want, got); diff != "" {
		return errors.New(complaint + "\n" + diff)
	}
	return nil
}

package evidence

import (
	"context"
	"fmt"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/store"
)

// A Set is a project's observations, as they stand to one graph. It never changes.
type Set struct {
	// Err says why the file could not be read. The set is empty then.
	Err     error
	Sources []Source

	graph    *graph.Graph
	from, to map[string][]Sighting
}

// A Sighting is a link with its source.
type Sighting struct {
	Source *Source
	*Link
}

// NewSet indexes sources.
func NewSet(g *graph.Graph, sources []Source) *Set {
	s := &Set{Sources: sources, graph: g, from: map[string][]Sighting{}, to: map[string][]Sighting{}}
	for i := range sources {
		source := &sources[i]
		for j := range source.Links {
			sighting := Sighting{source, &source.Links[j]}
			s.from[source.ID] = append(s.from[source.ID], sighting)
			s.to[sighting.To] = append(s.to[sighting.To], sighting)
		}
	}
	return s
}

// From returns the sightings whose source has this id.
func (s *Set) From(id string) []Sighting { return s.from[id] }

// To returns the sightings that lead to this id.
func (s *Set) To(id string) []Sighting { return s.to[id] }

// IsOld reports whether the code of a source has changed, or gone, since it was observed.
func (s *Set) IsOld(source *Source) bool {
	n, found := s.graph.Find(source.ID)
	if !found {
		return source.Code != ""
	}
	return source.Code != CodeDigest(s.graph, n)
}

// A loaded is the last set of one graph, with the state of the file that it came from.
type loaded struct {
	sync.Mutex
	stamp store.Stamp
	set   *Set
}

// Of returns what was observed in the project at root, which is empty for a pack without its source.
func Of(g *graph.Graph, root string) *Set {
	if root == "" {
		return &Set{}
	}
	type key struct{ root string }
	last := graph.Derived(g, key{root}, func() *loaded { return new(loaded) })
	last.Lock()
	defer last.Unlock()
	if stamp := store.At(root).ObservationsStamp(); last.set == nil || stamp != last.stamp {
		file, err := read(store.At(root))
		last.stamp, last.set = stamp, &Set{Err: err}
		if err == nil {
			last.set = NewSet(g, file.Sources)
		}
	}
	return last.set
}

func read(s store.Store) (file *File, err error) {
	content, err := s.Observations()
	if err == nil {
		file, err = Decode(content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", store.ObservationsPath, err)
	}
	return file, nil
}

// Update changes the stored observations. It leaves alone a file that it cannot read.
func Update(ctx context.Context, root string, change func(*File)) error {
	lock, err := store.At(root).Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	file, err := read(store.At(root))
	if err != nil {
		return err
	}
	change(file)
	content, err := file.Encode()
	if err != nil {
		return err
	}
	return lock.WriteObservations(content)
}

// ForgetAll removes the stored observations, readable or not.
func ForgetAll(ctx context.Context, root string) error {
	lock, err := store.At(root).Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	return lock.WriteObservations(nil)
}

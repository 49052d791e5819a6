package statcache

import (
	"sync"

	"github.com/cascade-graph/cascade/core/internal/parallel"
)

// A Change is what Recheck found.
type Change struct {
	// Content says that some file or folder now reads differently.
	Content bool
	// Folders says that some folder does.
	Folders bool
	// Written says that some file was written to, even if with the same bytes.
	Written bool
}

// Recheck brings every record up to date. It reads again only what has a new
// stamp, or had one too recent to trust.
func (s *Cache) Recheck() Change {
	change := Change{Content: s.unreported, Folders: s.unreported}
	s.unreported = false
	var mu sync.Mutex
	stamps := openStamper(s.root)
	defer stamps.close()
	parallel.For(len(s.records), func(i int) {
		l := s.records[i]
		if l.settled && stamps.of(l.path) == l.stamp {
			return
		}
		before := *l
		s.read(l)
		mu.Lock()
		defer mu.Unlock()
		change.Content = change.Content || l.hash != before.hash
		change.Folders = change.Folders || l.folder && l.hash != before.hash
		change.Written = change.Written || !l.folder && l.stamp != before.stamp
		if l.settled {
			s.unsaved++
		}
	})
	return change
}

// Unsaved counts the records taken since the cache was last encoded or decoded,
// which is the work that storing it again would save.
func (s *Cache) Unsaved() int { return s.unsaved }

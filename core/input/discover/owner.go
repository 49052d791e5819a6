package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// nobody stands for no lane.
const nobody = -1

// A lane is a description with its patterns compiled.
type lane struct {
	wire.Description
	sources, configuration globs
	markers                []globs // one for each root rule
	// fixedRoots replace discovery for this lane.
	fixedRoots []string
}

func newLane(description wire.Description, fixedRoots []string) lane {
	l := lane{
		Description: description, fixedRoots: fixedRoots,
		sources: compileGlobs(description.Sources...), configuration: compileGlobs(description.Configuration...),
	}
	for _, rule := range description.Roots {
		l.markers = append(l.markers, compileGlobs(rule.Marker))
	}
	return l
}

// covers reports whether name lies in one of the lane's fixed roots.
func (l *lane) covers(name string) bool {
	return slices.ContainsFunc(l.fixedRoots, func(root string) bool { return Within(name, root) })
}

// A folder is one step of a walk.
type folder struct {
	path    string
	entries []statcache.Entry
	parent  *folder
	// index is that of the nearest Git repository, if any. In an ignored folder only what it tracks is read.
	index   *index
	ignored bool
	// rootOf is the mask of the lanes whose root this is. It is worked out only
	// for a folder above a file that several lanes want.
	rootOf   uint64
	examined bool
}

// A claim says who wants a file.
type claim struct {
	readers uint64
	owner   int
	schema  bool
}

// with adds a later claim, whose owner prevails.
func (c claim) with(later claim) claim {
	if later.owner == nobody && c.readers != 0 {
		later.owner = c.owner
	}
	return claim{c.readers | later.readers, later.owner, c.schema || later.schema}
}

func (w *walker) claimOn(t tree, dir *folder, fullName, name string) claim {
	inside := t.inside(fullName)
	c := claim{schema: t.only == nobody && w.schema.match(inside, name)}
	var rivals uint64
	for i := range w.lanes {
		l := &w.lanes[i]
		takesPart := t.only == i || t.only == nobody && l.fixedRoots == nil
		// The build files above a lane root say how to read what is in it.
		above := t.only == nobody && slices.ContainsFunc(l.fixedRoots, func(root string) bool {
			return Within(root, path.Dir(fullName))
		})
		switch {
		case takesPart && l.sources.match(inside, name):
			rivals |= 1 << i
		case (takesPart || above) && l.configuration.match(inside, name):
			c.readers |= 1 << i
		}
	}
	c.readers |= rivals
	c.owner = w.chooseOwner(rivals, dir)
	return c
}

// chooseOwner prefers the nearest root, then the higher priority. Under no root
// the lowest priority wins. Lanes are ordered by name, which settles ties.
func (w *walker) chooseOwner(rivals uint64, dir *folder) int {
	for contested := rivals&(rivals-1) != 0; contested && dir != nil; dir = dir.parent {
		if rooted := w.rootsAt(dir) & rivals; rooted != 0 {
			return w.byPriority(rooted, +1)
		}
	}
	return w.byPriority(rivals, -1)
}

func (w *walker) byPriority(lanes uint64, direction int) int {
	best := nobody
	for i := range w.lanes {
		if lanes&(1<<i) != 0 &&
			(best == nobody || cmp.Compare(w.lanes[i].Priority, w.lanes[best].Priority) == direction) {
			best = i
		}
	}
	return best
}

func (w *walker) rootsAt(dir *folder) uint64 {
	if !dir.examined {
		dir.examined = true
		for i := range w.lanes {
			if slices.ContainsFunc(dir.entries,
				func(entry statcache.Entry) bool { return w.marksRoot(&w.lanes[i], dir, entry) }) {
				dir.rootOf |= 1 << i
			}
		}
	}
	return dir.rootOf
}

func (w *walker) marksRoot(l *lane, dir *folder, entry statcache.Entry) bool {
	for i, rule := range l.Roots {
		if !entry.Type.IsRegular() || !l.markers[i].match(entry.Name, entry.Name) {
			continue
		}
		if len(rule.Containing) == 0 {
			return true
		}
		text := w.read(join(dir.path, entry.Name))
		if slices.ContainsFunc(rule.Containing, func(wanted string) bool { return strings.Contains(text, wanted) }) {
			return true
		}
	}
	return false
}

// anyLaneOwns reports whether some lane reads such files, wherever its roots are.
func (w *walker) anyLaneOwns(inside, name string) bool {
	return slices.ContainsFunc(w.lanes, func(l lane) bool { return l.sources.match(inside, name) })
}

// skipRule returns the rule by which some lane wants a folder of this name left out, or nil.
func (w *walker) skipRule(name string, beside []statcache.Entry) *wire.SkipRule {
	for i := range w.lanes {
		for _, rule := range w.lanes[i].Skip {
			if rule.Dir != name {
				continue
			}
			markers := compileGlobs(rule.Beside...)
			isMarker := func(e statcache.Entry) bool { return markers.match(e.Name, e.Name) }
			if len(markers) == 0 || slices.ContainsFunc(beside, isMarker) {
				return new(rule)
			}
		}
	}
	return nil
}

package link

import (
	"runtime"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// maxRounds is far more than needs take to settle: each round carries them one call further,
// and none is carried past model.MaxDistance.
const maxRounds = 4 * model.MaxDistance

// settle links the due units and those that read a changed key. Linking finds what methods
// need of their callers, which are then due in turn.
func (l *Linker) settle(run *lane.Run, units, due []*unit, changed []model.Key) error {
	worlds := newPool(l.program)
	for range maxRounds {
		due = append(due, affected(units, changed)...)
		if len(due) == 0 {
			break
		}
		found := make([]map[string]model.Need, len(due))
		if err := run.Parallel(len(due), func(i int) { found[i] = l.link(run, due[i], worlds) }); err != nil {
			return err
		}
		changed = nil
		for i, u := range due {
			changed = l.publish(u, found[i], changed)
		}
		due = nil
	}
	return nil
}

// affected returns the linked units that depend on a changed key.
func affected(units []*unit, changed []model.Key) (due []*unit) {
	if len(changed) == 0 || !slices.ContainsFunc(units, func(u *unit) bool { return u.dependencies != nil }) {
		return nil
	}
	changes := model.NewChanges(changed)
	for _, u := range units {
		if u.dependencies != nil && changes.Affect(u.dependencies) {
			due = append(due, u)
		}
	}
	return due
}

// publish replaces the needs of a unit's methods, and appends the keys of those that changed.
func (l *Linker) publish(u *unit, needs map[string]model.Need, changed []model.Key) []model.Key {
	for id := range u.needs {
		if _, kept := needs[id]; !kept && l.needOwners[id] == u.file.Path {
			delete(l.program.Needs, id)
			delete(l.needOwners, id)
			changed = append(changed, model.NeedsKey(id))
		}
	}
	for id, need := range needs {
		if l.needOwners[id] = u.file.Path; l.program.Needs[id] != need {
			l.program.Needs[id] = need
			changed = append(changed, model.NeedsKey(id))
		}
	}
	u.needs = needs
	return changed
}

// A pool lends each goroutine a world, so that what one file resolved serves the next.
type pool struct {
	program *model.Program
	idle    chan *model.World
}

func newPool(program *model.Program) pool {
	return pool{program, make(chan *model.World, runtime.GOMAXPROCS(0))}
}

func (p pool) get() (w *model.World, fresh bool) {
	select {
	case w = <-p.idle:
		return w, false
	default:
		return model.NewWorld(p.program), true
	}
}

func (p pool) put(w *model.World) {
	if w.Spent() {
		return
	}
	select {
	case p.idle <- w:
	default:
	}
}

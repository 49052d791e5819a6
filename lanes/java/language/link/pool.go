package link

import (
	"runtime"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// A pool lends each goroutine a world, so that what one file resolved serves the next.
type pool struct {
	program *model.Program
	idle    chan idleWorld
}

type idleWorld struct {
	world *model.World
	round int
}

func newPool(program *model.Program) *pool {
	return &pool{program, make(chan idleWorld, runtime.GOMAXPROCS(0))}
}

func (p *pool) get(round int) (w *model.World, fresh bool) {
	select {
	case idle := <-p.idle:
		if idle.round == round || !idle.world.KeepsNeeds() {
			return idle.world, false
		}
	default:
	}
	return model.NewWorld(p.program), true
}

func (p *pool) put(w *model.World, round int) {
	if w.Spent() {
		return
	}
	select {
	case p.idle <- idleWorld{w, round}:
	default:
	}
}

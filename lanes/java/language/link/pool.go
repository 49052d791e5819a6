package link

import (
	"runtime"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

// A pool lends each goroutine a world, so that what one file resolved serves the next.
type pool struct {
	program *symbols.Program
	idle    chan loan
}

// A loan is a world, with the round that it last served and the number of files that it has served.
type loan struct {
	*model.World
	round, served int
}

func newPool(program *symbols.Program) *pool {
	return &pool{program, make(chan loan, runtime.GOMAXPROCS(0))}
}

func (p *pool) get(round int) loan {
	select {
	case idle := <-p.idle:
		if idle.round == round || !idle.KeepsUnsettled() {
			idle.round = round
			return idle
		}
	default:
	}
	return p.fresh(round)
}

func (p *pool) fresh(round int) loan {
	return loan{World: symbols.NewWorld(p.program, typecheck.Bodies{}), round: round}
}

// put drops a world that has served long. What it holds is mostly about files already done, and by
// now resolving the rest again costs little beside the work that it served.
func (p *pool) put(l loan) {
	l.served++
	if l.served >= max(256, l.Size()/4) {
		return
	}
	select {
	case p.idle <- l:
	default:
	}
}

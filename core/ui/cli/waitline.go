package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// A waitLine shows, on a terminal only, why an answer is taking a while.
type waitLine struct {
	out io.Writer

	mu     sync.Mutex
	next   time.Time
	shown  bool
	silent bool
}

const redrawEvery = 100 * time.Millisecond

func newWaitLine(out io.Writer) *waitLine {
	return &waitLine{out: out, next: time.Now().Add(redrawEvery), silent: !term.IsTerminal(out)}
}

func (w *waitLine) show(progress project.Progress) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.silent || time.Now().Before(w.next) {
		return
	}
	w.shown, w.next = true, time.Now().Add(redrawEvery)
	text := progress.Stage
	if progress.Total > 0 {
		text += fmt.Sprintf(" %d/%d", progress.Done, progress.Total)
	}
	fmt.Fprint(w.out, "\r\x1b[K", term.Line(text))
}

func (w *waitLine) clear() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.silent = true
	if w.shown {
		fmt.Fprint(w.out, "\r\x1b[K")
	}
}

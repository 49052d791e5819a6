package cli

import (
	"fmt"
	"io"
	"strings"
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
	w.draw(func() string {
		if progress.Total == 0 {
			return progress.Stage
		}
		return fmt.Sprintf("%s %d/%d", progress.Stage, progress.Done, progress.Total)
	})
}

// showBytes draws a bar. The total is too small where some of the input is a pipe.
func (w *waitLine) showBytes(done, total int64) {
	const width, megabyte = 30, 1 << 20
	w.draw(func() string {
		if done > total || total == 0 {
			return fmt.Sprintf("reading %d MB", done/megabyte)
		}
		filled := strings.Repeat("=", int(width*done/total))
		return fmt.Sprintf("reading [%-*s] %d of %d MB", width, filled, done/megabyte, total/megabyte)
	})
}

func (w *waitLine) draw(text func() string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.silent || time.Now().Before(w.next) {
		return
	}
	w.shown, w.next = true, time.Now().Add(redrawEvery)
	fmt.Fprint(w.out, "\r\x1b[K", term.Line(text()))
}

func (w *waitLine) clear() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.silent = true
	if w.shown {
		fmt.Fprint(w.out, "\r\x1b[K")
	}
}

package wire

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
)

const (
	keptBytes  = 64 << 10
	shownBytes = 1500
)

// lastWords keeps the end of what a lane prints, and notices a flood.
type lastWords struct {
	limit   int
	flooded func()

	mutex   sync.Mutex
	tail    []byte
	written int
}

func (w *lastWords) Write(p []byte) (int, error) {
	w.mutex.Lock()
	w.written += len(p)
	over := w.written > w.limit
	if w.tail = append(w.tail, p...); len(w.tail) > 2*keptBytes {
		w.tail = w.tail[:copy(w.tail, w.tail[len(w.tail)-keptBytes:])]
	}
	w.mutex.Unlock()
	if over {
		w.flooded()
	}
	return len(p), nil
}

// renew gives the next call a full allowance.
func (w *lastWords) renew() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.written = 0
}

// String returns the end of the output, fit for a terminal. Of a Go crash it
// returns the start, which holds the cause.
func (w *lastWords) String() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	from := max(bytes.LastIndex(w.tail, []byte("panic: ")), bytes.LastIndex(w.tail, []byte("fatal error: ")))
	if from < 0 {
		from = max(0, len(w.tail)-shownBytes)
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, string(w.tail[from:min(len(w.tail), from+shownBytes)])))
}

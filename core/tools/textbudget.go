package tools

import (
	"cmp"
	"math"
)

// The values of the argument format.
const (
	JSON  = "json"
	Brief = "brief"
)

const defaultTextBytes = 6000

// OwnBytes returns what maxBytes allows a tool with its own budget. A brief answer leaves room for its frame.
func (c *Call) OwnBytes() int {
	const frameBytes = 400
	if c.format == Brief && !c.given["maxBytes"] {
		return defaultTextBytes - frameBytes
	}
	return c.Int("maxBytes")
}

// TextBudget returns the most bytes that the response may take as brief text.
func (r *Response) TextBudget() int {
	if r.tool.OwnBudget {
		return math.MaxInt32
	}
	if r.args.given["maxBytes"] || r.args.given["limit"] && r.args.given["list"] {
		return cmp.Or(r.args.givenInt("maxBytes"), MaxAnswerBytes)
	}
	return cmp.Or(r.tool.TextBytes, defaultTextBytes)
}

// TextSteps returns the number of steps in which CutForText fills the lists.
func (r *Response) TextSteps() int { return r.longest(false) + r.longest(true) }

func (r *Response) longest(minor bool) (rows int) {
	for _, w := range r.windows {
		if r.isMinor(w) == minor {
			rows = max(rows, r.mostRows(w))
		}
	}
	return rows
}

func (r *Response) isMinor(w *window) bool {
	return w.minor && len(r.windows) > 1 && !r.args.given["limit"]
}

func (r *Response) mostRows(w *window) int {
	// No row takes fewer bytes, so there is no need to try more of them.
	const leastBytes = 3
	most := w.length
	if r.Format == Brief {
		most = min(most, r.TextBudget()/leastBytes)
	}
	if r.isMinor(w) {
		return min(most, w.page.rowsInText())
	}
	return most
}

// CutForText gives each list a row for each step, and the secondary lists theirs only once the others are whole.
func (r *Response) CutForText(steps int) {
	for _, w := range r.windows {
		if w.taken = min(r.mostRows(w), steps); r.isMinor(w) {
			w.taken = max(min(r.mostRows(w), steps-r.longest(false)), 0)
		}
		extent := w.extent(w.taken)
		extent.Retry, extent.NextOffset = nil, w.offset+w.taken
		w.page.cut(w.name, w.offset, w.taken, extent)
	}
}

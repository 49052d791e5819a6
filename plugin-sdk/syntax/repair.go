package syntax

import (
	"iter"
	"regexp"
	"strings"
	"unsafe"
)

// A Repair gets a grammar past valid code that it rejects or misreads, such as
// syntax newer than the grammar. It respells a few bytes as something of the same
// length that the grammar takes, and the text is parsed again.
//
// Only the parser sees the new spelling: offsets, lines and Node.Text are those of
// the original. So "a.B" respelled as "a_B" is one identifier whose text is "a.B",
// and an edit that strays into a string or a comment does no harm.
//
// Every repair is called after every parse. It must be cheap where it has nothing
// to do, as Draft.Matches is in a text without errors.
type Repair func(*Draft)

// Respell returns a repair that calls edit on the first group of each match near a syntax error.
func Respell(pattern string, edit func(d *Draft, start, end int)) Repair {
	compiled := regexp.MustCompile(pattern)
	return func(d *Draft) {
		for match := range d.Matches(compiled) {
			edit(d, match[2], match[3])
		}
	}
}

// repairRounds allows for errors that hide others. An error that is left after them stays in the tree.
const repairRounds = 8

// repair returns the least damaged of the trees that repairs lead to, and the latest of equals.
func (l *Language) repair(tree *Tree) *Tree {
	draft := newDraft(tree)
	best := draft
	for range repairRounds {
		for _, repair := range l.repairs {
			repair(draft)
		}
		if draft.edited == nil {
			break
		}
		next, err := l.parse(draft.edited)
		if err != nil {
			break
		}
		next.text, next.lines = tree.text, draft.tree.lines
		if draft = newDraft(next); draft.damage <= best.damage {
			best = draft
		}
	}
	return best.tree
}

// A Draft is a parsed text that repairs may edit.
type Draft struct {
	tree *Tree
	// windows are the ranges around syntax errors, in order and apart.
	windows [][2]int
	// damage grows with the number and the length of the errors.
	damage int
	// edited is nil until the first edit.
	edited []byte
}

func newDraft(tree *Tree) *Draft {
	d := &Draft{tree: tree}
	for i := uint32(0); int(i) < len(tree.nodes); {
		n := Node{tree, i}
		switch {
		case n.IsError() || n.HasError() && !hasFaultyChild(n):
			d.addError(n.Start(), n.End())
		case n.HasError():
			i++
			continue
		}
		i = n.record().after
	}
	return d
}

func hasFaultyChild(n Node) bool {
	for child := range n.Children() {
		if child.HasError() || child.IsError() {
			return true
		}
	}
	return false
}

// addError takes in two more lines on each side, since a parser can stumble some way from the cause.
func (d *Draft) addError(start, end int) {
	d.damage += 1 + end - start
	text := d.Text()
	if last := len(d.windows) - 1; last >= 0 && d.windows[last][1] == len(text) {
		return
	}
	for range 3 {
		start = max(0, strings.LastIndexByte(text[:start], '\n'))
		if next := strings.IndexByte(text[end:], '\n'); next >= 0 {
			end += next + 1
		} else {
			end = len(text)
		}
	}
	if last := len(d.windows) - 1; last >= 0 && start <= d.windows[last][1] {
		d.windows[last][1] = end
		return
	}
	d.windows = append(d.windows, [2]int{start, end})
}

// Text returns the text as it was last parsed: with the edits of earlier rounds, and none of this one.
func (d *Draft) Text() string { return d.tree.parsed }

// HasError reports whether there is a syntax error anywhere.
func (d *Draft) HasError() bool { return d.damage > 0 }

// NearError reports whether an offset is within a few lines of a syntax error.
func (d *Draft) NearError(offset int) bool {
	for _, window := range d.windows {
		if window[0] <= offset && offset < window[1] {
			return true
		}
	}
	return false
}

// Matches yields the offsets of each match near a syntax error, as FindStringSubmatchIndex gives them.
func (d *Draft) Matches(pattern *regexp.Regexp) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for _, window := range d.windows {
			for _, match := range pattern.FindAllStringSubmatchIndex(d.Text()[window[0]:window[1]], -1) {
				for i := range match {
					if match[i] >= 0 {
						match[i] += window[0]
					}
				}
				if !yield(match) {
					return
				}
			}
		}
	}
}

// Each yields every offset of literal in the whole text. It finds what a grammar misreads without an error.
func (d *Draft) Each(literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(literal) {
			next := strings.Index(d.Text()[at:], literal)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// NodeAt returns the innermost node that holds an offset.
func (d *Draft) NodeAt(offset int) Node { return d.tree.nodeAt(offset) }

// Put overwrites the bytes from an offset on.
func (d *Draft) Put(offset int, spelling string) {
	if d.edited == nil {
		if strings.HasPrefix(d.Text()[offset:], spelling) {
			return
		}
		d.edited = []byte(d.Text())
	}
	copy(d.edited[offset:], spelling)
}

// Blank overwrites a range with spaces, line breaks included.
func (d *Draft) Blank(start, end int) { d.Put(start, strings.Repeat(" ", end-start)) }

// Name overwrites a range with one identifier. It is how a keyword becomes a plain name.
func (d *Draft) Name(start, end int) { d.Put(start, strings.Repeat("X", end-start)) }

func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

package flow

import (
	"encoding/binary"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Set is all that one shard says about values. The zero value is empty.
type Set struct {
	Summaries     []Summary
	Shapes        []Shape
	Mappings      []Mapping
	Registrations []Registration

	// slots and flows hold those of the summaries that were added last.
	slots []Slot
	flows []Flow
}

// Reset empties the set, and keeps its memory for the next summaries. The earlier ones must not be used again.
func (s *Set) Reset() {
	clear(s.Summaries)
	clear(s.slots)
	clear(s.flows)
	*s = Set{Summaries: s.Summaries[:0], slots: s.slots[:0], flows: s.flows[:0]}
}

// extend returns an empty list with room for so many items after the end of a store, which it replaces if need be.
func extend[T any](store *[]T, items int) []T {
	if len(*store)+items > cap(*store) {
		*store = make([]T, 0, max(items, 2*cap(*store)))
	}
	start := len(*store)
	*store = (*store)[:start+items]
	return (*store)[start:start:len(*store)]
}

// Add finishes a builder, which must not be used again.
func (s *Set) Add(b *Builder) { s.Summaries = append(s.Summaries, b.finish(s)) }

// Register adds the Registration of a function or class.
func (s *Set) Register(id string, keys ...string) {
	registration := Registration{ID: id}
	for _, key := range keys {
		registration.Keys = append(registration.Keys, Key(key))
	}
	s.Registrations = append(s.Registrations, registration)
}

// bytesPerFlow is typical of a packed set, with its slots and calls.
const bytesPerFlow = 16

// Pack returns the set as a shard holds it, or nil if it is empty. Equal sets give equal bytes.
func (s *Set) Pack() *fact.Values {
	if len(s.Summaries)+len(s.Shapes)+len(s.Mappings)+len(s.Registrations) == 0 {
		return nil
	}
	w := &writer{numbers: make(map[string]int32, 8*len(s.Summaries))}
	flows := 0
	for i := range s.Summaries {
		w.intern(s.Summaries[i].ID)
		flows += len(s.Summaries[i].Flows)
	}
	w.Code = make([]byte, 0, flows*bytesPerFlow)
	for i := range s.Shapes {
		w.intern(s.Shapes[i].ID)
	}
	for i := range s.Mappings {
		w.intern(s.Mappings[i].ID)
	}
	for i := range s.Registrations {
		w.intern(s.Registrations[i].ID)
	}
	w.Defined = len(w.Strings)
	s.code(w)
	return &w.Values
}

type writer struct {
	fact.Values
	numbers map[string]int32
}

func (w *writer) intern(text string) int32 {
	if text == "" {
		return 0
	}
	number := w.numbers[text]
	if number == 0 {
		w.Strings = append(w.Strings, text)
		number = int32(len(w.Strings))
		w.numbers[text] = number
	}
	return number
}

func (w *writer) number(n *int32)      { w.Code = binary.AppendUvarint(w.Code, uint64(uint32(*n))) }
func (w *writer) text(text *string)    { w.number(new(w.intern(*text))) }
func (w *writer) bits(has int32) int32 { w.number(&has); return has }
func (w *writer) length(has int) int   { w.number(new(int32(has))); return has }

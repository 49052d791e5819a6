package graph

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

// The graph keeps each part's value flow packed, as its lane sent it. Only the strings are
// replaced by numbers, since most are ids that the graph holds anyway.

// valueStore holds the parts' strings and code end to end.
type valueStore struct {
	// textStarts and codeStarts have an entry for each part, and one more for the end.
	textStarts, codeStarts []uint32
	defined                []uint32
	texts                  []text
	code                   []byte
}

// compiledValues starts with the count of defined strings, unless it is empty.
type compiledValues struct {
	texts []text
	code  []byte
}

func (in *interner) compileValues(values *fact.Values) compiledValues {
	if values == nil {
		return compiledValues{}
	}
	texts := append(make([]text, 0, 1+len(values.Strings)), text(values.Defined))
	for _, s := range values.Strings {
		texts = append(texts, in.intern(s))
	}
	return compiledValues{texts, values.Code}
}

func (b *build) placeValues() {
	var texts, code int
	for _, part := range b.parts {
		texts, code = texts+len(part.values.texts), code+len(part.values.code)
	}
	store := valueStore{
		textStarts: []uint32{0}, codeStarts: []uint32{0}, texts: make([]text, 0, texts), code: make([]byte, 0, code),
	}
	for _, part := range b.parts {
		if len(part.values.texts) == 0 {
			continue
		}
		for _, interned := range part.values.texts[1:] {
			store.texts = append(store.texts, b.table.add(interned))
		}
		store.code = append(store.code, part.values.code...)
		store.defined = append(store.defined, uint32(part.values.texts[0]))
		store.textStarts = append(store.textStarts, uint32(len(store.texts)))
		store.codeStarts = append(store.codeStarts, uint32(len(store.code)))
	}
	b.graph.values = store
}

func (s *valueStore) arrays() [][]byte {
	return [][]byte{bytesOf(s.textStarts), bytesOf(s.codeStarts), bytesOf(s.defined), bytesOf(s.texts), s.code}
}

func valueStoreOf(a [][]byte) valueStore {
	return valueStore{viewOf[uint32](a[0]), viewOf[uint32](a[1]), viewOf[uint32](a[2]), viewOf[text](a[3]), a[4]}
}

func (g *Graph) valuesInBounds() bool {
	s := &g.values
	return isIndex(s.textStarts, len(s.defined), len(s.texts)) && isIndex(s.codeStarts, len(s.defined), len(s.code)) &&
		all(s.texts, func(t *text) bool { return g.isText(*t) })
}

// ValueSets returns the number of shards that sent value flow.
func (g *Graph) ValueSets() int { return len(g.values.defined) }

// ValueSet returns what one of them sent.
func (g *Graph) ValueSet(i int) *fact.Values {
	s := &g.values
	texts := s.texts[s.textStarts[i]:s.textStarts[i+1]]
	values := &fact.Values{
		Strings: make([]string, len(texts)), Defined: int(s.defined[i]),
		Code: s.code[s.codeStarts[i]:s.codeStarts[i+1]],
	}
	for i, t := range texts {
		values.Strings[i] = g.texts.at(t)
	}
	return values
}

// A ValueIndex finds the value sets that hold a string, without unpacking any.
type ValueIndex struct {
	numbers map[string]text
	// sets lists, for each string, twice the position of each set that holds it, plus one if it is defined there.
	starts []uint32
	sets   []uint32
}

// IndexValues takes time in proportion to the sets' strings.
func (g *Graph) IndexValues() *ValueIndex {
	s := &g.values
	x := &ValueIndex{starts: make([]uint32, len(g.texts.starts)+1), sets: make([]uint32, len(s.texts))}
	distinct := 0
	for _, t := range s.texts {
		if x.starts[t+2]++; x.starts[t+2] == 1 {
			distinct++
		}
	}
	x.numbers = make(map[string]text, distinct)
	for t := range text(len(g.texts.starts) - 1) {
		if x.starts[t+2] > 0 {
			x.numbers[g.texts.at(t)] = t
		}
		x.starts[t+2] += x.starts[t+1]
	}
	for set, defined := range s.defined {
		for i, t := range s.texts[s.textStarts[set]:s.textStarts[set+1]] {
			entry := 2 * uint32(set)
			if uint32(i) < defined {
				entry++
			}
			x.sets[x.starts[t+1]] = entry
			x.starts[t+1]++
		}
	}
	return x
}

// Holding returns the positions of the sets that hold a string, in order.
func (x *ValueIndex) Holding(s string) []int { return x.find(s, 0) }

// Defining returns the positions of the sets that describe what has this id.
func (x *ValueIndex) Defining(id string) []int { return x.find(id, 1) }

func (x *ValueIndex) find(s string, defined uint32) (sets []int) {
	if t, held := x.numbers[s]; held {
		for _, entry := range x.sets[x.starts[t]:x.starts[t+1]] {
			if entry&1 >= defined {
				sets = append(sets, int(entry/2))
			}
		}
	}
	return sets
}

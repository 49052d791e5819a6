package graph

import (
	"io"
	"slices"
)

// An AssemblerState is what an Assembler knows of some parts. Stored, it lets another
// process assemble them again without their strings ever being decoded or looked up.
// It does not change when the Assembler goes on, so it can be written in the background.
type AssemblerState struct{ arrays [][]byte }

// The state is these arrays, and then six for each part.
const stateArrays, partArrays = 5, 6

// State returns what is known of parts, which must all have been in the last Assemble.
func (a *Assembler) State(parts []*Part) AssemblerState {
	arrays := make([][]byte, 0, stateArrays+partArrays*len(parts))
	arrays = append(arrays, a.names.data, bytesOf(a.names.starts), bytesOf(slices.Clone(a.names.slots)),
		bytesOf(slices.Clone(a.sorted)), bytesOf([]uint32{a.firstNames}))
	for _, part := range parts {
		c := a.compiled[part]
		arrays = append(arrays, bytesOf(c.nodes), bytesOf(c.implied), bytesOf(c.links), bytesOf(c.gaps),
			bytesOf(c.values.texts), c.values.code)
	}
	return AssemblerState{arrays}
}

// Encode writes the state in small pieces, a multiple of eight bytes in all.
func (s AssemblerState) Encode(w io.Writer) error { return writeArrays(w, s.arrays) }

// RestoreAssembler returns an Assembler with a stored state, and a stand-in for each of its parts.
// The caller vouches that this very build wrote data, which must start on a multiple of eight
// and is used in place.
func RestoreAssembler(data []byte) (*Assembler, []*Part, error) {
	arrays, ok := splitArrays(data)
	if !ok || len(arrays) < stateArrays || (len(arrays)-stateArrays)%partArrays != 0 {
		return nil, nil, ErrDamaged
	}
	a := NewAssembler()
	a.names.data, a.names.starts = arrays[0], viewOf[uint32](arrays[1])
	a.names.slots, a.sorted = slices.Clone(viewOf[slot](arrays[2])), slices.Clone(viewOf[text](arrays[3]))
	a.firstNames = viewOf[uint32](arrays[4])[0]
	var parts []*Part
	for stored := range slices.Chunk(arrays[stateArrays:], partArrays) {
		part := &Part{}
		a.compiled[part] = &compiledPart{
			nodes: viewOf[compiledNode](stored[0]), implied: viewOf[compiledNode](stored[1]),
			links: viewOf[compiledLink](stored[2]), gaps: viewOf[compiledGap](stored[3]), presorted: true,
			values: compiledValues{viewOf[text](stored[4]), stored[5]},
		}
		parts = append(parts, part)
	}
	return a, parts, nil
}

// Overgrown reports whether the Assembler's strings have doubled since its first graph.
// It forgets none, so by then it is time for a new one.
func (a *Assembler) Overgrown() bool {
	const slack = 100_000
	return a.firstNames > 0 && a.names.len() > 2*int(a.firstNames)+slack
}

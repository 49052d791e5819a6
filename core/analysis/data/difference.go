package data

import (
	"bytes"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// OpenDifference reads, of two graphs with one schema, only the sources in which they differ. It gives
// nothing where the other sources could matter: the schemas differ, or statements run other shared ones.
func OpenDifference(a, b *graph.Graph) (onlyA, onlyB *Model) {
	valuesA, valuesB := splitSection(a.Section(SectionName)), splitSection(b.Section(SectionName))
	if valuesA == nil || valuesB == nil || !bytes.Equal(valuesA[0], valuesB[0]) {
		return nil, nil
	}
	onlyA, err := decodeModel(bytes.Join(slices.Concat(valuesA[:1], without(valuesA[1:], valuesB)), nil))
	if err != nil {
		return nil, nil
	}
	sources, err := decodeSources(bytes.NewReader(bytes.Join(without(valuesB[1:], valuesA), nil)))
	onlyB = &Model{Layout: onlyA.Layout, Sources: sources}
	if err != nil || !slices.Equal(onlyA.runs(), onlyB.runs()) {
		return nil, nil
	}
	return onlyA, onlyB
}

// splitSection returns the encoded layout and sources, or nothing for a damaged section.
func splitSection(section []byte) [][]byte {
	var values [][]byte
	for len(section) > 0 {
		rest, err := msgp.Skip(section)
		if err != nil {
			return nil
		}
		values, section = append(values, section[:len(section)-len(rest)]), rest
	}
	return values
}

func without(values, others [][]byte) [][]byte {
	unwanted := make(map[string]bool, len(others))
	for _, value := range others {
		unwanted[string(value)] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(value []byte) bool { return unwanted[string(value)] })
}

// runs returns the edges between statements, without their lines.
func (m *Model) runs() []fact.Edge {
	var edges []fact.Edge
	for _, source := range m.Sources {
		for _, e := range source.Runs {
			e.Line = 0
			edges = append(edges, e)
		}
	}
	return edges
}

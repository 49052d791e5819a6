package graph

import (
	"bytes"
	"fmt"
	"testing"
)

func partOf(file string, symbols int) *Part {
	part := &Part{}
	for i := range symbols {
		id := fmt.Sprint("symbol:", file, i)
		part.Nodes = append(part.Nodes, Node{ID: id, Kind: KindSymbol, Name: fmt.Sprint("name", i), File: file})
		part.Links = append(part.Links, Link{From: id, To: fmt.Sprint("symbol:b", i), Type: Calls, Grade: Exact, Rule: "rule"})
		part.Gaps = append(part.Gaps, Gap{Kind: "gap", From: id, Name: "missing"})
	}
	return part
}

func TestARestoredAssemblerGivesTheGraphOfANewOne(t *testing.T) {
	first, parts := NewAssembler(), []*Part{partOf("a", 2000), partOf("b", 10)}
	first.Assemble(parts, nil, nil)
	state := first.State(parts)
	first.Assemble([]*Part{partOf("later", 3000)}, nil, nil)

	var stored bytes.Buffer
	if err := state.Encode(&stored); err != nil {
		t.Fatal(err)
	}
	before := bytes.Clone(stored.Bytes())
	restored, standIns, err := RestoreAssembler(stored.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	got := restored.Assemble([]*Part{standIns[0], partOf("b", 1500)}, nil, nil)
	want := NewAssembler().Assemble([]*Part{partOf("a", 2000), partOf("b", 1500)}, nil, nil)
	if got.StructureDigest() != want.StructureDigest() {
		t.Error("the graphs differ")
	}
	if !bytes.Equal(stored.Bytes(), before) {
		t.Error("the stored state was written to")
	}
}

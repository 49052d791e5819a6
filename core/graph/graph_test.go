package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func symbol(name, file string, line int) Node {
	return Node{ID: "symbol:" + name, Kind: KindSymbol, Name: name, File: file, Span: fact.Span{Line: line}}
}

func sampleParts(line int) []*Part {
	return []*Part{
		{
			Nodes: []Node{symbol("save", "Base.java", line)},
			Links: []Link{{From: "file:Base.java", To: "package:java.util", Type: Imports}},
		},
		{
			Nodes: []Node{
				symbol("create", "Orders.java", 7),
				{ID: "symbol:save[Orders]", Kind: KindSymbol, File: "Orders.java", Specializes: "symbol:save"},
			},
			Links: []Link{
				{From: "symbol:create", To: "symbol:save[Orders]", Type: Dispatches, Grade: Heuristic, Line: 8, Rule: "weaker"},
				{From: "symbol:create", To: "symbol:save[Orders]", Type: Dispatches, Grade: Exact, Line: 8, Rule: "stronger"},
				{From: "symbol:create", To: "symbol:nobody", Type: Calls, Grade: Exact, Line: 9},
			},
			Gaps: []Gap{{Kind: fact.GapCall, From: "symbol:save[Orders]", File: "Orders.java", Line: 4}, {Kind: fact.GapTechnology, Name: "jOOQ"}},
		},
	}
}

func sample(line int) *Graph {
	return NewAssembler().Assemble(sampleParts(line), []File{{Path: "schema.sql", Hash: "1"}}, map[string][]byte{"catalog": []byte("x")})
}

func describe(g *Graph) (lines []string) {
	for n := range Ref(g.Len()) {
		node := g.Node(n)
		lines = append(lines, fmt.Sprintf("%s %s %s:%d copies=%d", node.ID, node.Name, node.File, node.Span.Line, len(g.Copies(n))))
		for e := range g.In(n) {
			lines = append(lines, fmt.Sprintf("  %s from %s %s %s %s:%d", e.Type, g.ID(e.From), e.Grade, g.Rule(e), g.Path(e.File), e.Line))
		}
	}
	for _, gap := range g.Gaps() {
		lines = append(lines, fmt.Sprintf("gap %s %s %s %s", gap.Kind, gap.From, gap.Name, gap.File))
	}
	return lines
}

func encode(t rapid.TB, g *Graph) []byte {
	var encoded bytes.Buffer
	if err := g.Encode(&encoded); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func TestAssembleAndReadBack(t *testing.T) {
	want := []string{
		"file:Base.java Base.java Base.java:0 copies=0",
		"file:Orders.java Orders.java Orders.java:0 copies=0",
		"file:schema.sql schema.sql schema.sql:0 copies=0",
		"package:java.util java.util :0 copies=0",
		"  imports from file:Base.java   Base.java:0",
		"symbol:create create Orders.java:7 copies=0",
		"symbol:save save Base.java:3 copies=1",
		"symbol:save[Orders] save Base.java:3 copies=0",
		"  dispatches from symbol:create EXACT stronger Orders.java:8",
		"gap unread-technology  jOOQ ",
		"gap unresolved-call symbol:save[Orders]  Base.java",
	}
	decoded, err := Decode(encode(t, sample(3)))
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range []*Graph{sample(3), decoded} {
		if diff := cmp.Diff(want, describe(g)); diff != "" {
			t.Error(diff)
		}
		if file, _ := g.File("schema.sql"); file.Hash != "1" || string(g.Section("catalog")) != "x" {
			t.Errorf("got %+v and the section %q", file, g.Section("catalog"))
		}
	}
}

func TestMovingCodeChangesOnlyTheStructureDigest(t *testing.T) {
	before, after := sample(3), sample(4)
	if before.ImpactDigest() != after.ImpactDigest() || before.StructureDigest() == after.StructureDigest() {
		t.Error("want the same impact digest and another structure digest")
	}
}

func TestRecordsHaveNoHiddenPadding(t *testing.T) {
	for record, size := range map[any]uintptr{
		nodeRecord{}: unsafe.Sizeof(nodeRecord{}), Edge{}: unsafe.Sizeof(Edge{}),
		gapRecord{}: unsafe.Sizeof(gapRecord{}), fileRecord{}: unsafe.Sizeof(fileRecord{}),
	} {
		if fields := binary.Size(record); fields != int(size) {
			t.Errorf("%T has %d bytes of fields in %d bytes", record, fields, size)
		}
	}
}

func randomPart(t *rapid.T) Part {
	id := rapid.SampledFrom([]string{"symbol:a", "symbol:b", "symbol:c", "symbol:d", "symbol:e", "package:p"})
	word := rapid.SampledFrom([]string{"", "x", "y", "z"})
	return Part{
		Nodes: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Node {
			return Node{ID: id.Draw(t, "id"), Kind: KindSymbol, Name: word.Draw(t, "name"), File: word.Draw(t, "file"),
				Specializes: rapid.OneOf(id, rapid.Just("")).Draw(t, "specializes")}
		}), 0, 3).Draw(t, "nodes"),
		Links: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Link {
			return Link{From: id.Draw(t, "from"), To: id.Draw(t, "to"), Type: Calls, Grade: Exact, Rule: word.Draw(t, "rule")}
		}), 0, 5).Draw(t, "links"),
	}
}

func TestIncrementalAssemblyEqualsCold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		incremental := NewAssembler()
		added, whole := slices.Repeat([]*Part{{}}, 3), slices.Repeat([]*Part{{}}, 3)
		for range 6 {
			i, part := rapid.IntRange(0, 2).Draw(t, "part"), randomPart(t)
			added[i], whole[i] = new(part), new(part)
			incremental.Add(added[i])
			if !bytes.Equal(encode(t, incremental.Assemble(added, nil, nil)), encode(t, NewAssembler().Assemble(whole, nil, nil))) {
				t.Fatal("the graphs differ")
			}
		}
	})
}

func TestDecodeRefusesDamage(t *testing.T) {
	whole := encode(t, sample(3))
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x41
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if _, err := Decode(damaged); !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
		// With the checksum put right, it is refused or else safe to read.
		binary.NativeEndian.PutUint32(flipped[4:], crc32.Checksum(flipped[headerBytes:], castagnoli))
		if g, err := Decode(flipped); err == nil {
			describe(g)
		}
	}
}

package graph

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"sync"
)

// computeDigests hashes each array apart, so that all cores share the work.
func (g *Graph) computeDigests() {
	arrays := g.arrays()[2:]
	sums := make([][]byte, len(arrays))
	var hashers sync.WaitGroup
	for i, array := range arrays {
		hashers.Go(func() { sums[i] = new(sha256.Sum256(array))[:] })
	}
	g.impactDigest = g.hashImpact()
	hashers.Wait()
	g.structureDigest = hex.EncodeToString(new(sha256.Sum256(slices.Concat(sums...)))[:])
}

// hashImpact leaves out places, so that moving code changes the structure only.
func (g *Graph) hashImpact() string {
	hash, ranks, count := sha256.New(), make([]uint32, len(g.nodes)), uint32(0)
	for i := range g.edges {
		if e := &g.edges[i]; e.Type.Graded() {
			ranks[e.From], ranks[e.To] = 1, 1
		}
	}
	buffer := make([]byte, 0, 64<<10)
	drain := func(above int) {
		if len(buffer) > above {
			hash.Write(buffer)
			buffer = buffer[:0]
		}
	}
	for n, joined := range ranks {
		if joined != 0 {
			ranks[n], count = count, count+1
			buffer = append(append(buffer, g.ID(Ref(n))...), 0)
			drain(32 << 10)
		}
	}
	for i := range g.edges {
		if e := &g.edges[i]; e.Type.Graded() {
			buffer = binary.LittleEndian.AppendUint32(buffer, ranks[e.From])
			buffer = binary.LittleEndian.AppendUint32(buffer, ranks[e.To])
			buffer = binary.LittleEndian.AppendUint16(append(buffer, byte(e.Type), byte(e.Grade)), uint16(e.Flags))
			drain(32 << 10)
		}
	}
	drain(0)
	return hex.EncodeToString(hash.Sum(nil))
}

package typescript_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/typescript"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

// FuzzDamagedSources cuts and splices every fixture. Half-written code must give
// valid shards, and no fault of the lane's own.
func FuzzDamagedSources(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	archives := lanetest.Archives(f, "testdata")
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for _, archive := range archives {
			files := lanetest.Files(t, archive)
			for _, name := range slices.Sorted(maps.Keys(files)) {
				if !strings.HasSuffix(name, ".json") && random.IntN(3) > 0 {
					files[name] = damage(files[name], random)
				}
			}
			for _, shard := range lanetest.New(t, typescript.New).Analyze(files) {
				for _, diagnostic := range shard.Diagnostics {
					if strings.Contains(diagnostic.Message, "the lane failed") {
						t.Errorf("%s in %s: %s\n%s", shard.File, archive, diagnostic.Message, files[shard.File])
					}
				}
			}
		}
	})
}

func damage(text string, random *rand.Rand) string {
	for range 1 + random.IntN(4) {
		at, from := random.IntN(len(text)+1), random.IntN(len(text)+1)
		spliced := text[from:min(len(text), from+random.IntN(2)*random.IntN(20))]
		text = text[:at] + spliced + text[min(len(text), at+random.IntN(12)):]
	}
	return text
}

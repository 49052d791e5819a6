package web

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var update = flag.Bool("update", false, "rewrite the expected results")

type fixture struct {
	Shards  []*fact.Shard
	Clients []Client
}

func load(t *testing.T, file string) (*txtar.Archive, fixture) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var f fixture
	if err := yaml.Unmarshal(archive.Files[0].Data, &f); err != nil {
		t.Fatal(err)
	}
	return archive, f
}

func describe(result Result) string {
	lines := slices.Clone(result.Notes)
	for _, part := range result.Parts {
		for _, n := range part.Nodes {
			if !n.Flags.Has(graph.Shared) {
				lines = append(lines, n.ID)
				lines = append(lines, describeArounds(result, n.ID, n.ID)...)
			}
		}
		for _, l := range part.Links {
			if l.Type != graph.Around && (l.Type != graph.HandledBy || l.To != "") {
				lines = append(lines, fmt.Sprintf("%s %s %s %s (%s)", l.From, l.Type, l.To, l.Grade, l.Rule))
			}
		}
		for _, g := range part.Gaps {
			line := fmt.Sprintf("gap %s from %q: %s: %s", g.Kind, g.From, g.Name, g.Reason)
			if g.Remedy != "" {
				line += "\n  " + g.Remedy
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n"
}

// describeArounds steps over the shared nodes, whose edges have no rule.
func describeArounds(result Result, owner, from string) (lines []string) {
	for _, part := range result.Parts {
		for _, l := range part.Links {
			switch {
			case l.Type != graph.Around || l.From != from:
			case l.Rule == "":
				lines = append(lines, describeArounds(result, owner, l.To)...)
			default:
				lines = append(lines, fmt.Sprintf("%s around %s %s (%s)", owner, l.To, l.Grade, l.Rule))
			}
		}
	}
	return lines
}

func TestEdgesGrowWithFiltersPlusEndpoints(t *testing.T) {
	const filters, endpoints = 50, 400
	shard := &fact.Shard{File: "f"}
	for i := range endpoints {
		own := []fact.Around{{Handler: fmt.Sprint("guard", i%3)}}
		shard.Endpoints = append(shard.Endpoints, fact.Endpoint{Method: "GET", Path: fmt.Sprint("/r", i), Around: own})
	}
	for i := range filters {
		shard.Arounds = append(shard.Arounds, fact.Around{Handler: fmt.Sprint("filter", i)})
	}
	links := 0
	for _, part := range new(Joiner).Update([]*fact.Shard{shard}, nil).Parts {
		links += len(part.Links)
	}
	if most := 2*endpoints + 2*(filters+3); links > most {
		t.Errorf("%d links, want at most %d", links, most)
	}
}

func TestFixtures(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, f := load(t, file)
			got := describe(new(Joiner).Update(f.Shards, f.Clients))
			if *update {
				archive.Files[1].Data = []byte(got)
				if err := os.WriteFile(file, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(archive.Files[1].Data), got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestUpdateEqualsColdAndKeepsUnchangedParts(t *testing.T) {
	_, before := load(t, "testdata/matching.txtar")
	_, after := load(t, "testdata/matching.txtar")
	var w Joiner
	first := w.Update(before.Shards, nil)
	if again := w.Update(after.Shards, nil); !slices.Equal(first.Parts, again.Parts) {
		t.Error("equal shards gave new parts")
	}

	_, edited := load(t, "testdata/matching.txtar")
	edited.Shards[1].Requests[0].URL = "/brands/7"
	warm := w.Update(edited.Shards, nil)
	if diff := cmp.Diff(describe(new(Joiner).Update(edited.Shards, nil)), describe(warm)); diff != "" {
		t.Errorf("(-cold +warm)\n%s", diff)
	}
	if warm.Parts[0] != first.Parts[0] || warm.Parts[1] == first.Parts[1] {
		t.Error("want the endpoints' part kept and the requests' part replaced")
	}
}

// largeProject has 50,000 shards, with 10,000 endpoints and as many requests that need a prefix inferred.
func largeProject() (shards []*fact.Shard) {
	for i := range 50_000 {
		shard := &fact.Shard{File: fmt.Sprintf("f%05d", i)}
		for j := 0; j < 10 && i%25 == 0; j++ {
			path := fmt.Sprintf("/r%d/a%d/{id}", i/50, j)
			if i%50 == 0 {
				shard.Endpoints = append(shard.Endpoints, fact.Endpoint{Method: "GET", Path: "/api" + path, Handler: path})
			} else {
				shard.Requests = append(shard.Requests, fact.Request{From: path, Method: "GET", URL: path})
			}
		}
		shards = append(shards, shard)
	}
	return shards
}

func BenchmarkCold(b *testing.B) {
	shards := largeProject()
	for b.Loop() {
		new(Joiner).Update(shards, nil)
	}
}

func BenchmarkUnchanged(b *testing.B) {
	shards := largeProject()
	var w Joiner
	w.Update(shards, nil)
	for b.Loop() {
		w.Update(shards, nil)
	}
}

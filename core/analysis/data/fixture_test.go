package data_test

import (
	"bytes"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"

	"github.com/cascade-graph/cascade/core/analysis/code"
	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

var update = flag.Bool("update", false, "rewrite what the fixtures expect")

// TestFixtures binds each archive in testdata, and compares all that results with
// its file "want". Any other file is a candidate schema file, except these:
//
//	options    lines "dialect NAME" and "ddl FILE"
//	shards     a YAML list of shards
//	queries    lines "name: SQL"; a repeated name is a further rendering
//	proposals  one proposed migration on each line, for the schema check
func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			p := newProject(t, archive)
			got := p.describe(t)
			if *update {
				archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
				archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got)})
				must(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			} else if diff := cmp.Diff(p.want, got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type project struct {
	names     []string
	files     map[string][]byte
	explicit  []string
	dialect   string
	shards    []*fact.Shard
	proposals []string
	want      string
}

func parseProject(t testing.TB, text string) *project {
	return newProject(t, txtar.Parse([]byte(text)))
}

func newProject(t testing.TB, archive *txtar.Archive) *project {
	p := &project{files: map[string][]byte{}}
	for _, f := range archive.Files {
		lines := strings.FieldsFunc(string(f.Data), func(r rune) bool { return r == '\n' })
		switch f.Name {
		case "want":
			p.want = string(f.Data)
		case "proposals":
			p.proposals = lines
		case "queries":
			p.shards = append(p.shards, queriesShard(lines))
		case "shards":
			var shards []*fact.Shard
			decoder := yaml.NewDecoder(bytes.NewReader(f.Data))
			decoder.KnownFields(true)
			must(t, decoder.Decode(&shards))
			p.shards = append(p.shards, shards...)
		case "options":
			for _, line := range lines {
				if key, value, _ := strings.Cut(line, " "); key == "ddl" {
					p.explicit = append(p.explicit, value)
				} else {
					p.dialect = value
				}
			}
		default:
			p.names, p.files[f.Name] = append(p.names, f.Name), f.Data
		}
	}
	return p
}

func queriesShard(lines []string) *fact.Shard {
	shard := &fact.Shard{File: "queries"}
	for i, line := range lines {
		name, sql, _ := strings.Cut(line, ": ")
		if n := len(shard.Statements); n == 0 || shard.Statements[n-1].Name != name {
			shard.Statements = append(shard.Statements, fact.Statement{ID: fact.StatementPrefix + name, Name: name, Span: fact.Span{Line: i + 1}})
		}
		last := &shard.Statements[len(shard.Statements)-1]
		last.SQL = append(last.SQL, sql)
	}
	return shard
}

// savedFiles counts the files that are opened, and notes those that are hashed.
type savedFiles struct {
	files  map[string][]byte
	opened atomic.Int32
	hashed []string
}

func (s *savedFiles) Hashes(paths []string) (hashes []string) {
	for _, path := range paths {
		s.hashed, hashes = append(s.hashed, path), append(hashes, wire.Hash(s.files[path]))
	}
	return hashes
}

func (s *savedFiles) Open(path string) (io.ReadCloser, error) {
	s.opened.Add(1)
	return io.NopCloser(bytes.NewReader(s.files[path])), nil
}

func (p *project) input() data.Input {
	in := data.Input{Dialect: p.dialect, Shards: p.shards, Source: &savedFiles{files: p.files}}
	add := func(name string, explicit bool) {
		in.Files = append(in.Files, data.SchemaFile{Path: name, Explicit: explicit})
	}
	for _, name := range p.names {
		add(name, false)
	}
	for _, name := range p.explicit {
		add(name, true)
	}
	return in
}

// bind returns the result and its graph, in which the mapped symbols exist.
func (p *project) bind(t testing.TB, binder *data.Binder) (*data.Result, *graph.Graph) {
	result, err := binder.Bind(t.Context(), p.input())
	must(t, err)
	symbols := &graph.Part{}
	for _, part := range result.Parts {
		for _, link := range part.Links {
			if link.Type == graph.Maps {
				symbols.Nodes = append(symbols.Nodes, graph.Node{ID: link.From, Kind: graph.KindSymbol})
			}
		}
	}
	parts := append(slices.Clone(result.Parts), symbols)
	for _, shard := range p.shards {
		parts = append(parts, &graph.Part{Links: code.Shard(shard).Links})
	}
	return result, graph.NewAssembler().Assemble(parts, result.Files, map[string][]byte{data.SectionName: result.Section})
}

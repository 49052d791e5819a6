package data_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

var dialects = []string{"", "mysql", "postgresql", "oracle", "sqlserver", "sqlite"}

// samples returns every file and statement of the fixtures.
func samples(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	var texts []string
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		p := newProject(t, archive)
		texts = append(texts, p.proposals...)
		for _, name := range p.names {
			texts = append(texts, string(p.files[name]))
		}
		for _, shard := range p.shards {
			for _, s := range shard.Statements {
				texts = append(texts, s.SQL...)
			}
		}
	}
	return texts
}

// bindsAlike takes text as a migration, a changelog, a statement and a proposal.
// It reports whether two runs agree; whatever the text, neither may panic.
func bindsAlike(t testing.TB, text, dialect string) bool {
	p := parseProject(t, "-- a.sql --\nCREATE TABLE a (id int, x int);\n-- 1.sql --\n-- db/log.xml --\n-- queries --\nq: 1")
	p.files["1.sql"], p.files["db/log.xml"], p.shards[0].Statements[0].SQL[0] = []byte(text), []byte(text), text
	p.dialect, p.proposals = dialect, []string{text}
	first := p.describe(t)
	return first == p.describe(t)
}

func FuzzBind(f *testing.F) {
	for i, text := range samples(f) {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		if !bindsAlike(t, text, dialects[int(dialect)%len(dialects)]) {
			t.Error("two runs differ")
		}
	})
}

// TestSplicedSQL swaps pieces between samples, which gets further into the parsers than random bytes do.
func TestSplicedSQL(t *testing.T) {
	piece := regexp.MustCompile(`\s*(\w+|\S)`)
	var split [][]string
	for _, text := range samples(t) {
		split = append(split, piece.FindAllString(text, -1))
	}
	rapid.Check(t, func(r *rapid.T) {
		pieces := slices.Clone(rapid.SampledFrom(split).Draw(r, "sample"))
		for range rapid.IntRange(1, 3).Draw(r, "edits") {
			donor := rapid.SampledFrom(split).Draw(r, "donor")
			from, at := rapid.IntRange(0, len(donor)).Draw(r, "from"), rapid.IntRange(0, len(pieces)).Draw(r, "at")
			added := donor[from:min(from+rapid.IntRange(0, 5).Draw(r, "added"), len(donor))]
			pieces = slices.Replace(pieces, at, rapid.IntRange(at, len(pieces)).Draw(r, "end"), added...)
		}
		if text := strings.Join(pieces, ""); !bindsAlike(t, text, rapid.SampledFrom(dialects).Draw(r, "dialect")) {
			r.Fatalf("two runs differ on %q", text)
		}
	})
}

//go:build unix

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/livedb"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/witness/testdb"
)

// A migrationCase is one file of an archive in testdata/migrations, whose comment is the schema that all start from.
// Its lines give more schema ("given"), a statement that runs on it ("query") and a migration ("apply").
// Its name starts with the outcome:
//
//	runs     the migration runs, and then the statement still does
//	fails    the statement then fails, and the check says that it breaks
//	review   the statement then fails for its values' sake, and the check lists it to review
//	unsure   the migration or the statement fails, and the check says that it cannot tell
//	refused  the server refuses the migration
//	invalid  the server cannot parse the migration
type migrationCase struct{ name, outcome, schema, query, migration string }

func migrationCases(t *testing.T, dialect string) (cases []migrationCase) {
	archive, err := txtar.ParseFile("testdata/migrations/" + dialect + ".txtar")
	must(t, err)
	for _, f := range archive.Files {
		parts := map[string]string{}
		for line := range strings.Lines(string(f.Data)) {
			part, text, _ := strings.Cut(line, " ")
			parts[part] += text
		}
		c := migrationCase{schema: string(archive.Comment) + parts["given"], query: parts["query"], migration: parts["apply"]}
		if c.outcome, c.name, _ = strings.Cut(f.Name, ": "); c.query == "" {
			c.query = "SELECT 1"
		}
		cases = append(cases, c)
	}
	return cases
}

// TestMigrationsAreJudged holds the check to each outcome, for a proposal and for a saved migration.
func TestMigrationsAreJudged(t *testing.T) {
	t.Parallel()
	for _, dialect := range []string{"postgresql", "mariadb"} {
		for _, c := range migrationCases(t, dialect) {
			base := modelOf(t, dialect, c.query, c.schema)
			if report := check.Current(base); len(report.Breaks)+len(report.Unsure)+len(report.Blind) > 0 &&
				c.outcome != "unsure" {
				t.Errorf("%s, %s: before the migration: %+v", dialect, c.name, report)
			}
			report, err := check.Proposed(base, c.migration)
			if got := outcomeOf(report, err, c.outcome); got != c.outcome {
				t.Errorf("%s, %s: as a proposal it %s, want %s: %v %+v", dialect, c.name, got, c.outcome, err, report)
			}
			if c.outcome == "invalid" {
				continue
			}
			edits := check.Edits{Scripts: []check.Script{{File: migrationFile(1), After: c.migration}}}
			report = check.Since(base, modelOf(t, dialect, c.query, c.schema, c.migration), edits)
			if got := outcomeOf(report, nil, c.outcome); got != c.outcome {
				t.Errorf("%s, %s: saved it %s, want %s: %+v", dialect, c.name, got, c.outcome, report)
			}
		}
	}
}

func outcomeOf(report *check.Report, err error, wanted string) string {
	switch {
	case err != nil && strings.Contains(err.Error(), "does not parse"):
		return "invalid"
	case err != nil:
		return "misfits"
	case slices.ContainsFunc(report.Breaks, func(f check.Finding) bool { return f.Kind == check.RefusedMigration }):
		return "refused"
	case len(report.Breaks) > 0:
		return "fails"
	case len(report.Unsure) > 0:
		return "unsure"
	case len(report.Review) > 0 && wanted == "review":
		return "review"
	}
	return "runs"
}

func migrationFile(i int) string { return fmt.Sprintf("db/migration/V%d__step.sql", i+1) }

// schemaTexts holds schema files by path.
type schemaTexts map[string]string

func (s schemaTexts) Hashes(paths []string) (hashes []string) {
	for _, path := range paths {
		hashes = append(hashes, fmt.Sprintf("%x", sha256.Sum256([]byte(s[path]))))
	}
	return hashes
}

func (s schemaTexts) Open(path string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(s[path])), nil
}

func modelOf(t *testing.T, dialect, query string, migrations ...string) *data.Model {
	statement := fact.Statement{ID: fact.StatementPrefix + "query", SQL: []string{query}}
	in := data.Input{Dialect: dialect, Shards: []*fact.Shard{{File: "code", Statements: []fact.Statement{statement}}}}
	texts := schemaTexts{}
	for i, text := range migrations {
		file := data.SchemaFile{Path: migrationFile(i)}
		if strings.HasPrefix(text, "{") {
			file.Path, file.Explicit = "snapshot.json", true
		}
		texts[file.Path], in.Files = text, append(in.Files, file)
	}
	in.Source = texts
	result, err := new(data.Binder).Bind(t.Context(), in)
	must(t, err)
	model, err := data.Open(graph.NewAssembler().Assemble(result.Parts, result.Files,
		map[string][]byte{data.SectionName: result.Section}))
	must(t, err)
	return model
}

// testMigrationOutcomes lets the real server confirm the outcome that each case claims.
func testMigrationOutcomes(t *testing.T, s *testdb.Server) {
	try := func(sql string) error {
		if s.Dialect == "mariadb" {
			sql = "USE shop; " + sql
		}
		_, err := s.DB.ExecContext(t.Context(), sql)
		return err
	}
	reset := s.Reset
	if s.Dialect == "postgresql" {
		reset = "DROP SCHEMA IF EXISTS audit, history, blog, util CASCADE; " +
			"ALTER DATABASE shop RESET search_path; SET search_path = public; " + reset
	}
	for _, c := range migrationCases(t, s.Dialect) {
		s.Run(t, reset)
		must(t, try(c.schema))
		if err := try("BEGIN; " + c.query + "; ROLLBACK"); err != nil {
			t.Errorf("%s: before the migration: %v", c.name, err)
		}
		if c.outcome == "fails" && !beyondSnapshots.MatchString(c.schema) {
			testAgainstSnapshot(t, s, c)
		}
		got, err := "runs", try(c.migration)
		s.DB.SetMaxIdleConns(0) // the statement gets a new session, as an application's would be
		s.DB.SetMaxIdleConns(1)
		switch {
		case err != nil && (strings.Contains(err.Error(), "syntax") || strings.Contains(err.Error(), "Unknown data type")):
			got = "invalid"
		case err != nil:
			got = "refused"
		default:
			if err = try(c.query); err != nil {
				got = "fails"
			}
		}
		foreseen := c.outcome == "review" && got == "fails" || c.outcome == "unsure" && got != "runs"
		if got != c.outcome && !foreseen {
			t.Errorf("%s: it %s, want %s: %v", c.name, got, c.outcome, err)
		}
	}
}

// beyondSnapshots matches the definitions that a snapshot does not hold.
var beyondSnapshots = regexp.MustCompile(`FUNCTION|PROCEDURE|TRIGGER|DOMAIN`)

// testAgainstSnapshot judges a case by what the server says of its schema.
func testAgainstSnapshot(t *testing.T, s *testdb.Server, c migrationCase) {
	source, err := livedb.ParseSource(s.ReaderURL())
	must(t, err)
	snapshot, err := livedb.Fetch(t.Context(), source, testdb.ReaderPassword, nil)
	must(t, err)
	text, err := json.Marshal(snapshot)
	must(t, err)
	report, err := check.Proposed(modelOf(t, s.Dialect, c.query, string(text)), c.migration)
	if got := outcomeOf(report, err, c.outcome); got != c.outcome {
		t.Errorf("%s: on a snapshot it %s, want %s: %v %+v", c.name, got, c.outcome, err, report)
	}
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shell runs a script in dir as a user outside this workspace would, with the
// executables on PATH, and returns what it printed.
func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(append(os.Environ(), "CASCADE="+repoDir, "PATH="+binDir+string(os.PathListSeparator)+os.Getenv("PATH")), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, output)
	}
	return string(output)
}

func expectText(t *testing.T, output string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}

func TestBuiltInLanesConform(t *testing.T) {
	for _, name := range []string{"java", "typescript", "frontend"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectText(t, cascade(t, t.TempDir(), "lanes", "test", filepath.Join(binDir, "cascade-lane-"+name)), "ok    exit-with-host")
		})
	}
}

func TestAProgramThatIsNoLaneFailsTheSuite(t *testing.T) {
	got := tryCascade(t, t.TempDir(), "lanes", "test", filepath.Join(binDir, "cascade"))
	if got.code != 1 {
		t.Errorf("exited with %d", got.code)
	}
	expectText(t, got.stdout, "FAIL  handshake")
}

const notesInGo = `
-- go.mod --
module example.test/notes
-- schema.sql --
CREATE TABLE notes (id INT PRIMARY KEY, title TEXT, body TEXT);
-- main.go --
package main

import (
	"database/sql"
	"net/http"
)

var db *sql.DB

func main() {
	http.HandleFunc("GET /titles", func(http.ResponseWriter, *http.Request) { titles() })
	http.HandleFunc("PUT /notes/{id}", save)
}

func titles() { db.Query("SELECT title FROM notes") }

func save(http.ResponseWriter, *http.Request) { db.Exec("UPDATE notes SET body = ? WHERE id = ?") }
`

func TestTheGoLaneWorksOutOfTheTree(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, copyProject(filepath.Join(dir, "lane"), "examples/go-lane"))
	must(t, copyProject(filepath.Join(dir, "sdk"), "plugin-sdk"))
	shell(t, filepath.Join(dir, "lane"), `
		go mod edit -replace github.com/cascade-graph/cascade/plugin-sdk=../sdk
		go build -o ../lanes/cascade-lane-go .
		cascade lanes test ../lanes/cascade-lane-go`, "GOWORK=off")
	lanes := "CASCADE_LANE_PATH=" + filepath.Join(dir, "lanes")

	answer := shell(t, newProject(t, notesInGo), "cascade impact notes.title --json", lanes)
	if expectText(t, answer, `"endpoint:GET /titles"`); strings.Contains(answer, "PUT /notes") {
		t.Errorf("an endpoint that never touches the column is listed: %s", answer)
	}

	// Cascade indexes its own source, across its modules.
	own := filepath.Join(dir, "own")
	for _, module := range []string{"core", "plugin-sdk", "conformance"} {
		must(t, copyProject(filepath.Join(own, module), module))
	}
	expectText(t, shell(t, own, "cascade impact symbol:plugin-sdk/wire.Launch --json", lanes), "symbol:conformance.subject.launch", "symbol:core/analysis/host.")
}

var guideStep = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n```go|```sh)\n(.*?)```")

func TestTheGuideFollowedWordForWordGivesAWorkingLane(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile(filepath.Join(repoDir, "docs", "writing-a-lane.md"))
	must(t, err)
	dir, printed := filepath.Join(t.TempDir(), "lane"), ""
	must(t, os.Mkdir(dir, 0o755))
	must(t, os.Symlink(repoDir, filepath.Join(dir, "..", "cascade")))
	for _, step := range guideStep.FindAllStringSubmatch(string(guide), -1) {
		if file, text := step[1], step[2]; file != "" {
			writeFile(t, dir, file, text)
		} else {
			printed += shell(t, dir, text)
		}
	}
	expectText(t, printed, "GET /orders", "[].total", "PASS: Example_orm", "PASS: Example_rows", "PASS: TestConformance")

	source := aroundGuideFragments
	for _, fragment := range guideFragment.FindAllStringSubmatch(string(guide), -1) {
		if !strings.HasPrefix(fragment[1], "package ") {
			source += "func (l *grown) _(run *lane.Run) error {\n" + fragment[1] + "return nil\n}\n"
		}
	}
	writeFile(t, dir, "fragments.go", source)
	shell(t, dir, "go build -o bin/ .")
}

var guideFragment = regexp.MustCompile("(?s)```go\n(.*?)```")

// aroundGuideFragments declares what the guide's later sections take for granted.
const aroundGuideFragments = `package main

import (
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

type grown struct {
	record  *lane.Record
	summary func(run *lane.Run, path string) summary
}

type summary struct{ Queries []struct{ Name, SQL string } }

var link func(summary, func(name string) []lane.Published) *fact.Shard

`

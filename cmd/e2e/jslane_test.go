package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/witness/need"
)

const notesInShell = `
-- schema.sql --
CREATE TABLE notes (id INT PRIMARY KEY, title TEXT, body TEXT);
-- db.sh --
title_of() { psql -tc "SELECT title FROM notes WHERE id = $1"; }
blank() { psql -c "UPDATE notes SET body = ''"; }
-- report.sh --
. ./db.sh
headline() {
  echo "# $(title_of 1)"
}
`

func TestTheJavaScriptLaneConformsAndAnswers(t *testing.T) {
	t.Parallel()
	need.Program(t, "node")
	if _, err := os.Stat(filepath.Join(repoDir, "node_modules", "@grpc", "grpc-js")); err != nil {
		need.SkipOutsideCI(t, "the lane's libraries are not installed; run npm ci")
	}
	lanes := filepath.Join(repoDir, "examples", "js-lane")
	expectText(t, cascade(t, lanes, "lanes", "test", filepath.Join(lanes, "cascade-lane-shell")), "ok    expected-facts", "ok    exit-with-host")

	answer := shell(t, newProject(t, notesInShell), "cascade impact notes.title --mode heuristic --list symbols --json", "CASCADE_LANE_PATH="+lanes)
	if expectText(t, answer, "symbol:db.sh#title_of", "symbol:report.sh#headline"); strings.Contains(answer, "#blank") {
		t.Errorf("a function that never touches the column is listed: %s", answer)
	}
}

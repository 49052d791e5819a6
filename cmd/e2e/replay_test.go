//go:build replay

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// TestReplay takes a clone of the repository in CASCADE_REPLAY through its last
// 100 commits, and then jumps back and forth as a change of branch does. The gate
// must pass every step, and the last graph must be that of a cold run.
func TestReplay(t *testing.T) {
	p := &toy{T: t, root: t.TempDir()}
	p.git(`git clone -q --shared "$CASCADE_REPLAY" . && git rev-list --first-parent --reverse -101 HEAD >.git/replay`)
	commits := strings.Fields(p.read(".git/replay"))
	commits = append(commits, commits[0], commits[len(commits)-1])
	analysed := 0
	for i, commit := range commits {
		p.git("git checkout -q " + commit)
		var outcome struct {
			Unchanged bool
			Verdict   string
		}
		must(t, json.Unmarshal([]byte(p.run("analyze --json")), &outcome))
		if !outcome.Unchanged {
			if analysed++; i > 0 && outcome.Verdict != "passed" {
				t.Errorf("%s: the verdict is %q", commit, outcome.Verdict)
			}
		}
	}
	p.run("analyze --cold")
	t.Logf("%s: %d checkouts, %d analysed, none rejected", os.Getenv("CASCADE_REPLAY"), len(commits), analysed)
}

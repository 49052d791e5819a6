package e2e

import "testing"

func TestInitSaysWhatItFoundAndKeepsTheUsersEdits(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- job.rb --\n-- .gitignore --\nbuilt/\n-- built/copy.toy --\n")
	p.git("git init -q; git add -A; git commit -qm first")
	p.run("init", "toy: 3 files", "schema.sql", "Ruby: job.rb", "ignored by .gitignore: built/", "wrote .cascade/profile.json")
	p.expectRuns(0)

	const edited = "\ufeff{\r\n\"name\": \"store\", \"exclude\": [\"test/\"]}"
	p.write(".cascade/profile.json", edited)
	p.run("init", "toy: 2 files", "kept")
	if got := p.read(".cascade/profile.json"); got != edited {
		t.Errorf("the profile became %q", got)
	}

	inside := *p
	inside.root = p.path("data")
	p.lists(inside.run(loadCallers), "basis.project=store", "answer.tests.total=0", onlyList)
	p.git(`test "$(git status --porcelain -uall)" = "?? .cascade/profile.json"`)
}

func TestAnalyzeRefusesWrongFlags(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.exits(2, "analyze --lane-root toy", "LANE=DIR")
	p.exits(2, "analyze --dialect cobol", "unknown dialect")
	p.exits(2, "analyze --root nowhere", "is not a folder")
	p.exits(1, "analyze --ddl db/*.sql", "no schema file was found for db/*.sql")
	p.exits(1, "analyze --profile none.json", "none.json")
	p.run("analyze", "not recorded")
}

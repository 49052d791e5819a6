package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func newCommittedToy(t *testing.T) *toy {
	t.Helper()
	p := newToy(t, toyShop)
	p.git("git init -q -b main; git add -A; git commit -qm first")
	return p
}

func TestChangedWorksByDeclaration(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	p.replace("data/orders.toy", "func note", "# a comment\n\nfunc note")
	p.lists(p.run("changed --json"), "answer.changed.total=0", "answer.unread.total=0", "answer.endpoints.total=0")

	p.replace("data/orders.toy", "SELECT total", "SELECT id")
	p.lists(p.run("changed --json"), current,
		"answer.changed.rows.id=symbol:load statement:load", "answer.changed.rows.change=modified modified",
		"answer.endpoints.rows.id=endpoint:GET /orders", "answer.tests.rows.id=symbol:testLoad",
		"answer.tables.rows.id=table:orders", "answer.columns.rows.id=column:orders.id column:orders.total")
	p.lists(p.run("impact orders.id --json"), "answer.statements.rows.id=statement:load")
}

func TestChangedTracesWhatIsGoneThroughTheBase(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	s := p.serve()
	must(t, os.RemoveAll(p.path("data")))
	p.lists(s.ask("changed_impact"), "answer.changed.rows.change=removed removed removed removed",
		"answer.symbols.rows.name=annotate list", "answer.endpoints.rows.id=endpoint:GET /notes endpoint:GET /orders")
	p.lists(s.callers(), "error.code=not-found")

	p.git("git checkout -q .")
	p.replace("schema.sql", ", note VARCHAR(20)", "")
	p.lists(s.ask("changed_impact"), "answer.changed.rows.id=column:orders.note", "answer.columns.rows.change=removed",
		"answer.statements.rows.id=statement:note", "answer.endpoints.rows.id=endpoint:GET /notes")
}

func TestChangedSinceAMergeBase(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	p.git("git branch feature; echo 'func later' >later.toy; git add -A; git commit -qm later; git checkout -q feature")
	p.git("echo 'func committed' >a.toy; git add -A; git commit -qm a; echo 'func staged' >b.toy; git add -A; echo 'func untracked' >c.toy")
	p.write("deploy.sh", "")
	p.write("half.toy", "broken")
	p.lists(p.run("changed --json"), "answer.changed.rows.name=staged untracked half.toy")
	p.lists(p.run("changed --base main --json"), "answer.changed.rows.name=committed staged untracked half.toy",
		"answer.unread.rows.file=deploy.sh half.toy", "answer.unread.rows.reason=no lane reads it it could not be fully parsed")
}

func TestChangedCoversAnExtraRootAndOnlyTheProjectsOwnFolder(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	web := t.TempDir()
	p.git("git init -q ..; git add -A; git commit -qm first; echo >../sibling.txt; cd " + web + "; git init -q; git commit -q --allow-empty -m first")
	p.run("analyze --root . --extra-root " + web)
	writeFile(t, web, "extra.toy", extraCaller)
	p.lists(p.run("changed --json"), "answer.changed.rows.id=symbol:extra", "answer.unread.total=0")
}

func TestTheOverlayOmitsNothingAndPublishesNothing(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	p.run("analyze")
	p.write("extra.toy", extraCaller+"route /extra\n")
	p.replace("data/orders.toy", "SELECT total", "SELECT id")
	before := p.stamps(".")
	overlay := p.run("changed --no-watch --json")
	p.unchanged(".", before)
	p.lists(overlay, "basis.freshness=provisional", "answer.endpoints.rows.id=endpoint:GET /extra endpoint:GET /orders", "answer.endpoints.rows.provisional=true")
	sameRows(t, overlay, p.run("changed --json"))
}

func TestChangedNamesWhatKeepsItFromComparing(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.exits(2, "changed", "in a Git repository")
	p.git("git init -q -b main")
	p.exits(2, "changed", "no commit yet")
	p.git("git add -A; git commit -qm first; git branch old; git commit -q --allow-empty -m second")
	p.exits(2, "changed --base nowhere", `"nowhere" is no branch, tag or commit`)
	p.exits(2, "changed --base=--output=x", "is no branch, tag or commit")
	p.git(`git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow`)
	p.exits(2, "changed --root ../shallow --base origin/old", "no common ancestor", "shallow clone")
	p.env = append(p.env, "PATH=")
	p.exits(2, "changed", "git is not installed")
}

func TestChangedRunsNoProgramThatTheRepositoryNames(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	marker := filepath.Join(t.TempDir(), "ran")
	p.write(".gitattributes", "* filter=x diff=x\n")
	// An index older than its files makes Git compare their content.
	p.git(`printf '#!/bin/sh\ntouch ` + marker + `\n' >../run; chmod +x ../run; cp ../run .git/hooks/post-index-change
		for key in core.fsmonitor core.pager filter.x.clean filter.x.process diff.external diff.x.textconv diff.x.command; do git config $key $PWD/../run; done
		git config filter.x.required true; touch -t 200001010000 .git/index`)
	p.replace("web.toy", "call note", "call load")
	p.lists(p.run("changed --json"), "answer.changed.rows.id=symbol:annotate")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a program from the repository's configuration was run")
	}
}

func TestChangedKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	p.write("odd.toy", "func <b>`@all`\x1b[31m\nroute /[x](y)\n")
	p.run("changed --format markdown", "- `odd.toy`: `` <b>`@all`\\x1b[31m ``", "**API:** added `GET /[x](y)`")
	p.run("changed", "not \x1b")
}

package e2e

import "testing"

// newToyWithSubmodule has data/ as a submodule, which holds another in inner/.
func newToyWithSubmodule(t *testing.T) *toy {
	t.Helper()
	p := newToy(t, toyShop+"-- data/inner/deep.toy --\nfunc deep\n")
	p.git(`for dir in data/inner data .; do (cd $dir; git init -q -b main; git add -A; git commit -qm first); done`)
	return p
}

func TestChangedSeesIntoSubmodules(t *testing.T) {
	t.Parallel()
	p := newToyWithSubmodule(t)
	p.lists(p.run("changed --json"), "answer.changed.total=0", "answer.unread.total=0", "limits.kind=")

	p.replace("data/orders.toy", "SELECT total", "SELECT id")
	p.write("data/inner/deep.toy", "func deeper")
	p.write("data/notes.txt", "")
	expect := func(args string) {
		t.Helper()
		answer := p.run(args)
		p.lists(answer, "answer.changed.rows.id=symbol:deep symbol:deeper symbol:load statement:load",
			"answer.endpoints.rows.id=endpoint:GET /orders", "answer.unread.rows.file=data/notes.txt")
		p.mentions(answer, "not uncompared-root")
	}
	expect("changed --json")
	p.git("git branch before; for dir in data/inner data; do (cd $dir; git add -A; git commit -qm second); done")
	expect("changed --json")
	p.git("git commit -qam second")
	p.lists(p.run("changed --json"), "answer.changed.total=0")
	p.run("analyze --lane-root toy=. --lane-root toy=data")
	expect("changed --base before --json")
}

func TestChangedTakesANewSubmoduleAsAdded(t *testing.T) {
	t.Parallel()
	p := newCommittedToy(t)
	p.write("data/extra.toy", extraCaller)
	p.git("git rm -qr --cached data; (cd data; git init -q; git add -A; git commit -qm first); git add data")
	p.lists(p.run("changed --json"), "answer.changed.rows.id=symbol:extra", "answer.changed.rows.change=added", "answer.unread.total=0")
}

func TestChangedSaysWhichSubmoduleItCannotCompare(t *testing.T) {
	t.Parallel()
	p := newToyWithSubmodule(t)
	p.git("cd data; rm -rf .git; git init -q; git add -A; git commit -qm other")
	p.write("data/extra.toy", extraCaller)
	p.lists(p.run("changed --json", "uncompared-root", "the submodule data lacks the commit"), "answer.changed.rows.id=symbol:extra")

	p.git("rm -rf data/.git")
	p.run("changed --json", "the submodule data has no checkout")
	p.git("rm -rf data")
	p.run("changed --json", "the submodule data has no checkout")
	p.git("mkdir data")
	p.run("changed --json", "not uncompared-root")
}

func TestChangedRunsNoProgramThatASubmoduleNames(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.git(`mv data ../library; (cd ../library; git init -q; git add -A; git commit -qm first)
		git init -q; git -c protocol.file.allow=always submodule add -q "$PWD/../library" data; git add -A; git commit -qm first
		cd data; echo '* filter=x' >.gitattributes; touch -t 200001010000 ../.git/modules/data/index
		for key in core.fsmonitor filter.x.clean; do git config $key "touch $PWD/../../ran; cat"; done`)
	p.replace("data/orders.toy", "SELECT total", "SELECT id")
	p.lists(p.run("changed --json"), "answer.changed.rows.id=symbol:load statement:load")
	p.git("test ! -e ../ran")
}

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sameRows requires two answers of changed_impact to list the same things, with the same grades.
func sameRows(t *testing.T, got, want string) {
	t.Helper()
	rows := func(text string) (all []string) {
		var document any
		must(t, json.Unmarshal([]byte(text), &document))
		for list := range strings.FieldsSeq("changed unread endpoints entries screens tests symbols statements tables columns") {
			for _, field := range []string{"total", "rows.id", "rows.grade", "rows.change"} {
				all = append(all, pick(document, "answer."+list+"."+field)...)
			}
		}
		return all
	}
	if diff := cmp.Diff(rows(want), rows(got)); diff != "" {
		t.Error(diff)
	}
}

// A vandal makes random edits, which need not leave valid code.
type vandal struct {
	*toy
	*rand.Rand
	deleted [][2]string
}

var identifier = regexp.MustCompile(`[A-Za-z_]{4,}`)

func (v *vandal) strike() string {
	var files []string
	must(v.T, fs.WalkDir(os.DirFS(v.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".cascade") && !strings.HasPrefix(path, ".git") {
			files = append(files, path)
		}
		return err
	}))
	name := files[v.IntN(len(files))]
	text := v.read(name)
	words, lines := identifier.FindAllString(text+" word", -1), strings.SplitAfter(text, "\n")
	action := v.IntN(7)
	switch line := v.IntN(len(lines)); action {
	case 0:
		v.write(name, strings.Join(slices.Delete(lines, line, line+1), ""))
	case 1:
		v.write(name, strings.ReplaceAll(text, words[v.IntN(len(words))], words[v.IntN(len(words))]+"2"))
	case 2:
		v.write(name, text[:v.IntN(len(text)+1)])
	case 3:
		v.write(filepath.Join(filepath.Dir(name), "Moved"+filepath.Base(name)), text)
		must(v.T, os.Remove(v.path(name)))
	case 4:
		v.write(filepath.Join(filepath.Dir(name), "copy", filepath.Base(name)), text)
	case 5:
		must(v.T, os.Remove(v.path(name)))
	default:
		for _, file := range slices.Backward(v.deleted) {
			v.write(file[0], file[1])
		}
	}
	v.deleted = append(v.deleted, [2]string{name, text})
	return fmt.Sprint(action, ":", name)
}

// coldPack analyses a copy of the project's files in another folder.
func (p *toy) coldPack() *toy {
	cold := *p
	cold.root = filepath.Join(p.TempDir(), "cold")
	must(p.T, os.CopyFS(cold.root, os.DirFS(p.root)))
	must(p.T, os.RemoveAll(cold.path(".cascade")))
	cold.run("analyze")
	return &cold
}

func TestIncrementalEqualsCold(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			// The same edits go to a running server and to a series of commands, whose caches are on disk.
			served, commanded := &toy{T: t, root: newShop(t)}, &toy{T: t, root: newShop(t)}
			server := served.serve()
			server.ask("overview")
			commanded.run("analyze")
			first, second := &vandal{toy: served, Rand: rand.New(rand.NewPCG(seed, 1))}, &vandal{toy: commanded, Rand: rand.New(rand.NewPCG(seed, 1))}
			var history []string
			for range 12 {
				for range 3 {
					history = append(history, first.strike())
					second.strike()
				}
				cold := commanded.coldPack()
				commanded.run("analyze")
				for _, file := range []string{"structure.json", "graph.pack"} {
					if commanded.read(".cascade/pack/"+file) != cold.read(".cascade/pack/"+file) {
						t.Fatalf("%s differs after %q\n%s", file, history, cmp.Diff(cold.run("export"), commanded.run("export")))
					}
				}
				var want struct{ Generation string }
				must(t, json.Unmarshal([]byte(cold.read(".cascade/pack/refresh-state.json")), &want))
				if answer := server.ask("overview"); !strings.Contains(answer, want.Generation) {
					must(t, server.session.Close())
					t.Fatalf("the server differs after %q\n%s%.300s", history, cmp.Diff(cold.run("export"), served.run("export --no-watch")), answer)
				}
			}
		})
	}
}

func TestTheOverlayOfTheExampleEqualsAFullAnalysis(t *testing.T) {
	t.Parallel()
	p := &toy{T: t, root: newShop(t), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	p.git("git init -q; git add -A; git commit -qm first")
	p.run("analyze")
	v := &vandal{toy: p, Rand: rand.New(rand.NewPCG(7, 1))}
	for range 3 {
		for range 4 {
			v.strike()
		}
		const all = "changed --json --limit 10000 --max-bytes 8000000"
		overlay := p.run(all+" --no-watch", `"provisional"`)
		sameRows(t, overlay, p.run(all))
	}
}

func TestACommandStartsOnlyTheLanesThatAnEditConcerns(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- probe.toy --\ninclude name.txt\n-- extra.toy --\n"+extraCaller)
	p.run("analyze")
	must(t, os.Remove(p.path("extra.toy")))
	p.lists(p.run(loadCallers), onlyList)
	p.replace("schema.sql", "total INT", "total BIGINT")
	p.lists(p.run("impact orders.total --json"), current, "answer.target.signature=bigint", "answer.symbols.rows.name=list load")
	p.expectRuns(2)

	p.write("name.txt", "probed")
	p.run("export", "symbol:probed")
	p.write(".cascade/profile.json", `{"lanes": {"toy": {"prefix": "/api"}}}`)
	p.run("export", "/api/orders")
	p.git("rm .cascade/cache/*/checkpoint")
	p.replace("schema.sql", "total BIGINT", "total INT")
	p.lists(p.run(loadCallers), onlyList)
	p.expectRuns(5)
}

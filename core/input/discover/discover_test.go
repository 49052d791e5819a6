package discover

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

var testLanes = []wire.Description{
	{Name: "back", Sources: []string{"*.{s,b}"}, Configuration: []string{"build.cfg"}, Skip: []wire.SkipRule{
		{Dir: "deps", Reason: "dependencies"}, {Dir: "out", Beside: []string{"build.*"}},
	}, Roots: []wire.RootRule{{Marker: "pkg.cfg", Containing: []string{"server"}}}},
	{Name: "front", Priority: 1, Sources: []string{"*.s"}, Configuration: []string{"conf/*.env"}, Roots: []wire.RootRule{
		{Marker: "pkg.cfg", Containing: []string{"screens"}},
	}},
}

// write makes a file of each "path" or "path=content", and a link of each "path->target".
func write(t *testing.T, dir string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		name, target, isLink := strings.Cut(name, "->")
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func describe(r *Result) []string {
	var lines []string
	for _, lane := range slices.Sorted(maps.Keys(r.Files)) {
		for _, file := range r.Files[lane] {
			lines = append(lines, fmt.Sprint(lane, map[bool]string{true: " owns ", false: " reads "}[file.Owned], file.Path))
		}
	}
	for _, file := range r.Schema {
		lines = append(lines, map[bool]string{true: "ddl ", false: "schema "}[file.Explicit]+file.Path)
	}
	for _, left := range r.LeftOut {
		lines = append(lines, left.Reason+": "+strings.Join(left.Examples, " "))
	}
	for _, unread := range r.Unread {
		lines = append(lines, fmt.Sprint("unread ", unread.Language, " ", unread.Files))
	}
	for _, name := range slices.Concat(r.Missing, r.NoDDL) {
		lines = append(lines, "missing "+name)
	}
	return lines
}

func TestSelection(t *testing.T) {
	for name, c := range map[string]struct {
		files   []string
		request Request
		want    []string
	}{
		"the nearest root owns, then priority, and the general lane the rest": {
			files: []string{
				"lib/a.s", "web/pkg.cfg=screens", "web/b.s", "web/api/pkg.cfg=server", "web/api/c.s", "both/pkg.cfg=server screens", "both/d.s",
			},
			want: []string{
				"back reads both/d.s", "back owns lib/a.s", "back owns web/api/c.s", "back reads web/b.s",
				"front owns both/d.s", "front reads lib/a.s", "front reads web/api/c.s", "front owns web/b.s",
			},
		},
		"a lane that owns nothing gets nothing": {
			files: []string{"a.s", "build.cfg", "conf/x.env", "notes.md", "tool.py", "more.py"},
			want:  []string{"back owns a.s", "back reads build.cfg", "unread Python 2"},
		},
		"build output is skipped only beside its marker": {
			files: []string{"build.cfg", "out/a.b", "src/out/b.b", "src/deps/c.b", "deps/d.sql"},
			want: []string{
				"back reads build.cfg", "back owns src/out/b.b", "build output or dependencies: out/", "dependencies: deps/ src/deps/",
			},
		},
		"links and other worktrees are not followed": {
			files: []string{"a.b", "loop->.", "b.b->a.b", "wt/.git=gitdir: /x/.git/worktrees/wt", "wt/a.b", "sub/.git=gitdir: ../.git/modules/sub", "sub/c.b"},
			want:  []string{"back owns a.b", "back owns sub/c.b", "another Git worktree: wt/", "symbolic links to no further source: b.b loop"},
		},
		"a link to source that is not read otherwise is an omission": {
			files: []string{"a.b", "../lib/c.b", "c.b->../lib/c.b", "lib->../lib", "deps->../lib", "notes.md->../lib/c.b"},
			want: []string{
				"back owns a.b", "symbolic links are not followed: c.b lib/", "symbolic links to no further source: deps notes.md",
			},
		},
		"the rules of the repository around the root apply": {
			files: []string{"../.git/HEAD", "../.gitignore=\ufeffgen/\r\n/project/top.b\r\n", "top.b", "gen/a.b", "src/top.b"},
			want:  []string{"back owns src/top.b", "ignored by .gitignore: gen/ top.b"},
		},
		"a root that its repository ignores is a project of its own": {
			files: []string{"../.git/HEAD", "../.gitignore=*", "a.b"},
			want:  []string{"back owns a.b"},
		},
		"an extra root is discovered like the first": {
			files:   []string{"a.b", "../web/.gitignore=/old.b", "../web/old.b", "../web/new.b", "../web/x.sql"},
			request: Request{ExtraRoots: []string{"../gone", "../web"}},
			want:    []string{"back owns ../web/new.b", "back owns a.b", "schema ../web/x.sql", "ignored by .gitignore: ../web/old.b", "missing ../gone"},
		},
		"an extra root above the project does not read it twice": {
			files:   []string{"a.b", "../b.b"},
			request: Request{ExtraRoots: []string{".."}},
			want:    []string{"back owns ../b.b", "back owns a.b"},
		},
		"a lane root replaces discovery and ignores .gitignore": {
			files:   []string{".gitignore=gen/", "build.cfg", "other/build.cfg", "a.b", "gen/pkg.cfg=screens", "gen/b.s", "gen/deps/c.b"},
			request: Request{LaneRoots: map[string][]string{"back": {"gen"}}},
			want:    []string{"back reads build.cfg", "back owns gen/b.s", "dependencies: gen/deps/"},
		},
		"exclude patterns": {
			files:   []string{"a.b", "legacy/b.b", "src/c.gen.b", "src/old.sql"},
			request: Request{Exclude: []string{"legacy/**", "*.gen.b", "src/old.sql"}},
			want:    []string{"back owns a.b", "excluded by the profile: legacy/b.b src/c.gen.b src/old.sql"},
		},
		"ddl names files, folders and globs, in order": {
			files:   []string{".gitignore=db/", "db/2.sql", "db/1.sql", "db/notes.md", "v/a/x.sql", "v/b/y.sql", "snap.json", "other.sql"},
			request: Request{DDL: []string{"snap.json", "db", "v/*/x.sql", "none/*.sql"}},
			want: []string{
				"ddl snap.json", "ddl db/1.sql", "ddl db/2.sql", "ddl v/a/x.sql", "schema other.sql", "schema v/b/y.sql",
				"ignored by .gitignore: db/", "missing none/*.sql",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request := c.request
			request.Root, request.Lanes, request.SchemaPatterns = filepath.Join(t.TempDir(), "project"), testLanes, []string{"*.sql"}
			write(t, request.Root, c.files...)
			result, err := Run(statcache.New(request.Root), request)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, describe(result)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	paths := []string{
		"a.b", "ab.b", "#c.b", "!d.b", "{a,x}.b", "sp ace.b", "x/a.b", "x/keep.b", "x/y/a.b", "x/y/z/a.b", "y/a.b", "y/x/e.b", "d.b/f.b", "한글/a.b",
	}
	for _, rules := range [][2]string{
		{"a.b"}, {"/a.b"}, {"x/a.b"}, {"x/"}, {"d.b/"}, {"a.b/"}, {"*.b\n!keep.b"}, {"x/\n!x/keep.b"}, {"x/*\n!x/keep.b"},
		{"x/**\n!x/keep.b"}, {"**/y/a.b"}, {"x/**/a.b"}, {"a?.b"}, {"[a-b].b"}, {"[!a]*.b"}, {`\#c.b`}, {"#c.b"}, {`\!d.b`},
		{"{a,x}.b"}, {"sp ace.b  "}, {"*\n!*/\n!a.b"}, {"a.b", "!a.b"}, {"", "/y/a.b"}, {"한글"}, {"[\na.b"}, {"**/x"}, {"/*/a.b"},
	} {
		root := t.TempDir()
		write(t, root, append(paths, ".gitignore="+rules[0], "x/.gitignore="+rules[1])...)
		git := exec.Command("sh", "-c", "git init -q && git ls-files -z --others --exclude-per-directory=.gitignore -- '*.b'")
		git.Dir = root
		listed, err := git.Output()
		if err != nil {
			t.Fatal(err)
		}
		result, err := Run(statcache.New(root), Request{Root: root, Lanes: testLanes})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, file := range result.Files["back"] {
			got += file.Path + "\x00"
		}
		if got != string(listed) {
			t.Errorf("with the rules %q\n got %q\nwant %q", rules, got, listed)
		}
	}
}

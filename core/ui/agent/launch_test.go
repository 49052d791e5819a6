package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSharedCommandFollowsHowCascadeWasInstalled(t *testing.T) {
	const (
		packaged  = "/node_modules/@cascade-graph/linux-x64/bin/cascade"
		byName    = ` = {"dependencies": {"cascade-graph": "^1.2.3"}}`
		fetch     = "npx --yes cascade-graph@1.2.3"
		node      = "node -e " + runFromAbove + " ./"
		store     = "shop/node_modules/.pnpm/"
		yarn      = "node -e " + runWithYarn + " "
		unplugged = "/.yarn/unplugged/x64" + packaged
	)
	// The first file is the executable. "a -> b" is a link, and "a = b" a file with its text. bin is on PATH.
	for name, test := range map[string]struct {
		files                  []string
		root, clientRoot, want string
	}{
		"an archive on PATH":  {files: []string{"opt/cascade", "bin/cascade -> opt/cascade"}, want: "cascade"},
		"an archive off PATH": {files: []string{"opt/cascade"}},
		"another on PATH":     {files: []string{"opt/cascade", "bin/cascade"}},
		"a global package": {
			files: []string{"lib" + packaged, "lib/" + launcher, "bin/cascade -> lib/" + launcher}, want: "cascade",
		},
		"one behind a script": {
			files: []string{"lib" + packaged, `bin/cascade = node %dp0%\node_modules\cascade-graph\cascade.js`},
			want:  "cascade",
		},
		"a dependency": {files: []string{"shop" + packaged, "shop/" + launcher}, want: node + launcher},
		"one in a subfolder, beside another": {
			files: []string{
				"shop/web" + packaged, "shop/web/" + launcher, "shop/api" + packaged, "shop/api/" + launcher,
			},
			want: node + "web/" + launcher,
		},
		"one beside the project": {
			files: []string{"shop/web" + packaged, "shop/web/" + launcher, "shop/.git"},
			root:  "shop/api", clientRoot: "${root}", want: "node ${root}/../web/" + launcher,
		},
		"one in pnpm's workspace": {
			files: []string{
				store + "x64" + packaged, store + "graph/" + launcher,
				store + "graph/node_modules/@cascade-graph -> " + store + "x64/node_modules/@cascade-graph",
				"shop/apps/web/node_modules/cascade-graph -> " + store + "graph/node_modules/cascade-graph",
			},
			want: node + "apps/web/" + launcher,
		},
		"one under Plug'n'Play": {
			files: []string{"shop" + unplugged, "shop/.pnp.cjs", "shop/apps/web/package.json" + byName},
			want:  yarn + "./.pnp.cjs apps/web",
		},
		"one under Plug'n'Play beside the project": {
			files: []string{"shop/web" + unplugged, "shop/web/.pnp.cjs", "shop/web/package.json" + byName, "shop/.git"},
			root:  "shop/api", clientRoot: "${root}", want: yarn + "${root}/../web/.pnp.cjs .",
		},
		"another project's under Plug'n'Play": {
			files: []string{
				"blog" + unplugged, "blog/.pnp.cjs", "blog/package.json" + byName, "xfs/cascade = " + launcher,
			},
		},
		"yarn dlx": {
			files: []string{"dlx-7" + unplugged, "dlx-7/.pnp.cjs", "dlx-7/package.json" + byName}, want: fetch,
		},
		"another project's dependency": {files: []string{"blog" + packaged, "blog/" + launcher}},
		"npx by name": {
			files: []string{"_npx/a" + packaged, "_npx/a/package.json" + byName}, want: fetch,
		},
		"pnpm dlx": {
			files: []string{"dlx/a/b/node_modules/.pnpm/x64" + packaged, "dlx/a/b/package.json" + byName}, want: fetch,
		},
		"npx of a tarball": {
			files: []string{
				"_npx/a" + packaged, `_npx/a/package.json = {"dependencies": {"cascade-graph": "file:a.tgz"}}`,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := realPath(t.TempDir())
			at := func(name string) string { return filepath.Join(dir, name) }
			for _, folder := range []string{"shop", "shop/api", "shop/web", "shop/apps/web", "blog"} {
				put(t, at(folder+"/package.json"), "{}")
			}
			for _, file := range test.files {
				if link, target, isLink := strings.Cut(file, " -> "); isLink {
					_ = os.MkdirAll(filepath.Dir(at(link)), 0o700)
					if err := os.Symlink(at(target), at(link)); err != nil {
						t.Skip(err)
					}
					continue
				}
				file, text, _ := strings.Cut(file, " = ")
				put(t, at(file), text)
				_ = os.Chmod(at(file), 0o700)
			}
			t.Setenv("PATH", at("xfs")+string(os.PathListSeparator)+at("bin"))
			t.Setenv("BERRY_BIN_FOLDER", at("xfs"))
			root := at(cmp.Or(test.root, "shop"))
			words := Client{Root: test.clientRoot}.SharedCommand(at(test.files[0]), root, "1.2.3")
			if got := strings.Join(words, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSharedCommandFollowsHowCascadeWasInstalled(t *testing.T) {
	const packaged = "/node_modules/@cascade-graph/linux-x64/bin/cascade"
	const launcher = "/node_modules/cascade-graph/cascade.js"
	for name, test := range map[string]struct{ executable, link, target, manifest, version, want string }{
		"an archive on PATH":  {executable: "opt/cascade", link: "bin", target: "opt/cascade", want: "cascade"},
		"an archive off PATH": {executable: "opt/cascade"},
		"another on PATH":     {executable: "opt/cascade", link: "bin", target: "old/cascade"},
		"a global package":    {executable: "lib" + packaged, link: "bin", target: "lib" + launcher, want: "cascade"},
		"a dependency": {
			executable: "shop" + packaged, manifest: "shop", version: "^1.2.3", want: "npx --no-install cascade-graph",
		},
		"another project's dependency": {
			executable: "blog" + packaged, manifest: "blog", version: "^1.2.3",
			link: "blog/node_modules/.bin", target: "blog" + launcher,
		},
		"npx by name": {
			executable: "_npx/a" + packaged, manifest: "_npx/a", version: "^1.2.3", want: "npx --yes cascade-graph@1.2.3",
		},
		"npx of a tarball": {executable: "_npx/a" + packaged, manifest: "_npx/a", version: "file:../a.tgz"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := realPath(t.TempDir())
			at := func(parts ...string) string { return filepath.Join(dir, filepath.Join(parts...)) }
			put(t, at(test.executable), "")
			put(t, at(test.manifest, "package.json"), `{"dependencies": {"cascade-graph": "`+test.version+`"}}`)
			t.Setenv("PATH", at(test.link))
			if test.link != "" {
				put(t, at(test.target), "")
				_ = os.Chmod(at(test.target), 0o700)
				_ = os.MkdirAll(at(test.link), 0o700)
				if err := os.Symlink(at(test.target), at(test.link, "cascade")); err != nil {
					t.Skip(err)
				}
			}
			if got := strings.Join(SharedCommand(at(test.executable), at("shop"), "1.2.3"), " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

package release

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/witness/need"
)

// underWine puts the user's home on drive D of a new Wine prefix.
func underWine(i install) install {
	t, home := i.t, i.dir
	wine, wineServer := need.Program(t, "wine"), need.Program(t, "wineserver")
	prefix := t.TempDir()
	i.user = i.with("WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "LC_ALL=C.UTF-8")
	// Wine's own processes would hold a pipe open, so they start here, with none, and stay.
	must(t, i.command(wineServer, "--persistent").Run())
	t.Cleanup(func() {
		for _, order := range []string{"--kill", "--wait"} {
			stop := exec.Command(wineServer, order)
			stop.Env = i.env
			_ = stop.Run()
		}
	})
	must(t, i.command(wine, "wineboot", "--init").Run())
	must(t, os.Symlink(home, filepath.Join(prefix, "dosdevices", "d:")))

	system := filepath.Join(prefix, "drive_c", "windows", "system32")
	builder := user{t, ".", os.Environ()}
	if _, err := os.Stat(filepath.Join(system, "bcryptprimitives.dll")); err != nil {
		builder.run(need.Program(t, "x86_64-w64-mingw32-gcc"), "-shared", "testdata/bcryptprimitives.c",
			"-o", filepath.Join(system, "bcryptprimitives.dll"), "-ladvapi32")
	}
	builder.with("GOOS=windows", "CGO_ENABLED=0").run("go", "build", "-o", system+"/git.exe", "./testdata/gitrelay")
	git := httptest.NewServer(relayGit(i.user, home))
	t.Cleanup(git.Close)

	i.user, i.start = i.with("GIT_RELAY="+git.URL), []string{wine, i.start[0] + ".exe"}
	// Editors spell the drive in lower case.
	i.spell = func(path string) string { return "d:" + strings.ReplaceAll(strings.TrimPrefix(path, home), "/", `\`) }
	return i
}

// relayGit runs this machine's Git for testdata/gitrelay, and spells a work tree's top as Git for Windows does.
func relayGit(u user, home string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Dir   string
			Args  []string
			Stdin []byte
		}
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var stdout, stderr bytes.Buffer
		git := u.command(append([]string{"git"}, call.Args...)...)
		git.Dir = home + strings.ReplaceAll(call.Dir[len("D:"):], `\`, "/")
		git.Stdin, git.Stdout, git.Stderr = bytes.NewReader(call.Stdin), &stdout, &stderr
		_ = git.Run()
		output := stdout.Bytes()
		if rest, isTop := bytes.CutPrefix(output, []byte(home)); isTop {
			output = append([]byte("D:"), rest...)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{
			"Stdout": output, "Stderr": stderr.Bytes(), "Code": git.ProcessState.ExitCode(),
		})
	}
}

func testDrives(t *testing.T, i install) {
	if i.platform != "windows-amd64" {
		t.Skip("only Windows has drives")
	}
	expect(t, i.run(i.cascade("agent", "--client", "gemini", "--absolute")...), `"--root","D:\\Zoë's shop"`)
	expect(t, i.exits(2, i.cascade("analyze", "--extra-root", `C:\users`)...), "C:/users is on another drive")
}

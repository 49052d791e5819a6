package release

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const repository = "github.com/cascade-graph/cascade"

// publishModules releases a copy of the checkout to a module proxy in a folder, and returns a user who has Go.
//
// A module cache of its own would have the C parsers compiled again. So the user has this machine's, and the
// release has a version that no other run and no real release has.
func publishModules(t *testing.T) (u user, version string) {
	inDist(t, "*")
	version = fmt.Sprintf("v0.0.1-test.%d", time.Now().UnixNano())
	checkout, proxy, home := user{t, t.TempDir(), os.Environ()}, t.TempDir(), t.TempDir()
	user{t, "..", checkout.env}.with("COPY=" + checkout.dir).
		shell(`git ls-files -z -co --exclude-standard | tar --null -T - -cf - | tar -xf - -C "$COPY"`)
	checkout.shell("release/modules.sh version " + version[1:])
	cache := strings.TrimSpace(checkout.shell("go env GOMODCACHE"))

	for _, tag := range strings.Fields(checkout.shell("release/modules.sh tags"))[1:] {
		dir := strings.TrimSuffix(tag, "/"+version)
		published := module.Version{Path: repository + "/" + dir, Version: version}
		var archive bytes.Buffer
		must(t, zip.CreateFromDir(&archive, published, checkout.path(dir)))
		files := filepath.Join(proxy, published.Path, "@v")
		write(t, files+"/list", version+"\n")
		write(t, files+"/"+version+".info", `{"Version":"`+version+`"}`)
		write(t, files+"/"+version+".mod", read(t, checkout.path(dir+"/go.mod")))
		write(t, files+"/"+version+".zip", archive.String())
		t.Cleanup(func() {
			must(t, os.RemoveAll(filepath.Join(cache, published.String())))
			must(t, os.RemoveAll(filepath.Join(cache, "cache", "download", published.Path)))
		})
	}
	settings := strings.Split(checkout.shell("go env GOPROXY GOFLAGS"), "\n")
	return user{t, home, checkout.env}.with(
		"GOWORK=off", "GOBIN="+home+"/bin", "GONOSUMDB="+repository, "GOPRIVATE=", "GONOPROXY=",
		"GOPROXY=file://"+proxy+","+settings[0], "GOFLAGS=-modcacherw "+settings[1],
	), version
}

var guideStep = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n```go|```sh)\n(.*?)```")

func TestGoModules(t *testing.T) {
	u, version := publishModules(t)
	u.run("go", "install", repository+"/cmd/...@"+version)
	installed, _ := fs.Glob(os.DirFS(u.path("bin")), "*")
	const want = "cascade cascade-lane-frontend cascade-lane-java cascade-lane-typescript"
	if got := strings.Join(installed, " "); got != want {
		t.Errorf("installed %s", got)
	}
	shop := newUser(t).in("shop").copyShop("\n")
	expect(t, shop.run(u.path("bin/cascade"), "version"), "cascade "+version[1:]+" ")
	shop.expectMainJob(u.path("bin/cascade"))

	// A third party follows the lane guide, with go get in place of its replace lines.
	author := u.onPath(u.path("bin")).in("lane")
	for _, step := range guideStep.FindAllStringSubmatch(read(t, "../docs/writing-a-lane.md"), -1) {
		switch file, text := step[1], step[2]; {
		case file != "":
			write(t, author.path(file), text)
		case strings.Contains(text, "-replace"):
			author.run("go", "get", repository+"/plugin-sdk/lane@latest", repository+"/conformance@latest")
		default:
			author.shell(text)
		}
	}
	expect(t, read(t, author.path("go.mod")), repository+"/conformance "+version, repository+"/plugin-sdk "+version)
}

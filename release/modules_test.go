package release

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const repository = "github.com/cascade-graph/cascade"

// publishModules makes the module proxy that a release's tags would give, in a folder. It returns a user
// who has Go and an empty module cache, and who gets all other modules as this machine does.
func publishModules(t *testing.T) (u user, version string) {
	inDist(t, "*")
	developer := user{t, "..", os.Environ()}
	tags := strings.Fields(developer.shell("release/modules.sh tags"))
	proxy := t.TempDir()
	for _, tag := range tags[1:] {
		dir, version := path.Split(tag)
		published := module.Version{Path: path.Join(repository, dir), Version: version}
		var archive bytes.Buffer
		must(t, zip.CreateFromDir(&archive, published, "../"+dir))
		files := filepath.Join(proxy, published.Path, "@v")
		write(t, files+"/list", version+"\n")
		write(t, files+"/"+version+".info", `{"Version":"`+version+`"}`)
		write(t, files+"/"+version+".mod", read(t, "../"+dir+"go.mod"))
		write(t, files+"/"+version+".zip", archive.String())
	}
	others := strings.TrimSpace(developer.shell(`echo "file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"`))
	home := t.TempDir()
	// With -trimpath, what was compiled from the other cache serves this one.
	return user{t, home, os.Environ()}.with(
		"GOWORK=off", "GOFLAGS=-modcacherw -trimpath", "GOMODCACHE="+home+"/modules", "GOBIN="+home+"/bin",
		"GOPROXY=file://"+proxy+","+others, "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=",
	), tags[0]
}

var guideStep = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n```go|```sh)\n(.*?)```")

func TestGoModules(t *testing.T) {
	u, version := publishModules(t)
	u.run("go", "install", repository+"/cmd/...@"+version)
	installed, _ := fs.Glob(os.DirFS(u.path("bin")), "*")
	if got := strings.Join(installed, " "); got != "cascade cascade-lane-frontend cascade-lane-java cascade-lane-typescript" {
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

package release

import (
	"archive/zip"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const ownPlatform = runtime.GOOS + "-" + runtime.GOARCH

var archiveName = regexp.MustCompile(`^(cascade-(.+)-(\w+-\w+))\.(tar\.gz|zip)$`)

// An install is an unpacked archive, with a user who can run it.
type install struct {
	user
	version, platform string
	// folder holds the executables, and start is the words that run cascade.
	folder string
	start  []string
	// spell gives a path as the platform does.
	spell func(path string) string
}

func (i install) cascade(args ...string) []string { return slices.Concat(i.start, args) }

func unpack(t *testing.T, archive string) install {
	name := archiveName.FindStringSubmatch(filepath.Base(archive))
	sum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, archive))), filepath.Base(archive))
	expect(t, read(t, archive+".sha256"), sum)
	u := newUser(t)
	programs := u.in("My Programs")
	if name[4] == "zip" {
		files, err := zip.OpenReader(archive)
		must(t, err)
		must(t, os.CopyFS(programs.dir, files))
		must(t, files.Close())
	} else {
		programs.run("tar", "-xzf", archive)
	}
	folder := programs.path(name[1])
	return install{u, name[2], name[3], folder, []string{filepath.Join(folder, "cascade")}, filepath.Clean}
}

func ownArchive(t *testing.T) string { return inDist(t, "cascade-*-"+ownPlatform+".tar.gz")[0] }

func expectNotices(t *testing.T, folder string, more ...string) {
	t.Helper()
	notices := read(t, filepath.Join(folder, "THIRD-PARTY-NOTICES"))
	for _, want := range append(more,
		"==== github.com/hashicorp/go-plugin@", "Mozilla Public License", "The Go Authors",
		"Max Brunsfeld", "/tree-sitter-kotlin@", "Unicode, Inc.",
		"PostgreSQL Global", "Yann Collet", "protobuf-c authors",
	) {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices lack %q", want)
		}
	}
}

// linkedLibrary returns words from the notice of the C library that is in an archive's executables, if one is.
func (i install) linkedLibrary() []string {
	if strings.HasPrefix(i.platform, "windows") {
		return []string{"the mingw-w64 project"}
	}
	executable, err := elf.Open(filepath.Join(i.folder, "cascade"))
	if err != nil {
		return nil // macOS links nothing statically
	}
	defer func() { _ = executable.Close() }()
	if executable.Section(".interp") != nil {
		return nil
	}
	if executable.Section(".note.ABI-tag") != nil {
		i.t.Error("glibc is linked statically")
	}
	return []string{"Rich Felker"}
}

var localLink = regexp.MustCompile(`\]\(([\w./-]+)(?:#[^)]*)?\)`)

func testManual(t *testing.T, i install) {
	must(t, filepath.WalkDir(i.folder, func(page string, _ fs.DirEntry, err error) error {
		if filepath.Ext(page) != ".md" {
			return err
		}
		for _, link := range localLink.FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s has a link that leads nowhere: %v", page, err)
			}
		}
		return nil
	}))
}

// TestArchives runs each archive on a checkout as Windows makes it, in a folder with an awkward name.
func TestArchives(t *testing.T) {
	var firstPack string
	for _, sum := range inDist(t, "cascade-*.sha256") {
		archive := strings.TrimSuffix(sum, ".sha256")
		t.Run(archiveName.FindStringSubmatch(filepath.Base(archive))[3], func(t *testing.T) {
			i := emulate(unpack(t, archive))
			i.user = i.in("Zoë's shop").copyShop("\r\n")
			expect(t, i.run(i.cascade("version")...), "cascade "+i.version+" "+strings.Replace(i.platform, "-", "/", 1))
			i.expectMainJob(i.start...)
			expectNotices(t, i.folder, i.linkedLibrary()...)
			if pack := read(t, i.path(".cascade/pack/graph.pack")); firstPack == "" {
				firstPack = pack
			} else if pack != firstPack {
				t.Error("the graph is not that of the first platform, byte for byte")
			}
			for _, step := range slices.Concat(steps, stepsOfThisSystem) {
				t.Run(step.name, func(t *testing.T) {
					i := i
					i.t = t
					step.run(t, i)
				})
			}
		})
	}
}

// A step leaves the project's files as it found them.
type step struct {
	name string
	run  func(*testing.T, install)
}

var steps = []step{
	{"the manual's links", testManual},
	{"paths", testPaths},
	{"saves beside a server", testSaves},
	{"locking", testLocking},
	{"a CRLF checkout", testCheckout},
}

func testPaths(t *testing.T, i install) {
	elsewhere := i.in("..")
	root, file := i.spell(i.dir), i.spell(i.path(reportFile))
	expect(t, elsewhere.run(i.cascade("impact", file, "--root", root, "--json")...), "GET /reports/revenue")
	expect(t, elsewhere.run(i.cascade("code", "snippet", "--file", file, "--root", root)...), "SUM(total)")
	expect(t, i.in("orders/src").run(i.cascade("flow", "GET /reports/revenue")...), "customers")

	write(t, i.path("../web/report.sql"), "CREATE TABLE reports (id INT);\r\n")
	extra := i.in("../api")
	write(t, extra.path("schema.sql"), "CREATE TABLE notes (id INT);\r\n")
	extra.run(i.cascade("analyze", "--root", ".", "--ddl", i.spell(i.path("../web/report.sql")))...)
	expect(t, extra.run(i.cascade("browse", "column", "--json")...), "reports.id", "../web/report.sql")
}

// serve starts an MCP server, and returns how to call its tools.
func (u user) serve(words ...string) (ask func(tool string, arguments map[string]any) string, server *os.Process) {
	cmd := u.command(words...)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(u.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(u.t, err)
	u.t.Cleanup(func() { _ = session.Close() })
	return func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(u.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		must(u.t, err)
		text, _ := result.Content[0].(*mcp.TextContent)
		if result.IsError {
			u.t.Fatalf("%s: %s", tool, text.Text)
		}
		return text.Text
	}, cmd.Process
}

var aboveTotal = map[string]any{"target": "orders.total"}

func testSaves(t *testing.T, i install) {
	const revenue = "GET /reports/revenue"
	ask, _ := i.serve(i.cascade("mcp")...)
	expect(t, ask("impact", aboveTotal), revenue, `"current"`)

	// This save keeps the file's size and time, and a command replaces the pack that the server has loaded.
	pack := read(t, i.path(".cascade/pack/graph.pack"))
	before, err := os.Stat(i.path(reportFile))
	must(t, err)
	replaceIn(t, i.path(reportFile), "SUM(total)", "COUNT( * )")
	must(t, os.Chtimes(i.path(reportFile), time.Time{}, before.ModTime()))
	expectNo(t, i.run(i.cascade("impact", "orders.total", "--json")...), revenue)
	i.run(i.cascade("analyze")...)
	if read(t, i.path(".cascade/pack/graph.pack")) == pack {
		t.Error("the pack was not replaced")
	}
	expectNo(t, ask("impact", aboveTotal), revenue)

	replaceIn(t, i.path(reportFile), "COUNT( * )", "SUM(total)")
	write(t, i.path("orders/src/main/java/shop/Added.java"), "package shop;\r\nclass Added {}\r\n")
	expect(t, ask("impact", aboveTotal), revenue)
	expect(t, ask("code_search", map[string]any{"query": "Added"}), "shop.Added")
	must(t, os.Remove(i.path("orders/src/main/java/shop/Added.java")))
}

func testLocking(t *testing.T, i install) {
	const writers = 3
	ended := make(chan string, writers)
	for range writers {
		go func() {
			output, err := i.command(i.cascade("analyze", "--cold")...).CombinedOutput()
			ended <- fmt.Sprintf("error: %v\n%s", err, output)
		}()
	}
	for range writers {
		expect(t, <-ended, "error: <nil>")
	}
	expect(t, i.run(i.cascade("code", "search", "ReportMapper", "--no-watch")...), "ReportMapper")
}

func testCheckout(t *testing.T, i install) {
	i.run("git", "init", "--quiet")
	i.run("git", "config", "core.autocrlf", "true")
	i.commit()
	expect(t, i.run(i.cascade("check", "--base", "HEAD", "--json")...), `"verdict":"safe"`)

	// The commit has LF. Of this file, nothing but a comment differs from it.
	replaceIn(t, i.path(reportFile), "@Mapper", "/* sums */ @Mapper")
	expectNo(t, i.run(i.cascade("changed", "--json")...), "revenueByCustomer")
	replaceIn(t, i.path(schemaFile), "  total ", "  amount ")
	expect(t, i.exits(4, i.cascade("check", "--base", "HEAD", "--format", "sarif")...), `"uri": "`+reportFile)
	i.run("git", "checkout", "--quiet", ".")
}

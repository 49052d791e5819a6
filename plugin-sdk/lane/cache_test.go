package lane_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// echo reports each file's text as its language, and an unselected file's as
// its application. It keeps every shard whose summary is unchanged.
type echo struct {
	cache *lane.Cache[string]
	last  map[string]*string
}

func newEcho() *echo {
	return &echo{last: map[string]*string{}, cache: lane.NewCache("echo", func(source lane.Source) (*string, error) {
		switch text := string(source.Text()); text {
		case "refuse":
			return nil, errors.New("refused")
		case "panic":
			panic("a bug")
		default:
			return &text, nil
		}
	})}
}

func (*echo) Describe() lane.Description {
	return lane.Description{Name: "echo", Version: "1", Sources: []string{"*.txt"}}
}

func (e *echo) Analyze(_ context.Context, run *lane.Run) error {
	texts, err := e.cache.All(run, run.Files)
	for i, file := range run.Files {
		if texts[i] == nil || texts[i] == e.last[file.Path] && run.Keep(file.Path) {
			continue
		}
		e.last[file.Path] = texts[i]
		app, _ := run.Read("app.conf")
		run.Emit(&fact.Shard{Key: file.Path, File: file.Path, Language: *texts[i], App: string(app)})
	}
	return err
}

type host struct {
	testhost.Workspace
	t       *testing.T
	service wire.Service
}

func newHost(t *testing.T) *host {
	h := &host{t: t, service: lane.Local(newEcho)}
	h.Request = wire.AnalyzeRequest{Root: t.TempDir(), CacheDir: t.TempDir(), Build: "1"}
	return h
}

func (h *host) restart()        { h.service = lane.Local(newEcho) }
func (h *host) journal() string { return filepath.Join(h.Request.CacheDir, "echo.journal") }

func (h *host) expect(files map[string]string, parsed int, facts ...string) {
	h.t.Helper()
	if err := h.Analyze(h.t.Context(), h.service, files); err != nil {
		h.t.Fatal(err)
	}
	if diff := facttext.Diff(facts, facttext.Lines(h.Shards())); diff != "" || h.Outcome.Parsed != parsed {
		h.t.Fatalf("parsed %d files, want %d\n%s", h.Outcome.Parsed, parsed, diff)
	}
}

func TestOnlyChangedFilesAreExtracted(t *testing.T) {
	h := newHost(t)
	h.expect(map[string]string{"a.txt": "one", "b.txt": "\xff\xfet\x00w\x00o\x00"}, 2, "file a.txt one", "file b.txt two")
	h.expect(map[string]string{"a.txt": "one", "b.txt": "three"}, 1, "file a.txt one", "file b.txt three")
	h.restart()
	h.expect(map[string]string{"b.txt": "three"}, 0, "file b.txt three")
	if h.Sent != 0 || h.Outcome.Reused != 1 {
		t.Errorf("sent %d shards and reused %d files", h.Sent, h.Outcome.Reused)
	}
	h.restart()
	h.Request.Build = "2"
	h.expect(map[string]string{"b.txt": "three"}, 1, "file b.txt three")
}

func TestADamagedCacheIsAMiss(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut":     func(b []byte) []byte { return b[:len(b)-1] },
		"altered": func(b []byte) []byte { return []byte(strings.Replace(string(b), "one", "own", 1)) },
		"garbage": func([]byte) []byte { return slices.Repeat([]byte{0xff}, 100) },
	} {
		t.Run(name, func(t *testing.T) {
			h, files := newHost(t), map[string]string{"a.txt": "one"}
			h.expect(files, 1, "file a.txt one")
			stored, _ := os.ReadFile(h.journal())
			if err := os.WriteFile(h.journal(), damage(stored), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, parsed := range []int{1, 0} {
				h.restart()
				h.expect(files, parsed, "file a.txt one")
			}
		})
	}
}

func TestTheCacheStaysBounded(t *testing.T) {
	h := newHost(t)
	for i := range 300 {
		text := fmt.Sprintf("%01000d", i)
		h.expect(map[string]string{"a.txt": text}, 1, "file a.txt "+text)
	}
	if info, err := os.Stat(h.journal()); err != nil || info.Size() > 100_000 {
		t.Errorf("the journal has %d bytes, %v", info.Size(), err)
	}
}

func TestAFileThatFailsCostsOneDiagnostic(t *testing.T) {
	newHost(t).expect(map[string]string{"a.txt": "refuse", "b.txt": "panic", "c.txt": "fine"}, 3,
		"file a.txt failed", "diagnostic a.txt refused",
		"file b.txt failed", "diagnostic b.txt the lane failed on this file: a bug",
		"file c.txt fine")
}

func TestAKeptShardStillDependsOnItsProbes(t *testing.T) {
	h, files := newHost(t), map[string]string{"a.txt": "one"}
	h.expect(files, 1, "file a.txt one")
	h.expect(files, 0, "file a.txt one")
	if want := []wire.Probe{{Path: "app.conf"}}; !slices.Equal(h.Outcome.Probes, want) {
		t.Errorf("got the probes %v, want %v", h.Outcome.Probes, want)
	}
	files["app.conf"] = "shop"
	h.expect(files, 0, "file a.txt one app=shop")
}

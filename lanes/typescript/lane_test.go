package typescript_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/typescript"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func TestFixtures(t *testing.T) { lanetest.Golden(t, typescript.New, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	for i, archive := range lanetest.Archives(t, "testdata") {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			lanetest.New(t, typescript.New).RandomEdits(lanetest.Files(t, archive), uint64(i), 15)
		})
	}
}

func TestSamples(t *testing.T) {
	for _, sample := range typescript.New().Samples() {
		lanetest.New(t, typescript.New).Expect(sample.Files, strings.Join(sample.Expected, "\n"))
	}
}

func TestFilesAsWindowsSavesThemGiveTheSameFacts(t *testing.T) {
	for _, archive := range lanetest.Archives(t, "testdata") {
		files := lanetest.Files(t, archive)
		want := facttext.Lines(lanetest.New(t, typescript.New).Analyze(files))
		for name, text := range files {
			files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		if diff := facttext.Diff(want, facttext.Lines(lanetest.New(t, typescript.New).Analyze(files))); diff != "" {
			t.Errorf("%s:\n%s", archive, diff)
		}
	}
}

func TestSecretsReachNoShardOrCache(t *testing.T) {
	const secret = "hunter2"
	files := lanetest.Files(t, "testdata/prisma.txtar")
	files[".env"] = "PREFIX=api\nDB_PASSWORD=" + secret
	files["ormconfig.js"] = `module.exports = { password: process.env.P || 'hunter2', url: 'mysql://root:hunter2@db/x' };
		const JWT_SECRET = 'hunter2'; require('express')().get(process.env.PREFIX, () => {});`
	cache := t.TempDir()
	workspace := testhost.Workspace{Request: wire.AnalyzeRequest{Root: t.TempDir(), Roots: []string{"."}, CacheDir: cache}}
	if err := workspace.Analyze(t.Context(), lane.Local(typescript.New), files); err != nil {
		t.Fatal(err)
	}
	if facts := strings.Join(facttext.Lines(workspace.Shards()), "\n"); strings.Contains(facts, secret) || !strings.Contains(facts, "GET /api ") {
		t.Errorf("the facts hold the secret, or lack the route:\n%s", facts)
	}
	names, err := fs.Glob(os.DirFS(cache), "*")
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing was cached: %v", err)
	}
	for _, name := range names {
		if content, err := os.ReadFile(filepath.Join(cache, name)); err != nil || bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds the secret or cannot be read: %v", name, err)
		}
	}
}

//go:build unix

package witness

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/witness/testdb"
)

var (
	chosen  = flag.String("apps", "", "the applications or platforms to run, separated by spaces; all by default")
	keepDir = flag.String("keep", "", "a folder in which to leave each application's traces, SQL and log")
)

func TestApplications(t *testing.T) {
	apps := chosenApps(t)
	builds := map[string]func() ([]byte, error){}
	for _, a := range apps {
		platform := a.platformDir()
		if builds[platform] == nil {
			builds[platform] = sync.OnceValues(func() ([]byte, error) { return build(platform, apps) })
		}
	}
	for _, a := range apps {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			if output, err := builds[a.platformDir()](); err != nil {
				t.Fatalf("build: %v\n%s", err, output)
			}
			witness(t, a)
		})
	}
}

func chosenApps(t *testing.T) []*app {
	root, err := filepath.Abs("apps")
	must(t, err)
	files, err := filepath.Glob(filepath.Join(root, "*", "*", "witness.txtar"))
	must(t, err)
	names := strings.Fields(*chosen)
	unknown := slices.Clone(names)
	var apps []*app
	for _, file := range files {
		dir := filepath.Dir(file)
		fits := func(name string) bool {
			return name == filepath.Base(dir) || name == filepath.Base(filepath.Dir(dir))
		}
		if len(names) == 0 || slices.ContainsFunc(names, fits) {
			apps = append(apps, readApp(t, file))
		}
		unknown = slices.DeleteFunc(unknown, fits)
	}
	if len(unknown) > 0 || len(apps) == 0 {
		t.Fatalf("%s has no application or platform %q", root, unknown)
	}
	return apps
}

// build builds all the chosen applications of a platform at once, so that they share its start-up and downloads.
func build(platformDir string, apps []*app) ([]byte, error) {
	cmd := exec.Command("sh", "build.sh")
	cmd.Dir = platformDir
	for _, a := range apps {
		if a.platformDir() == platformDir {
			cmd.Args = append(cmd.Args, a.name)
		}
	}
	return cmd.CombinedOutput()
}

func witness(t *testing.T, a *app) {
	out := filepath.Join(cmp.Or(*keepDir, t.TempDir()), a.name)
	must(t, os.MkdirAll(out, 0o755))
	db := startDatabase(t, a)
	traces := startReceiver(t)
	running := startApp(t, a, db, traces.url, filepath.Join(out, "log"))
	if a.seed != "" {
		db.Run(t, a.seed)
	}

	tables := readTables(t, db)
	before := readRows(t, db, tables)
	ready := time.Now()
	var calls []call
	for index, r := range a.requests {
		c := call{request: r, trace: traceID(index)}
		running.send(t, c)
		traces.awaitServerSpan(t, c)
		after := readRows(t, db, tables)
		c.changes = compareRows(tables, before, after)
		before = after
		calls = append(calls, c)
	}
	running.stop()

	traceFile := filepath.Join(out, "traces.jsonl")
	must(t, os.WriteFile(filepath.Join(out, "sql.txt"), []byte(traces.transcript(calls)), 0o644))
	traces.dropStartUp(ready, calls)
	traces.save(t, traceFile)
	judge(t, analyze(t, a), calls, traceFile)
}

// A call is a request that was sent, with what it did to the rows.
type call struct {
	request
	trace   [16]byte
	changes []change
}

func startDatabase(t *testing.T, a *app) *testdb.Server {
	var db *testdb.Server
	switch a.database {
	case "postgresql":
		db = testdb.StartPostgres(t)
	case "mariadb":
		db = testdb.StartMariaDB(t)
	default:
		t.Fatalf("the database is %q, not postgresql or mariadb", a.database)
	}
	for _, pattern := range a.schema {
		files, err := filepath.Glob(filepath.Join(a.dir, pattern))
		must(t, err)
		if len(files) == 0 {
			t.Fatalf("no schema file fits %s", pattern)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			must(t, err)
			db.Run(t, string(text))
		}
	}
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

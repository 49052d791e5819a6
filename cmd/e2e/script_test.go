package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

// TestScripts runs every .txtar script under testdata, with the executables on
// PATH. Beside the commands of testscript, a script has:
//
//	exits CODE PROGRAM ARG...  exec, expecting that exit code
//	project FOLDER [DIR]       copy a folder of this repository, such as examples/shop
//	pick PATH...               replace stdout, one JSON object, by the values at those paths
//	rows LIST FIELD...         replace stdout, one answer, by a line with those fields for each row of a list
//	otlp OUTLINE FILE          write traces: see batchesOf
//
// A path is like answer.endpoints.rows.id: a list on the way gives one line for each element.
func TestScripts(t *testing.T) {
	scripts := map[string][]string{}
	must(t, filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		// The archives of migrations hold cases, and no script.
		if filepath.Ext(path) == ".txtar" && filepath.Base(filepath.Dir(path)) != "migrations" {
			scripts[filepath.Dir(path)] = append(scripts[filepath.Dir(path)], path)
		}
		return err
	}))
	for dir, files := range scripts {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files: files, UpdateScripts: *update, Setup: setUpScript,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": exitsCommand, "project": projectCommand, "pick": pickCommand, "travels": travelsCommand,
					"rows": rowsCommand, "otlp": otlpCommand,
				},
			})
		})
	}
}

func setUpScript(env *testscript.Env) error {
	env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
	env.Setenv("BIN", binDir)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "Test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	home := filepath.Join(env.Getenv("TMPDIR"), "home")
	env.Setenv("HOME", home)
	return os.Mkdir(home, 0o755)
}

func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exited with %d, want %s", code, args[0])
	}
}

func projectCommand(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) == 0 {
		ts.Fatalf("usage: project FOLDER [DIR]")
	}
	ts.Check(copyProject(ts.MkAbs(append(args, ".")[1]), args[0]))
}

func pickCommand(ts *testscript.TestScript, _ bool, paths []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	out := ts.Stdout()
	for _, path := range paths {
		for _, value := range pick(document, path) {
			fmt.Fprintln(out, value)
		}
	}
}

func rowsCommand(ts *testscript.TestScript, _ bool, args []string) {
	var document struct {
		Answer map[string]json.RawMessage
	}
	var page struct{ Rows []map[string]any }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	ts.Check(json.Unmarshal(document.Answer[args[0]], &page))
	out := ts.Stdout()
	for _, row := range page.Rows {
		var cells []string
		for _, field := range args[1:] {
			if row[field] == true {
				cells = append(cells, field)
			} else if row[field] != nil {
				cells = append(cells, strings.Join(pick(row[field], ""), "+"))
			}
		}
		fmt.Fprintln(out, strings.Join(cells, "  "))
	}
}

// pick returns the values at a dotted path of decoded JSON, as text.
func pick(value any, path string) []string {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		var all []string
		for _, element := range value {
			all = append(all, pick(element, path)...)
		}
		return all
	case map[string]any:
		if path != "" {
			key, rest, _ := strings.Cut(path, ".")
			return pick(value[key], rest)
		}
	}
	return []string{fmt.Sprint(value)}
}

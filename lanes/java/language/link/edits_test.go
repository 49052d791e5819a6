package link_test

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

// A file that follows values into another depends on the members that it entered, and on no others.
func TestAnEditOfCodeLinksThoseWhoFollowedIt(t *testing.T) {
	files := map[string]string{
		"Lib.java": `class Lib {
			private static String name = "a";
			static String text() { return "t1"; }
			static String name() { return name; }
			static void later(String s) { new Thread() { public void run() { probe.Ask.texts(s + "r1"); } }; }
			static void other() { }
		}`,
		"Text.java":  `class Text { void run() { probe.Ask.texts(Lib.text()); } }`,
		"Name.java":  `class Name { void run() { probe.Ask.texts(Lib.name()); } }`,
		"Later.java": `class Later { void run() { Lib.later("x"); } }`,
	}
	var linked int
	project := lanetest.New(t, func() probeLane { return probeLane{link.New(probe), &linked} })
	project.Analyze(files)
	for _, step := range []struct {
		old, new, answer string
		linked           int
	}{
		{"other() { }", "other() { int n; } int added() { return 1; }", "t1", 1},
		{`"t1"`, `"t2"`, "t2", 2},
		{`"r1"`, `"r2"`, "xr2", 2},
		{"int n;", `name = "second";`, "second", 2},
	} {
		files["Lib.java"] = strings.Replace(files["Lib.java"], step.old, step.new, 1)
		project.Restart()
		answers := strings.Join(facttext.Lines(project.Analyze(files), "gap"), "\n")
		if linked != step.linked || !strings.Contains(answers, step.answer) {
			t.Errorf("%s linked %d files, want %d and %q in:\n%s", step.new, linked, step.linked, step.answer, answers)
		}
	}
}

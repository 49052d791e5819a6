package link_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

// probe is a framework for fixtures. A call of probe.Ask.<question>(x) reports the model's
// answer about x as a gap, and a class marked @probe.Handles names its methods as handlers.
var probe = link.Framework{
	Stubs: `package probe;
class Ask {}
@interface Handles {}
class Query { @Identity Query where(String column); }`,
	Call: func(out *link.Out, call model.Call) {
		if call.On("probe.Ask") {
			out.GapAt(call.Expr, "answer", call.Name(), strings.Join(answer(call.Name(), call.Arg(0)), " | "))
		}
	},
	Class: func(out *link.Out, class *model.Class) {
		if handles := class.Annotations().Find("probe.Handles"); handles != nil {
			for _, m := range class.AllMethods() {
				out.Shard.Endpoints = append(out.Shard.Endpoints, fact.Endpoint{
					Method: "ANY", Path: "/" + handles.Text("value") + "/" + m.Name, Handler: out.MethodFor(class, m),
				})
			}
		}
	},
}

func answer(question string, e model.Expr) []string {
	switch question {
	case "type":
		return []string{e.Type().String()}
	case "actual":
		return spelled(e.Actual())
	case "texts":
		return spelled(stringvalue.Of(e))
	case "origins":
		return spelled(e.Origins())
	case "forever":
		e.Type()
		return append(answer(question, e), "")
	case "elements":
		elements, complete := e.Elements()
		return append(spelled(elements), fmt.Sprint("complete=", complete))
	}
	var calls []string
	for _, call := range e.CallsOn() {
		if call.Kind() == ir.Call && call.Method().IsLibrary() {
			calls = append(calls, call.Name()+fmt.Sprint(spelled(stringvalue.Of(call.Arg(0)))))
		}
	}
	return calls
}

func spelled[T fmt.Stringer](values []T) (texts []string) {
	for _, value := range values {
		texts = append(texts, strings.ReplaceAll(value.String(), "\n", `\n`))
	}
	return texts
}

type probeLane struct {
	*link.Linker
	linked *int
}

func newProbeLane() probeLane { return probeLane{link.New(probe), new(int)} }

func (l probeLane) Describe() lane.Description {
	return lane.Description{Name: "probe", Version: "0", Sources: l.Patterns(), Configuration: []string{"pom.xml"}}
}

func (l probeLane) Analyze(_ context.Context, run *lane.Run) error {
	err := l.Linker.Analyze(run)
	*l.linked = l.Linked()
	return err
}

func TestFixtures(t *testing.T) { lanetest.Golden(t, newProbeLane, "testdata") }

func TestIncrementalEqualsCold(t *testing.T) {
	for seed, path := range lanetest.Archives(t, "testdata") {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			project, files := lanetest.New(t, newProbeLane), lanetest.Files(t, path)
			project.RandomEdits(files, uint64(seed), 25)
		})
	}
}

func TestAnEditLinksOnlyWhatItCanAffect(t *testing.T) {
	files := map[string]string{
		"a/Util.java":     `package a; public class Util { public static void help() {} }`,
		"a/Caller.java":   `package a; class Caller { void run() { Util.help(); Missing.call(); } }`,
		"a/Sink.java":     `package a; class Sink { static void put(String s) { } }`,
		"a/Feeder.java":   `package a; class Feeder { void run() { Sink.put("x"); } }`,
		"b/Stranger.java": `package b; class Stranger { void run() {} }`,
	}
	var got int
	project := lanetest.New(t, func() probeLane { return probeLane{link.New(probe), &got} })
	project.Analyze(files)
	for _, step := range []struct {
		name, path, text string
		linked           int
	}{
		{"a body", "a/Util.java", `package a; public class Util { public static void help() { int x; } }`, 1},
		{"a new overload", "a/Util.java", `package a; public class Util { public static void help() {} static void help(int n) {} }`, 2},
		{"an unrelated method, field and import", "a/Util.java",
			`package a; import b.Stranger; public class Util { int n; public static void help() {} static void help(int n) {} void more(Stranger s) {} }`, 1},
		{"a class that was looked for", "a/Missing.java", `package a; class Missing { static void call() {} }`, 2},
		{"a body that starts to need its argument", "a/Sink.java", `package a; class Sink { static void put(String s) { probe.Ask.texts(s); } }`, 2},
		{"nothing", "b/Stranger.java", files["b/Stranger.java"], 0},
	} {
		files[step.path] = step.text
		project.Analyze(files)
		if got != step.linked || project.Parsed() != min(step.linked, 1) {
			t.Errorf("after editing %s: linked %d files and parsed %d, want %d linked", step.name, got, project.Parsed(), step.linked)
		}
	}
}

func TestANeedDiesOutInRecursion(t *testing.T) {
	const base = `abstract class Base { void a() { b(); } void b() { a(); %s } abstract void hook(); }`
	files := map[string]string{
		"Base.java": fmt.Sprintf(base, "hook();"),
		"Subs.java": `class One extends Base { void hook() {} void run() { a(); } } class Two extends Base { void hook() {} }`,
	}
	project := lanetest.New(t, newProbeLane)
	if copies := facttext.Lines(project.Analyze(files), "copy"); len(copies) != 2 {
		t.Fatalf("want copies of a and b for One, got %q", copies)
	}
	files["Base.java"] = fmt.Sprintf(base, "")
	if copies := facttext.Lines(project.Analyze(files), "copy"); len(copies) != 0 {
		t.Errorf("copies outlived their cause: %q", copies)
	}
}

func TestSavedFormsGiveTheSameFacts(t *testing.T) {
	clean := lanetest.Files(t, "testdata/values/texts.txtar")
	want := facttext.Lines(lanetest.New(t, newProbeLane).Analyze(clean))
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"GBK comment":  func(text string) string { return "/* \xd6\xd0\xce\xc4 */ " + text },
		"UTF-16":       func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" },
	} {
		files := maps.Clone(clean)
		for path, text := range files {
			files[path] = save(text)
		}
		if diff := facttext.Diff(want, facttext.Lines(lanetest.New(t, newProbeLane).Analyze(files))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

// A hub's subtypes are indexed by type argument, and their dependencies shared among callers.
func TestAHubWithManySubtypes(t *testing.T) {
	files := map[string]string{
		"Hub.java": `interface Hub<T> { void take(T t); }`,
		"Use.java": `class Use { void run(Hub<E7> hub) { hub.take(null); } }`,
	}
	for i := range 100 {
		files[fmt.Sprintf("H%d.java", i)] = fmt.Sprintf(`class E%d {} class H%[1]d implements Hub<E%[1]d> { public void take(E%[1]d e) {} }`, i)
	}
	project := lanetest.New(t, newProbeLane)
	expect := func(want ...string) {
		t.Helper()
		got := facttext.Lines(project.Analyze(files), "dispatches")
		got = slices.DeleteFunc(got, func(line string) bool { return !strings.HasPrefix(line, "dispatches Use") })
		if diff := facttext.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	expect("dispatches Use.run(Hub) -> H7.take(E7) EXACT L1 (override)")
	files["H9.java"] = `class H9 implements Hub<E7> { public void take(E7 e) {} }`
	expect("dispatches Use.run(Hub) -> H7.take(E7) SOUND_SET L1 (override)",
		"dispatches Use.run(Hub) -> H9.take(E7) SOUND_SET L1 (override)")
}

func TestManyOverridesAreListedOnce(t *testing.T) {
	files := map[string]string{
		"Job.java": `interface Job<T> { void run(); }`,
		"Use.java": `class Use { Job<?> any; Job<E3> one; void all() { any.run(); } void narrowed() { one.run(); } }`,
		"Odd.java": `class Odd { Job<Odd> job = new Job<Odd>() { public void run() {} }; }`,
	}
	const set = "any Job as Job.run()"
	want := []string{
		"dispatches Use.all() -> " + set + " SOUND_SET L1 (override)",
		"dispatches Use.all() -> Odd.job$1.run() SOUND_SET L1 (override)",
		"dispatches Use.narrowed() -> J3.run() EXACT L1 (override)",
	}
	for i := range 12 {
		files[fmt.Sprintf("J%d.java", i)] = fmt.Sprintf(`class E%d {} class J%[1]d implements Job<E%[1]d> { public void run() {} }`, i)
		want = append(want, fmt.Sprintf("dispatches %s -> J%d.run() SOUND_SET", set, i))
	}
	project := lanetest.New(t, newProbeLane)
	project.Expect(files, strings.Join(want, "\n"))
	project.RandomEdits(files, 1, 25)
}

package script_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

// repeated fills the format with each number below count and the one after it.
func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "%", fmt.Sprint(i+1)).Replace(format) + "\n")
	}
	return text.String()
}

func TestACapLeavesAGapAtTheCodeConcerned(t *testing.T) {
	for _, c := range []struct {
		of           string
		code         func(count int) string
		within, past int
	}{
		{"calls between a value and its use", func(n int) string {
			return "function f0(u) { sink(u) }" + repeated(n, "function f%(u) { f#(u) }") + fmt.Sprintf("function main() { f%d('/a') }", n)
		}, 7, 8},
		{"assignments to one variable or field", func(n int) string {
			return "function main() { let u;" + repeated(n, "if (x#) u = '/#';") + "sink(u) }"
		}, 24, 25},
		{"assignments that build on one property", func(n int) string {
			return "function main() { const o = { u: '/a' };" + repeated(n, "if (x#) o.u = '/#' + o.u;") + "sink(o.u) }"
		}, 2, 3},
		{"choices for one part of a string", func(n int) string {
			return "function main() { sink('/' + [" + repeated(n, "'t#',") + "][x]) }"
		}, 12, 13},
		{"possible values of one expression", func(n int) string {
			return "function main() { sink([" + repeated(n, "'/#',") + "][x]) }"
		}, 512, 600},
		{"supertypes of one class", func(n int) string {
			return "class C0 { m() {} }" + repeated(n, "class C% extends C# {}") + fmt.Sprintf("function main(c: C%d) { c.m() }", n)
		}, 63, 64},
		{"nested steps to follow one value", func(n int) string {
			return "const u0 = '/a';" + repeated(n, "const u% = u#;") + fmt.Sprintf("function main() { sink(u%d) }", n)
		}, 100, 300},
		{"objects within each other searched for functions", func(n int) string {
			return "const o0 = { f() {} };" + repeated(n, "const o% = { o: o# };") + fmt.Sprintf("function main() { use(o%d) }", n)
		}, 4, 5},
	} {
		for count, want := range map[int]bool{c.within: false, c.past: true} {
			shard := lanetest.New(t, newLane).Analyze(map[string]string{"a.ts": "import { sink } from 'net';" + c.code(count)})[0]
			got := slices.ContainsFunc(shard.Gaps, func(g fact.Gap) bool {
				return g.Kind == fact.GapCap && g.Name == c.of && g.From == "symbol:a.ts#main"
			})
			if got != want {
				t.Errorf("%s, at %d: the gaps are %v", c.of, count, shard.Gaps)
			}
		}
	}
}

func TestARememberedValueRepeatsItsCap(t *testing.T) {
	code := "import { sink } from 'net'; const u = '/' + [" + repeated(13, "'t#',") + "][x];" +
		"function one() { sink(u) } function two() { sink(u) } function three() { sink('/') }"
	var from []string
	for _, gap := range lanetest.New(t, newLane).Analyze(map[string]string{"a.ts": code})[0].Gaps {
		from = append(from, strings.TrimPrefix(gap.From, "symbol:a.ts#"))
	}
	if !slices.Equal(from, []string{"one", "two"}) {
		t.Errorf("gaps lead from %q", from)
	}
}

func TestLongChainsOfNamesAreFollowed(t *testing.T) {
	files := map[string]string{"m0.ts": "export function f() {}", "a.ts": "import { f } from './m100'; f()"}
	for i := range 100 {
		files[fmt.Sprintf("m%d.ts", i+1)] = fmt.Sprintf("export { f } from './m%d'", i)
	}
	lanetest.New(t, newLane).Expect(files, "references-call file:a.ts -> m0.ts#f L1 (import)")
}

func laneWith(framework script.Framework) func() *testLane {
	return func() *testLane {
		return &testLane{script.NewLinker(script.Config{Name: "test", Frameworks: []script.Framework{framework}}), new(int)}
	}
}

func TestAFaultCostsOneFile(t *testing.T) {
	type depth int
	var evaluate, share func(u *script.Unit, n int)
	evaluate = func(u *script.Unit, n int) { u.Eval(ir.Node{}, nil); evaluate(u, n+1) }
	share = func(u *script.Unit, n int) {
		script.Shared(u, depth(n), func(u *script.Unit) bool { share(u, n+1); return true })
	}
	inBad := func(fault func(*script.Unit, int)) func(*script.Unit) {
		return func(u *script.Unit) {
			if u.File.Path == "bad.ts" {
				fault(u, 0)
			}
		}
	}
	boom := inBad(func(*script.Unit, int) { panic("boom") })
	for name, framework := range map[string]script.Framework{
		"panic in a survey": {Survey: boom}, "panic in a link": {File: boom},
		"endless evaluation": {File: inBad(evaluate)}, "endless sharing": {File: inBad(share)},
	} {
		shards := lanetest.New(t, laneWith(framework)).Analyze(map[string]string{"bad.ts": "f()", "good.ts": "g()"})
		if bad, good := shards[0], shards[1]; bad.Status != fact.Partial || len(bad.Diagnostics) != 1 || good.Status != fact.Parsed {
			t.Errorf("%s: bad.ts is %q with %v, and good.ts is %q", name, bad.Status, bad.Diagnostics, good.Status)
		}
	}
}

// A framework may go from an imported node to the rest of its file, and then depends on that too.
func TestScanningAnImportedFileDependsOnAllOfIt(t *testing.T) {
	type scanKey struct{ n ir.Node }
	count := func(n ir.Node) string { return fmt.Sprint(len(slices.Collect(n.Parent().Children()))) }
	for _, scan := range []func(*script.Unit, ir.Node) string{
		func(_ *script.Unit, n ir.Node) string { return count(n) },
		func(u *script.Unit, n ir.Node) string {
			return script.Shared(u, scanKey{n}, func(*script.Unit) string { return count(n) })
		},
	} {
		project := lanetest.New(t, laneWith(script.Framework{Call: func(u *script.Unit, site *script.Site) bool {
			if site.Callee.Kind == eval.Function {
				u.Out.Requests = append(u.Out.Requests, fact.Request{From: u.From, URL: "/" + scan(u, site.Callee.Node)})
			}
			return false
		}}))
		files := repeatedFiles("import { f } from './lib'; f()")
		for statements := 1; statements <= 3; statements++ {
			files["lib.ts"] = "export function f() {}" + repeated(statements-1, "function g#() {}")
			for _, shard := range project.Analyze(files)[1:] {
				if url := shard.Requests[0].URL; url != fmt.Sprint("/", statements) {
					t.Errorf("%s sees %s of %d statements", shard.File, url, statements)
				}
			}
		}
	}
}

func repeatedFiles(text string) map[string]string {
	files := map[string]string{}
	for i := range 8 {
		files[fmt.Sprintf("user%d.ts", i)] = text
	}
	return files
}

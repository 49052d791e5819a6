package chain_test

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/lanetest"
)

var library = chain.Library{
	Starts: func(callee *eval.Value) bool { return callee.Is("lib", "make") },
	Ends:   func(method string) bool { return method == "run" },
	Forks:  []string{"fork"},
}

// spell writes an optional step with a question mark, and inner steps in braces.
func spell(u *script.Unit, steps chain.Steps) string {
	var words []string
	for _, s := range steps {
		word := s.Name + strings.Join(u.Arg(s.Args, 0).Constants(), "")
		if s.Optional {
			word += "?"
		}
		if s.Inner != nil {
			word += "{" + spell(u, s.Inner) + "}"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

type testLane struct{ *script.Linker }

func (testLane) Describe() lane.Description {
	return lane.Description{Name: "test", Version: "1", Sources: script.Sources, Configuration: modules.Configuration}
}

// TestChains reads the chain that the function f reports.
func TestChains(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"one expression": {`function f() { return make().a().b().run().then() }`, "a b run"},
		"variable":       {`function f() { const q = make().a(); q.b(); return q.run() }`, "a b run"},
		"branches":       {`function f(x) { let q = make(); if (x) q = q.a(); x && q.b(); q.c() }`, "a? b? c"},
		"joined again":   {`function f(x) { const q = make(); const r = x ? q.a() : q; r.b() }`, "a? b"},
		"loop": {
			`function f(xs) { const q = make(); xs.forEach(() => q.a()); for (const x of xs) q.b() }`, "a? b?",
		},
		"helper twice": {
			`const h = (q, n) => q.a(n); function f(x) { const q = make(); h(q, '1'); if (x) h(q, '2') }`, "a1 a2?",
		},
		"handed back": {
			`function h(q, x) { if (x) return q; return q } function f(x) { h(make(), x).b().run() }`, "b run",
		},
		"decided": {`function h(q, x) { if (x) q.a() } function f() { h(make().b(), false) }`, "b"},
		"made by helpers": {
			`function g() { const q = make(); q.a(); return q } function h() { const q = g(); q.b(); return q }
			async function f() { const q = await h(); q.c() }`, "a b c",
		},
		"recursion": {`function h(q) { q.a(); h(q) } function f() { h(make()) }`, "a"},
		"callbacks": {
			`function f() { make().a((q) => q.b()).c(function () { this.d() }).e(new Box((q) => q.g())) }`,
			"a{b} c{d} e{g}",
		},
		"fork": {`function f() { const q = make(); q.fork().a().run(); q.b() }`, "fork{a run} b"},
		"lost": {`function f(other) { const q = make().a(); other(q); return { q } }`, "a lost lost"},
	} {
		t.Run(name, func(t *testing.T) {
			report := func(u *script.Unit, site *script.Site) bool {
				for _, found := range library.At(u, site) {
					if !u.InCopy() && strings.HasSuffix(u.From, "#f") {
						text := spell(u, found.Steps) + strings.Repeat(" lost", len(found.Lost))
						u.Gap(fact.GapStatement, found.Start, "chain", text)
					}
				}
				return false
			}
			project := lanetest.New(t, func() testLane {
				return testLane{script.NewLinker(script.Config{Name: "test",
					Frameworks: []script.Framework{{Call: report}}})}
			})
			var got []string
			sources := map[string]string{"a.ts": "import { make, Box } from 'lib';" + c.code}
			for _, shard := range project.Analyze(sources) {
				for _, gap := range shard.Gaps {
					if gap.Name == "chain" {
						got = append(got, gap.Reason)
					}
				}
			}
			if len(got) != 1 || got[0] != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

package gate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A batch is some files that are alike. Each has one function, one statement and one call to the hub.
type batch struct {
	name, lane, hash string
	count            int
	status           fact.Status
	badSQL, badCall  bool
}

var hub = batch{name: "hub", count: 1}

func runOf(inputs string, batches ...batch) Run {
	part := &graph.Part{}
	var files []graph.File
	for _, b := range batches {
		for i := range b.count {
			path := fmt.Sprint(b.name, i)
			files = append(files, graph.File{Path: path, Lane: "one" + b.lane, Status: b.status, Hash: b.hash})
			if b.status != fact.Parsed {
				continue
			}
			symbol, statement := "symbol:"+path, "statement:"+path
			part.Nodes = append(part.Nodes, graph.Node{ID: symbol, Kind: graph.KindSymbol, File: path}, graph.Node{ID: statement, Kind: graph.KindStatement, File: path})
			if b.badSQL {
				part.Gaps = append(part.Gaps, graph.Gap{Kind: fact.GapSQL, From: statement})
			}
			if b.badCall {
				part.Gaps = append(part.Gaps, graph.Gap{Kind: fact.GapCall, From: symbol})
			} else {
				part.Links = append(part.Links, graph.Link{From: symbol, To: "symbol:hub0", Type: graph.Calls, Grade: graph.Exact})
			}
		}
	}
	g := graph.NewAssembler().Assemble([]*graph.Part{part}, files, nil)
	return Run{Inputs: inputs, Engine: "engine", Digest: g.StructureDigest(), Figures: Measure(g)}
}

func upgraded(r Run) Run {
	r.Engine = "another"
	return r
}

func reconfigured(r Run) Run {
	r.Settings = "other"
	return r
}

func TestJudge(t *testing.T) {
	a, b := batch{name: "a", count: 20}, batch{name: "b", count: 40}
	accepted := runOf("before", hub, a, b)
	encoded, _ := accepted.Encode()
	stored, err := Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		candidate  Run
		limits     Thresholds
		want       string
		conflicted string
		// needsGraph marks a fall that a stored baseline cannot tell from ordinary work.
		needsGraph bool
	}{
		"the same again":         {candidate: runOf("before", hub, a, b)},
		"same inputs, new graph": {candidate: runOf("before", hub, a), want: "nondeterministic"},
		"edited files stop parsing": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, status: fact.Failed, hash: "edited"}, b),
			want:      "files parsed fell from 100% to 67%, with 20 files worse than before; the edited files are a0, a1, a10",
		},
		"a new lane build parses less": {
			candidate: upgraded(runOf("before", hub, batch{name: "a", count: 20, status: fact.Failed}, b)),
			want:      "the worst unedited files are a0, a1, a10, a11, a12 and 15 more",
		},
		"a setting stops statements parsing": {
			candidate: reconfigured(runOf("after", hub, batch{name: "a", count: 20, badSQL: true}, b)),
			want:      "statements parsed fell",
		},
		"one edit spreads to every statement": {
			candidate: runOf("after", batch{name: "hub", count: 1, hash: "edited"}, batch{name: "b", count: 40, badSQL: true}),
		},
		"a merge leaves conflicts": {
			candidate:  runOf("after", hub, a, batch{name: "b", count: 40, status: fact.Partial, hash: "edited"}),
			conflicted: "b",
		},
		"conflicts excuse no other file": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, status: fact.Partial, hash: "edited"},
				batch{name: "b", count: 40, status: fact.Partial, hash: "edited"}),
			conflicted: "b", want: "with 20 files worse",
		},
		"new files do not parse": {candidate: runOf("after", hub, a, b, batch{name: "c", count: 200, status: fact.Failed})},
		"calls stop resolving": {
			candidate: upgraded(runOf("after", hub, batch{name: "a", count: 20, badCall: true}, b)), want: "calls resolved fell",
		},
		"the lane loses an unchanged declaration": {
			candidate: upgraded(runOf("after", batch{name: "hub", count: 1, status: fact.Partial}, a, batch{name: "b", count: 40, badCall: true})),
			want:      "calls resolved fell",
		},
		"calls stop resolving in edited files": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, badCall: true, hash: "edited"}, b),
			want:      "calls resolved fell", needsGraph: true,
		},
		"too few files": {candidate: runOf("after", hub, batch{name: "a", count: 19, status: fact.Failed, hash: "edited"})},
		"too small a fall": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, status: fact.Failed, hash: "edited"}, b), limits: Thresholds{Fall: 0.5},
		},
		"the profile's thresholds": {
			candidate: runOf("after", hub, batch{name: "a", count: 5, status: fact.Failed, hash: "edited"}, b),
			limits:    Thresholds{Fall: 0.1, Files: 5}, want: "files parsed fell",
		},
		"a feature is deleted":        {candidate: runOf("after", hub, a)},
		"what all call is deleted":    {candidate: runOf("after", batch{name: "b", count: 40, badCall: true})},
		"what all call is half typed": {candidate: runOf("after", batch{name: "hub", count: 1, status: fact.Partial, hash: "edited"}, batch{name: "b", count: 40, badCall: true})},
		"a poor lane is added":        {candidate: runOf("after", hub, a, b, batch{name: "c", lane: "other", count: 200, status: fact.Partial})},
		"a poor lane takes over":      {candidate: runOf("after", hub, a, batch{name: "b", lane: "other", count: 40, badCall: true})},
		"another branch's code":       {candidate: runOf("after", hub, batch{name: "c", count: 60, badCall: true})},
	} {
		expect := func(against string, baseline Run, want string) {
			err := Judge(baseline, c.candidate, c.limits, func(path string) bool { return path[:1] == c.conflicted })
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s, against the %s: got %v, want %q", name, against, err, want)
			}
		}
		expect("pack", accepted, c.want)
		if c.needsGraph {
			c.want = ""
		}
		expect("stored baseline", stored, c.want)
	}
}

func TestALaterBaselineIsNotMisread(t *testing.T) {
	if _, err := Decode([]byte(`{"version":2,"files":{}}`)); err == nil || !strings.Contains(err.Error(), "later Cascade") {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstBaselineFormatOpens(t *testing.T) {
	run, err := Decode([]byte(`{"version":1,"inputs":"i","engine":"e","digest":"d","files":[` +
		`{"path":"A.java","lane":"java","hash":"00","parsed":[1,1],"statements":[2,3],"calls":[4,5]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := run.Figures.Quality(), (Quality{Share{1, 1}, Share{2, 3}, Share{4, 5}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConflictMarkers(t *testing.T) {
	for text, want := range map[string]bool{
		"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n":                        true,
		"<<<<<<< ours\r\nb\r\n||||||| base\r\n=======\r\n>>>>>>> theirs\r\n": true,
		"Title\n=======\n// <<<<<<< and >>>>>>> mark a conflict\n":           false,
	} {
		if HasConflictMarkers([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

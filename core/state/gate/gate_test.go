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

func TestJudge(t *testing.T) {
	a, b := batch{name: "a", count: 20}, batch{name: "b", count: 40}
	accepted := runOf("before", hub, a, b)
	encoded, _ := accepted.Encode()
	stored, err := Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		candidate Run
		limits    Thresholds
		want      string
		// needsGraph marks a fall that a stored baseline cannot tell from ordinary work.
		needsGraph bool
	}{
		"the same again":         {candidate: runOf("before", hub, a, b)},
		"same inputs, new graph": {candidate: runOf("before", hub, a), want: "nondeterministic"},
		"files stop parsing": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, status: fact.Failed}, b),
			want:      "files parsed fell from 100% to 67%, with 20 files worse than before; the worst are a0, a1, a10",
		},
		"statements stop parsing": {candidate: runOf("after", hub, batch{name: "a", count: 20, badSQL: true}, b), want: "statements parsed fell"},
		"calls stop resolving":    {candidate: runOf("after", hub, batch{name: "a", count: 20, badCall: true}, b), want: "calls resolved fell"},
		"the lane loses an unchanged declaration": {
			candidate: runOf("after", batch{name: "hub", count: 1, status: fact.Partial}, a, batch{name: "b", count: 40, badCall: true}),
			want:      "calls resolved fell",
		},
		"calls stop resolving beside an edit": {
			candidate: runOf("after", hub, batch{name: "a", count: 20, badCall: true}, batch{name: "b", count: 40, hash: "edited"}),
			want:      "calls resolved fell", needsGraph: true,
		},
		"too few files":    {candidate: runOf("after", hub, batch{name: "a", count: 19, status: fact.Failed})},
		"too small a fall": {candidate: runOf("after", hub, batch{name: "a", count: 20, status: fact.Failed}, b, batch{name: "c", count: 40})},
		"the profile's thresholds": {
			candidate: runOf("after", hub, batch{name: "a", count: 5, status: fact.Failed}, b), limits: Thresholds{Fall: 0.1, Files: 5}, want: "files parsed fell",
		},
		"a feature is deleted":        {candidate: runOf("after", hub, a)},
		"what all call is deleted":    {candidate: runOf("after", batch{name: "b", count: 40, badCall: true})},
		"what all call is half typed": {candidate: runOf("after", batch{name: "hub", count: 1, status: fact.Partial, hash: "edited"}, batch{name: "b", count: 40, badCall: true})},
		"a poor lane is added":        {candidate: runOf("after", hub, a, b, batch{name: "c", lane: "other", count: 200, status: fact.Partial})},
		"a poor lane takes over":      {candidate: runOf("after", hub, a, batch{name: "b", lane: "other", count: 40, badCall: true})},
		"another branch's code":       {candidate: runOf("after", hub, batch{name: "c", count: 60, badCall: true})},
	} {
		expect := func(against string, baseline Run, want string) {
			err := Judge(baseline, c.candidate, c.limits)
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

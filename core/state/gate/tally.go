package gate

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The figures, as positions in a tally.
const (
	filesParsed = iota
	statementsParsed
	callsResolved
	figureCount
)

var figureNames = [figureCount]string{"files parsed", "statements parsed", "calls resolved"}

// A tally holds one file's part in each figure.
type tally struct {
	path, lane, hash string
	shares           [figureCount]Share
}

// Figures are the quality of one graph, file by file.
type Figures struct {
	graph *graph.Graph // nil in a stored baseline
	files []*tally     // ordered by path
	// byPath indexes files.
	byPath map[string]*tally
}

// hashDigits is how much of a file's hash it takes to tell an edit. Stored baselines fix it.
const hashDigits = 16

// Measure reads the figures from a graph.
func Measure(g *graph.Graph) *Figures {
	f := &Figures{graph: g, byPath: map[string]*tally{}}
	for file := range g.Files() {
		t := &tally{path: file.Path, lane: file.Lane, hash: file.Hash[:min(hashDigits, len(file.Hash))]}
		if file.Status != fact.Skipped && file.Status != fact.Unrelated {
			t.shares[filesParsed].count(file.Status == fact.Parsed)
		}
		f.add(t)
	}
	of := f.tallyOfNode()
	unparsed := map[graph.Ref]bool{}
	for from, gap := range g.Gaps() {
		if gap.Kind == fact.GapCall && from != graph.None {
			of(from).shares[callsResolved].count(false)
		} else if gap.Kind == fact.GapSQL {
			unparsed[from] = true
		}
	}
	for statement := range g.OfKind(graph.KindStatement) {
		of(statement).shares[statementsParsed].count(!unparsed[statement])
	}
	for _, edge := range g.Edges() {
		if edge.Type == graph.Calls {
			of(edge.From).shares[callsResolved].count(true)
		}
	}
	return f
}

func (f *Figures) add(t *tally) {
	f.files = append(f.files, t)
	f.byPath[t.path] = t
}

// tallyOfNode returns a look-up of the tally that a node counts towards. Copies
// count nowhere, for they would weigh a file by the number of its callers.
func (f *Figures) tallyOfNode() func(graph.Ref) *tally {
	nowhere := &tally{}
	last, lastTally := graph.None, nowhere
	return func(n graph.Ref) *tally {
		if f.graph.Original(n) != n {
			return nowhere
		}
		if file := f.graph.FileOf(n); file != last {
			last, lastTally = file, f.byPath[f.graph.Path(n)]
			if lastTally == nil {
				lastTally = nowhere
			}
		}
		return lastTally
	}
}

// Quality sums the figures over all files.
func (f *Figures) Quality() Quality {
	var sums [figureCount]Share
	for _, t := range f.files {
		for i := range sums {
			sums[i].add(t.shares[i])
		}
	}
	return Quality{Files: sums[filesParsed], Statements: sums[statementsParsed], Calls: sums[callsResolved]}
}

func (s *Share) count(understood bool) {
	s.Total++
	if understood {
		s.Understood++
	}
}

func (s *Share) add(other Share) {
	s.Understood += other.Understood
	s.Total += other.Total
}

func (s Share) missed() int { return s.Total - s.Understood }

func (s Share) ratio() float64 { return float64(s.Understood) / float64(max(s.Total, 1)) }

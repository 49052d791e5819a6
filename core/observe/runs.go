package observe

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

// A run is one request, message or job.
type run struct {
	*start
	queries map[sentBy]int
	// caller is the run that this one lies in, and isRemote says that a request or message lies between the two.
	caller   *run
	isRemote bool
	// isWrapper says that another run in the same process tells better what was served.
	isWrapper bool

	// ran holds those of the sources that did.
	ran []graph.Ref
}

// A sentBy is a query, with the filter or aspect in whose span it lies, or None.
type sentBy struct {
	query  int32
	around graph.Ref
}

// A place is where in its trace a span lies.
type place struct {
	run      *run
	around   graph.Ref
	isRemote bool
}

// A forest finds the runs in one bucket of records.
type forest struct {
	records map[uint64]record
	starts  []start
	// below holds the place of each span's children.
	below map[uint64]place
	runs  []*run
}

// runsIn returns the runs, callers first, and the queries that lie in none.
func runsIn(records map[uint64]record, starts []start) (runs []*run, loose map[int32]int) {
	f := &forest{records: records, starts: starts, below: make(map[uint64]place, len(records))}
	loose = map[int32]int{}
	for id, r := range records {
		at := f.placeBelow(id)
		switch {
		case r.kind != querySpan:
		case at.run == nil:
			loose[r.value]++
		default:
			at.run.queries[sentBy{r.value, at.around}]++
		}
	}
	return f.runs, loose
}

func (f *forest) placeBelow(id uint64) place {
	nowhere := place{around: graph.None}
	var chain []record
	at, isKnown := f.below[id]
	for !isKnown {
		r, isRecorded := f.records[id]
		if !isRecorded {
			at = nowhere
			break
		}
		f.below[id] = nowhere // which ends a cycle of parents
		chain, id = append(chain, r), r.parent
		at, isKnown = f.below[id]
	}
	for _, c := range slices.Backward(chain) {
		at = f.enter(at, c)
		f.below[c.id] = at
	}
	return at
}

func (f *forest) enter(at place, r record) place {
	switch r.kind {
	case sendingSpan:
		at.isRemote = true
	case aroundSpan:
		at.around = graph.Ref(r.value)
	case startSpan:
		inner := &run{start: &f.starts[r.value], queries: map[sentBy]int{}, caller: at.run}
		if at.run != nil {
			inner.isRemote = at.isRemote || at.run.service != inner.service
			if !inner.isRemote && (inner.sources == nil || inner.start == at.run.start) {
				return at // two libraries have each made a span of one request
			}
			at.run.isWrapper = at.run.isWrapper || !inner.isRemote
		}
		f.runs = append(f.runs, inner)
		return place{run: inner, around: graph.None}
	case plainSpan, querySpan:
	}
	return at
}

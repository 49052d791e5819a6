//go:build unix

package witness

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// An exercise is all that is known of one endpoint: what was predicted, and what its calls did.
type exercise struct {
	id string
	prediction
	calls []call
	// traced is what its SQL named, and changed what happened to rows.
	traced, changed accesses
}

func judge(t *testing.T, g *graph, calls []call, traceFile string) {
	// Every prediction is taken first: once Cascade has observed a link, it lists it.
	exercises := map[string]*exercise{}
	for _, endpoint := range g.ask("browse", "endpoint", "--no-watch").Nodes.Rows {
		exercises[endpoint.ID] = &exercise{
			id:         endpoint.ID,
			prediction: g.predict(endpoint.ID),
			traced:     accesses{},
			changed:    accesses{},
		}
	}
	for _, c := range calls {
		e := exercises[g.ask("flow", "endpoint:"+c.endpoint, "--no-watch").Target.ID]
		e.calls = append(e.calls, c)
	}

	observed := g.ask("observe", traceFile)
	for _, l := range observed.Missed.Rows {
		t.Errorf("not predicted: %s ran %v on %s", l.From, l.Access, l.To)
	}
	for _, l := range observed.limits {
		t.Errorf("not observed: %s %q", l.Message, l.Examples) // whatever was left out could hide a miss
	}
	if len(observed.Confirmed.Rows) == 0 {
		t.Fatal("the traces confirm nothing")
	}
	for _, l := range observed.Confirmed.Rows {
		if e := exercises[l.From]; e != nil {
			e.traced.add(l.To, l.Access...)
		}
	}

	var total figures
	for _, id := range slices.Sorted(maps.Keys(exercises)) {
		e := exercises[id]
		if len(e.calls) == 0 {
			t.Errorf("no request calls %s", id)
			continue
		}
		e.gatherChanges()
		e.judgeReads(t)
		e.judgeChanges(t)
		e.judgeExact(t)
		total.add(e)
	}
	total.log(t, observed)
}

// gatherChanges counts an uncertain change only where the SQL gave the column a value. Otherwise every column of a
// new row would pass for written.
func (e *exercise) gatherChanges() {
	for _, c := range e.calls {
		for _, change := range c.changes {
			if !change.uncertain || e.traced.has(change.target, "write") {
				e.changed.add(change.target, change.access)
			}
		}
	}
}

// judgeReads fails where SQL read what the graph only says is written. The opposite is no fault: an insert may list a
// column that it gives no value.
func (e *exercise) judgeReads(t *testing.T) {
	for _, id := range slices.Sorted(maps.Keys(e.traced)) {
		if isColumn(id) && e.traced.has(id, "read") && !e.whole.has(id, "read") {
			t.Errorf("read not predicted: %s read %s, and the graph has %v", e.id, id, e.whole[id])
		}
	}
}

// judgeChanges fails where rows changed and the graph has no write or delete. A rewrite does not do.
func (e *exercise) judgeChanges(t *testing.T) {
	reported := map[change]bool{}
	for _, c := range e.calls {
		for _, change := range c.changes {
			if change.uncertain || reported[change] || e.whole.has(change.target, change.access) {
				continue
			}
			reported[change] = true
			predicted := e.whole[strings.ToLower(change.target)]
			t.Errorf("change not predicted: %s did %s, and the graph has %v", c, change, predicted)
		}
	}
}

// judgeExact fails where the graph is certain of something that no call did.
func (e *exercise) judgeExact(t *testing.T) {
	for _, id := range slices.Sorted(maps.Keys(e.exact)) {
		switch {
		case !e.ran(id):
			t.Errorf("EXACT but never ran: %s has %v on %s", e.id, e.exact[id], id)
		case e.exact.has(id, "write") && !e.changed.has(id, "write"):
			t.Errorf("EXACT write but never changed: %s has write on %s", e.id, id)
		case e.exact.has(id, "delete") && !e.changed.has(id, "delete"):
			t.Errorf("EXACT delete but no row went: %s has delete on %s", e.id, id)
		}
	}
}

// ran reports whether a call touched a table or column. What a cascading key or a trigger reads is in no trace, so
// a table that changed in a way that no SQL accounts for stands for its columns.
func (e *exercise) ran(id string) bool {
	if e.traced.names(id) || e.changed.names(id) {
		return true
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(id, "column:"), ".")
	table := "table:" + name
	return slices.ContainsFunc(e.changed[table], func(access string) bool { return !e.traced.has(table, access) })
}

func isColumn(id string) bool { return strings.HasPrefix(id, "column:") }

// figures count pairs of an endpoint and a column.
type figures struct {
	endpoints       int
	predicted, ran  int
	writes, changed int
}

func (f *figures) add(e *exercise) {
	f.endpoints++
	for id := range e.own {
		if !isColumn(id) {
			continue
		}
		f.predicted++
		if e.ran(id) {
			f.ran++
		}
		if e.own.has(id, "write") {
			f.writes++
			if e.changed.has(id, "write") {
				f.changed++
			}
		}
	}
}

func (f *figures) log(t *testing.T, observed answer) {
	columns := func(links []link) int {
		return len(slices.DeleteFunc(slices.Clone(links), func(l link) bool { return !isColumn(l.To) }))
	}
	confirmed, missed := columns(observed.Confirmed.Rows), columns(observed.Missed.Rows)
	t.Logf("%d endpoints; columns: %d of %d observed were predicted, %d of %d predicted ran, %d of %d writes changed",
		f.endpoints, confirmed, confirmed+missed, f.ran, f.predicted, f.changed, f.writes)
}

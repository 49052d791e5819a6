package query

import (
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// guess stands in for a statement that did not parse: every name after a word
// that introduces tables may be one, and every other name a column.
func guess(tokens sqlscan.Tokens) *Query {
	q := &Query{Loose: true}
	var clauses clauseTracker
	var written []Column
	for i := 0; i < len(tokens); i++ {
		t, before := tokens[i], tokens.At(i-1)
		clause := clauses.step(t)
		if !t.IsName() || t.Is(joiningWords...) {
			continue
		}
		name, end := dottedName(tokens, i)
		column := Column{Table: catalog.Name{Name: name.Schema}, Name: name.Name}
		switch {
		case before.Is("from", "join", "into") || before.Is("update") && clause == "update" ||
			before.Is(",") && clause == "from":
			q.From = append(q.From, &Source{Table: name, Alias: aliasAt(tokens, end)})
		case clause == "into" || clause == "set" && before.Is("set", "update", ",") && tokens.At(end).Is("="):
			written = append(written, column)
		case !tokens.At(end).Is("("):
			q.Where.Columns = append(q.Where.Columns, column)
		}
		i = end - 1
	}
	switch first := tokens.At(0); {
	case first.Is("insert", "replace", "merge"):
		q.Writes = []Write{{Op: Insert, Columns: written, Positional: written == nil}}
	case first.Is("delete"):
		q.Writes = []Write{{Op: Delete}}
	case written != nil:
		q.Writes = []Write{{Op: Update, Columns: written}}
	}
	return q
}

func aliasAt(tokens sqlscan.Tokens, i int) string {
	if tokens.At(i).Is("as") {
		i++
	}
	if t := tokens.At(i); t.IsName() && startsOperand(t) {
		return t.Value()
	}
	return ""
}

// dottedName returns the last two parts of the name at i, and its end.
func dottedName(tokens sqlscan.Tokens, i int) (catalog.Name, int) {
	name, end := catalog.NameAt(tokens, i)
	return catalog.Name{Schema: markHoles(name.Schema), Name: markHoles(name.Name)}, end
}

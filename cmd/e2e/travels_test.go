package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// travelsCommand prints, for each column, who writes it and where its value travels, in sorted lines.
// A "?" marks a writer that is not certain, and a "~" a value that is only computed from the other.
func travelsCommand(ts *testscript.TestScript, _ bool, columns []string) {
	var text strings.Builder
	for _, column := range columns {
		var lines []string
		for _, row := range listsOf(ts, "impact", column, "--access", "write")["endpoints"] {
			lines = append(lines, "write "+withoutKind(row.ID)+markIf(row.Grade != "EXACT", " ?"))
		}
		for list, rows := range listsOf(ts, "lineage", column) {
			for _, row := range rows {
				if line := row.spell(list); line != "" {
					lines = append(lines, strings.TrimSuffix(list, "s")+" "+line+markIf(row.Derived, " ~"))
				}
			}
		}
		slices.Sort(lines)
		fmt.Fprintln(&text, strings.Join(slices.Insert(slices.Compact(lines), 0, column), "\n  "))
	}
	fmt.Fprint(ts.Stdout(), text.String())
}

type travelRow struct {
	ID, Grade, Endpoint, Path, File, Kind, Name string
	Line                                        int
	Derived                                     bool
}

func (r travelRow) spell(list string) string {
	switch list {
	case "requests", "responses":
		return strings.TrimSpace(withoutKind(r.Endpoint) + " " + r.Path)
	case "columns":
		return withoutKind(r.ID)
	case "bindings":
		return fmt.Sprintf("%s:%d", path.Base(r.File), r.Line)
	case "outputs", "unfollowed":
		return strings.TrimSpace(r.Kind + " " + r.Name)
	}
	return ""
}

func listsOf(ts *testscript.TestScript, args ...string) map[string][]travelRow {
	ts.Check(ts.Exec("cascade", append(args, "--json", "--limit", "100")...))
	var result struct{ Answer map[string]json.RawMessage }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	lists := map[string][]travelRow{}
	for name, raw := range result.Answer {
		var page struct{ Rows []travelRow }
		if json.Unmarshal(raw, &page) == nil {
			lists[name] = page.Rows
		}
	}
	return lists
}

func withoutKind(id string) string {
	_, name, _ := strings.Cut(id, ":")
	return name
}

func markIf(holds bool, mark string) string {
	if holds {
		return mark
	}
	return ""
}

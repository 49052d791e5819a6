package catalog_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cascade-graph/cascade/core/tools"
)

type question struct {
	tool      string
	arguments map[string]any
}

var pagedQuestions = []question{
	{"session_briefing", nil},
	{"architecture", map[string]any{"depth": 2}},
	{"code_search", map[string]any{"query": "r"}},
	{"file_outline", map[string]any{"file": "StoredOrders.java"}},
	{"code_context", map[string]any{"query": "order"}},
	{"code_trace", map[string]any{"symbol": "StoredOrders.discount", "depth": 4}},
	{"overview", nil},
	{"browse", map[string]any{"kind": "symbol"}},
	{"impact", map[string]any{"target": "orders", "links": true}},
	{"flow", map[string]any{"target": "screen:/orders/{id}"}},
	{"coupling", map[string]any{"mode": "heuristic"}},
	{"transactions", nil},
	{"erd", map[string]any{"table": "users"}},
}

type page struct {
	Rows []json.RawMessage
	tools.Extent
}

type pager struct {
	t       *rapid.T
	service *tools.Service
	question
}

// ask returns the answer's pages, or the least budget if it was refused for too small a one.
func (p pager) ask(limit, maxBytes int, list string, offset int) (pages map[string]page, least int) {
	arguments := map[string]any{"limit": limit, "maxBytes": maxBytes, "list": list, "offset": offset}
	maps.Copy(arguments, p.arguments)
	response := p.service.Call(p.t.Context(), p.tool, tools.Marshal(arguments), nil)
	if err := response.Error; err != nil {
		if _, scanned := fmt.Sscanf(err.Remedy, "give `maxBytes=%d`", &least); err.Code != tools.BadArgument || scanned != nil {
			p.t.Fatalf("%s", response.JSON())
		}
		return nil, least
	}
	var envelope struct{ Answer json.RawMessage }
	var fields map[string]json.RawMessage
	if json.Unmarshal(response.JSON(), &envelope) != nil || json.Unmarshal(envelope.Answer, &fields) != nil || len(envelope.Answer) > maxBytes {
		p.t.Fatalf("want an answer of at most %d bytes, got %s", maxBytes, response.JSON())
	}
	pages = map[string]page{}
	for name, field := range fields {
		var got page
		if json.Unmarshal(field, &got) == nil && got.Rows != nil {
			if len(got.Rows) > limit || got.Total != got.Omitted+len(got.Rows) || (got.Total == 0) != (got.Empty != "") {
				p.t.Fatalf("%s is no page of at most %d rows: %s", name, limit, field)
			}
			pages[name] = got
		}
	}
	return pages, 0
}

// follow collects a list from its first page on, doing only what each answer says.
func (p pager) follow(list string, at page, limit, maxBytes int) []json.RawMessage {
	rows := at.Rows
	for at.NextOffset > 0 || at.Retry != nil {
		offset := at.NextOffset
		if at.Retry != nil {
			offset, maxBytes = at.Retry.Offset, maxBytes+rapid.IntRange(1, 300).Draw(p.t, "raise")
		}
		pages, least := p.ask(limit, maxBytes, list, offset)
		if least > 0 {
			maxBytes = least
			continue
		}
		if len(pages) != 1 {
			p.t.Fatalf("list %s came with others", list)
		}
		at = pages[list]
		rows = append(rows, at.Rows...)
	}
	return rows
}

// identities drops the nested list of code_context's rows, which limit bounds too.
func identities(rows []json.RawMessage) []string {
	var texts []string
	for _, row := range rows {
		text, _, _ := strings.Cut(string(row), `"relationships"`)
		texts = append(texts, text)
	}
	return texts
}

func TestPagingYieldsEachRowOnce(t *testing.T) {
	service := shopService(t)
	for _, q := range pagedQuestions {
		t.Run(q.tool, rapid.MakeCheck(func(t *rapid.T) {
			p := pager{t, service, q}
			limit, maxBytes := rapid.IntRange(1, 40).Draw(t, "limit"), rapid.IntRange(1, 6000).Draw(t, "maxBytes")
			whole, _ := p.ask(tools.MaxLimit, tools.MaxAnswerBytes, "", 0)
			first, least := p.ask(limit, maxBytes, "", 0)
			if least > 0 {
				if _, again := p.ask(limit, least-1, "", 0); again != least {
					t.Fatalf("%d was named as the least budget, and then %d", least, again)
				}
				maxBytes = least
				first, _ = p.ask(limit, maxBytes, "", 0)
			}
			if len(first) != len(whole) || len(whole) == 0 {
				t.Fatalf("got %d lists, want %d", len(first), len(whole))
			}
			for _, list := range slices.Sorted(maps.Keys(whole)) {
				if diff := cmp.Diff(identities(whole[list].Rows), identities(p.follow(list, first[list], limit, maxBytes))); diff != "" {
					t.Fatalf("%s (-whole +paged):\n%s", list, diff)
				}
			}
		}))
	}
}

func TestLongListStarvesNoOther(t *testing.T) {
	var envelope struct {
		Answer struct{ Statements, Endpoints, Entries, Screens, Symbols, Tests page }
	}
	response := shopService(t).Call(t.Context(), "impact", []byte(`{"target":"orders","maxBytes":2000}`), nil).JSON()
	if err := json.Unmarshal(response, &envelope); err != nil {
		t.Fatal(err)
	}
	a := envelope.Answer
	if !a.Symbols.ByteLimited || slices.ContainsFunc([]page{a.Statements, a.Endpoints, a.Entries, a.Screens, a.Symbols, a.Tests}, func(p page) bool { return len(p.Rows) == 0 }) {
		t.Errorf("want a tight budget to leave a row in each list, got %s", response)
	}
}

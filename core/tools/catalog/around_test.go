package catalog_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/catalog"
)

// guardedShop has two endpoints behind a filter that reads a key. One of them queues mail, and calls an advised method.
func guardedShop(part *graph.Part) {
	for id, kind := range map[string]graph.Kind{
		"endpoint:GET /a": graph.KindEndpoint, "endpoint:GET /b": graph.KindEndpoint,
		"symbol:filter": graph.KindSymbol, "symbol:advice": graph.KindSymbol, "symbol:advised": graph.KindSymbol,
		"symbol:listener": graph.KindSymbol, "table:keys": graph.KindTable, "table:mail": graph.KindTable,
		"table:drafts": graph.KindTable,
	} {
		part.Nodes = append(part.Nodes, graph.Node{ID: id, Kind: kind, Name: id})
	}
	link := func(from string, how graph.EdgeType, to, rule string, flags graph.Flags) graph.Link {
		return graph.Link{From: from, To: to, Type: how, Grade: graph.Exact, Rule: rule, Flags: flags}
	}
	var lists graph.AroundLists
	for _, around := range []graph.Link{
		link("endpoint:GET /a", graph.Around, "symbol:filter", "filter", 0),
		link("endpoint:GET /b", graph.Around, "symbol:filter", "filter", 0),
		link("symbol:advised", graph.Around, "symbol:advice", "aspect", 0),
	} {
		merged := lists.Merge(part, []graph.Link{around})
		part.Links = append(part.Links, merged)
	}
	part.Links = append(part.Links,
		link("symbol:filter", graph.Reads, "table:keys", "", 0),
		link("endpoint:GET /a", graph.HandledBy, "symbol:advised", "", 0),
		link("symbol:advised", graph.Writes, "table:drafts", "", 0),
		link("symbol:advised", graph.Dispatches, "symbol:listener", "", graph.Async),
		link("symbol:listener", graph.Reads, "table:drafts", "", 0),
		link("symbol:listener", graph.Writes, "table:mail", "", 0),
	)
}

func TestAroundAndAsync(t *testing.T) {
	service := tools.NewService(catalog.All(), editedShop(t, guardedShop))
	for _, c := range []struct {
		tool, arguments, list string
		want                  []string
	}{
		{"flow", `{"target":"GET /a"}`, "tables", []string{"table:drafts", "table:mail (async)"}},
		{"flow", `{"target":"GET /a"}`, "around", []string{
			"symbol:filter (filter, with 2 endpoints)", "symbol:advice (aspect, with 1 endpoint)",
		}},
		{"flow", `{"target":"GET /b"}`, "tables", nil},
		{"flow", `{"target":"GET /b","around":true}`, "tables", []string{"table:keys"}},
		{"impact", `{"target":"table:keys"}`, "endpoints", nil},
		{"impact", `{"target":"table:keys"}`, "around", []string{"symbol:filter (filter, with 2 endpoints)"}},
		{"impact", `{"target":"table:keys","around":true}`, "endpoints", []string{"endpoint:GET /a", "endpoint:GET /b"}},
		{"impact", `{"target":"table:mail"}`, "endpoints", []string{"endpoint:GET /a (async)"}},
		{"impact", `{"target":"table:drafts"}`, "endpoints", []string{"endpoint:GET /a"}},
		{"impact", `{"target":"table:drafts"}`, "around", nil},
	} {
		response := service.Call(t.Context(), c.tool, []byte(c.arguments), nil)
		var whole struct{ Answer map[string]json.RawMessage }
		if err := json.Unmarshal(response.JSON(), &whole); err != nil || response.Error != nil {
			t.Fatalf("%s %s: %s", c.tool, c.arguments, response.JSON())
		}
		var page struct{ Rows []tools.Row }
		_ = json.Unmarshal(whole.Answer[c.list], &page) // an absent list has no rows
		var got []string
		for _, row := range page.Rows {
			if row.Aside() != "" {
				row.ID += " " + row.Aside()
			}
			got = append(got, row.ID)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s of %s %s (-want +got):\n%s", c.list, c.tool, c.arguments, diff)
		}
	}
}

package catalog_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/catalog"
	"github.com/cascade-graph/cascade/core/tools/export"
)

// TestSharedNodesNeverShow leads every dispatch and every access to data through
// a cycle of shared nodes, which must change no answer.
func TestSharedNodesNeverShow(t *testing.T) {
	plain, shared := shopProject(t), editedShop(t, throughSharedNodes)
	service := tools.NewService(catalog.All(), shared)
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, question := range archive.Files {
			if diff := cmp.Diff(string(question.Data), string(ask(t, service, question.Name))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", question.Name, diff)
			}
		}
	}
	exported := func(p fixedProject) string {
		var text bytes.Buffer
		if err := export.Write(&text, p.snapshot.Graph); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	if diff := cmp.Diff(exported(plain), exported(shared)); diff != "" {
		t.Errorf("export (-want +got):\n%s", diff)
	}
}

func throughSharedNodes(part *graph.Part) {
	nodes := map[string]graph.Node{}
	for _, node := range part.Nodes {
		nodes[node.ID] = node
	}
	for i, link := range part.Links {
		kind, step := graph.KindSymbol, graph.Dispatches
		if strings.HasPrefix(link.From, "statement:") && link.Type.Graded() {
			kind, step = graph.KindStatement, graph.Executes
		} else if link.Type != graph.Dispatches {
			continue
		}
		outer, inner := fmt.Sprint(kind, ":outer", i), fmt.Sprint(kind, ":inner", i)
		for _, id := range []string{outer, inner} {
			flags := graph.Shared | nodes[link.From].Flags&graph.Test
			part.Nodes = append(part.Nodes, graph.Node{ID: id, Kind: kind, Name: nodes[link.To].Name, Flags: flags})
		}
		part.Links[i] = graph.Link{From: link.From, To: outer, Type: step, Grade: link.Grade, Line: link.Line}
		part.Links = append(part.Links,
			graph.Link{From: outer, To: inner, Type: step, Grade: graph.Exact},
			graph.Link{From: inner, To: outer, Type: step, Grade: graph.Exact},
			graph.Link{From: inner, To: link.To, Type: link.Type, Grade: graph.Exact, Flags: link.Flags, Rule: link.Rule})
	}
}

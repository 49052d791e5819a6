package wire_test

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func TestValidateShard(t *testing.T) {
	files := []wire.File{{Path: "mine", Owned: true}, {Path: "theirs"}}
	for want, spoil := range map[string]func(*fact.Shard){
		"":                          func(s *fact.Shard) { s.Key, s.File = "about theirs", "theirs" },
		"is not owned":              func(s *fact.Shard) { s.Key, s.File = "theirs", "theirs" },
		"is not a selected file":    func(s *fact.Shard) { s.File = "../secret" },
		"must be symbol:":           func(s *fact.Shard) { s.Declarations[0].ID = "table:orders" },
		"is declared twice":         func(s *fact.Shard) { s.Declarations = append(s.Declarations, s.Declarations[0]) },
		"ends before it starts":     func(s *fact.Shard) { s.Declarations[0].Span = fact.Span{Start: 9, End: 2} },
		"needs a grade":             func(s *fact.Shard) { s.Edges[0].Grade = "" },
		"at most SOUND_SET":         func(s *fact.Shard) { s.Edges[0].Type = fact.Passes },
		"carry no grade":            func(s *fact.Shard) { s.Edges[0].Type = fact.Imports },
		"is no edge type":           func(s *fact.Shard) { s.Edges[0].Type = "reads" },
		"must start with a slash":   func(s *fact.Shard) { s.Endpoints = []fact.Endpoint{{Method: "GET", Path: "x", Handler: "symbol:f"}} },
		"only tables are deleted f": func(s *fact.Shard) { s.Statements[0].Accesses[0].Mode = fact.Delete },
	} {
		shard := &fact.Shard{
			Key: "mine", File: "mine",
			Declarations: []fact.Declaration{{ID: "symbol:f", Name: "f", Kind: "function"}},
			Edges:        []fact.Edge{{From: "symbol:f", To: "symbol:g", Type: fact.Calls, Grade: fact.Exact}},
			Statements:   []fact.Statement{{ID: "statement:s", Accesses: []fact.Access{{Table: "t", Column: "c", Mode: fact.Read}}}},
		}
		spoil(shard)
		if err := wire.ValidateShard(shard, files); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

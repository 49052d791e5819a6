package library_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

func TestFindMatchesPatternsAndPrefersTheProfile(t *testing.T) {
	table := library.NewTable(
		[]library.Row{
			{Library: "db", Path: "*query", Role: library.SQL, Text: "arg1"},
			{Library: "db", Path: "run", Role: library.SQL}, // invalid, so passed over
		},
		[]library.Row{
			{Library: "{db,@scope/*}", Path: "{,*.}{query,exec{,Many}}", Role: library.SQL, Text: "arg0"},
			{Library: "tag", Role: library.SQL, Text: "last"},
		})
	for _, c := range []struct {
		library, path string
		want          library.Source
	}{
		{"db", "Pool#.query", "arg1"},
		{"db", "Pool#.execMany", "arg0"},
		{"@scope/x", "query", "arg0"},
		{"tag", "", "last"},
		{"tag", "other", ""},
		{"db", "run", ""},
		{"db", "Pool#.query().rows", ""},
		{"dbx", "exec", ""},
	} {
		var got library.Source
		if m := table.Find(library.SQL, c.library, c.path); m != nil {
			got = m.Text
		}
		if got != c.want {
			t.Errorf("%s %s has its text at %q, want %q", c.library, c.path, got, c.want)
		}
	}
}

func TestCheckNamesTheKeyAtFault(t *testing.T) {
	for row, want := range map[string]string{
		`{"role": "sql", "text": "arg0"}`:                                        `"library" is missing`,
		`{"library": "x", "role": "query"}`:                                      `"role" must be one of copy, inspects,`,
		`{"library": "x", "role": "sql"}`:                                        `"text" is missing; the role sql needs it`,
		`{"library": "x", "role": "sql", "text": "0"}`:                           `"text" has "0" where it needs a place`,
		`{"library": "x", "role": "sql", "text": "arg0|"}`:                       `"text" has "" where`,
		`{"library": "x", "role": "sql", "text": "arg0", "url": "arg1"}`:         `"url" means nothing for the role sql`,
		`{"library": "x", "role": "sql", "text": "arg0", "dialect": "db2"}`:      `"dialect" must be one of h2,`,
		`{"library": "x", "path": "{a,b", "role": "inspects"}`:                   `"path" has a brace without its partner`,
		`{"library": "x", "role": "unread", "kind": "orm"}`:                      `"kind" must be one of adds-columns,`,
		`{"library": "x\n", "role": "inspects"}`:                                 `"library" must be one line`,
		`{"library": "` + strings.Repeat("{a,b}", 40) + `", "role": "inspects"}`: `"library" stands for more than`,
	} {
		var r library.Row
		if err := json.Unmarshal([]byte(row), &r); err != nil {
			t.Fatal(err)
		}
		if fault := r.Check(); fault == nil || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("%s: got %v, want %s", row, fault, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	got := library.Source("arg1.url | receiver.arg0.base|last|name|'GET'|@cron").Places()
	want := []library.Place{
		{Root: library.Argument, Position: 1, Members: []string{"url"}},
		{Root: library.ReceiverArgument, Members: []string{"base"}},
		{Root: library.LastArgument, Members: []string{}},
		{Root: library.FunctionName, Members: []string{}},
		{Root: library.Constant, Text: "GET"},
		{Root: library.Element, Text: "cron"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMethodNamed(t *testing.T) {
	for name, want := range map[string]string{
		"post": "POST", "$get": "GET", "del": "DELETE", "getForObject": "GET", "HttpPut": "PUT", "getJSON": "GET",
		"PATCH": "PATCH", "postForm": "POST", "request": "", "target": "", "headers": "",
	} {
		if got := library.MethodNamed(name); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}

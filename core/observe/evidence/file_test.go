package evidence

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestVersion1OpensWhole(t *testing.T) {
	content, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	file, err := Decode(content)
	if err != nil {
		t.Fatal(err)
	}
	want := []Source{
		{ID: "endpoint:GET /orders", Code: "00000000000000aa", Runs: 3, Links: []Link{
			{To: "column:orders.note", Access: []string{"read"}, Count: 1, Missed: true, Implicit: true},
			{To: "table:orders", Access: []string{"read", "write"}, Count: 3},
		}},
		{ID: "screen:/orders", Code: "00000000000000bb", Runs: 1, Links: []Link{{To: "endpoint:GET /orders", Count: 1}}},
	}
	if diff := cmp.Diff(want, file.Sources); diff != "" {
		t.Error(diff)
	}
}

func source(code string, targets ...string) []Source {
	s := Source{ID: "endpoint", Code: code, Runs: 1}
	for _, to := range targets {
		s.Links = append(s.Links, Link{To: to, Count: 1})
	}
	return []Source{s}
}

func TestNotBeingSeenAgainRemovesNothing(t *testing.T) {
	var file File
	file.Add(source("old", "a", "b"))
	file.Add(source("new", "b"))
	file.Add(source("new", "b", "c"))
	want := []Source{
		{ID: "endpoint", Code: "old", Runs: 1, Links: []Link{{To: "a", Count: 1}}},
		{ID: "endpoint", Code: "new", Runs: 2, Links: []Link{{To: "b", Count: 2}, {To: "c", Count: 1}}},
	}
	if diff := cmp.Diff(want, file.Sources); diff != "" {
		t.Error(diff)
	}
}

func TestWithdrawLeavesWhatOthersAdded(t *testing.T) {
	var file File
	file.Add(source("code", "a"))
	file.Add(source("code", "a", "b"))
	file.Withdraw(source("code", "a", "b"))
	if diff := cmp.Diff(source("code", "a"), file.Sources); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyALinkThatShowsAsMuchRenewsAnOldOne(t *testing.T) {
	read, write := []string{"read"}, []string{"write"}
	for name, c := range map[string]struct {
		earlier, later Link
		renews         bool
	}{
		"a read after a write":    {Link{Access: write}, Link{Access: read}, false},
		"a write after a delete":  {Link{Access: []string{"delete"}}, Link{Access: write}, false},
		"a star after a name":     {Link{Access: read}, Link{Access: read, Implicit: true}, false},
		"a write after a read":    {Link{Access: read}, Link{Access: write}, true},
		"a rewrite after a write": {Link{Access: write}, Link{Access: []string{"rewrite"}}, true},
	} {
		var file File
		file.Add([]Source{{ID: "endpoint", Code: "old", Runs: 1, Links: []Link{c.earlier}}})
		file.Add([]Source{{ID: "endpoint", Code: "new", Runs: 1, Links: []Link{c.later}}})
		if renewed := len(file.Sources) == 1; renewed != c.renews {
			t.Errorf("%s left %+v", name, file.Sources)
		}
	}
}

func TestForgettingATableForgetsItsColumns(t *testing.T) {
	file := File{Sources: source("code", "table:a @db", "column:a.x @db", "column:a.x", "column:ab.x @db")}
	file.Forget("table:a @db")
	if diff := cmp.Diff(source("code", "column:a.x", "column:ab.x @db"), file.Sources); diff != "" {
		t.Error(diff)
	}
}

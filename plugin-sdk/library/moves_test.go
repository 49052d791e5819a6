package library_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

func TestMovesAreParsed(t *testing.T) {
	moves, err := library.Moves("2: receiver[arg0] = arg1 | absent; last(receiver.rows[])").Parse()
	want := []library.Move{
		{
			Arguments: 2, Replaces: true,
			To:   &library.Term{Name: "receiver", Steps: []library.Step{{Key: &library.Term{Name: "arg"}}}},
			From: []library.Term{{Name: "arg", Position: 1}, {Name: "absent"}},
		},
		{Arguments: -1, From: []library.Term{{Name: "last", Called: true, Terms: []library.Term{
			{Name: "receiver", Steps: []library.Step{{Name: "rows"}, {Name: "[]"}}},
		}}}},
	}
	if diff := cmp.Diff(want, moves); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestBadMovesSayWhatIsWrong(t *testing.T) {
	for moves, want := range map[library.Moves]string{
		"result = ":          "lacks a name",
		"result = this":      `has the unknown term "this"`,
		"result = list(arg0": `lacks a ")"`,
		"new = arg0":         "can only store into the receiver, an argument or the result",
		"result = arg0 arg1": `cannot be read from "arg1" on`,
	} {
		if _, err := moves.Parse(); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", moves, err, want)
		}
	}
}

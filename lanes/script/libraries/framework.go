package libraries

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework applies the roles copy, runs and inspects. It claims calls, so it goes after the other frameworks.
var Framework = script.Framework{Result: copied, Call: callbacks}

func copied(u *script.Unit, made *eval.Value) *eval.Value {
	row := ForValue(u, library.Copy, made.Base)
	if row == nil {
		return nil
	}
	if found := At(u, &script.Site{Callee: made.Base, Args: made.Args}, row.From, nil); !found.Absent() {
		return found.Value
	}
	return nil
}

func callbacks(u *script.Unit, site *script.Site) bool {
	if row := ForCall(u, library.Runs, site); row != nil {
		u.Pass(At(u, site, row.Handler, nil).Value, site.Node)
		return false
	}
	if ForCall(u, library.Inspects, site) == nil {
		return false
	}
	u.Invoke(site)
	return true
}

// SendMessage is a Call hook for the role send.
func SendMessage(u *script.Unit, site *script.Site) bool {
	row := ForCall(u, library.Send, site)
	if row == nil || Described(u, library.Send, site, row.Topic) {
		return false
	}
	topic := At(u, site, row.Topic, NoFunction)
	u.Need(topic.Value)
	for _, spelling := range topic.Spelled(topic.Written).Alternatives() {
		line := cmp.Or(u.Origin(), site.Node).Line()
		u.Out.Messages = append(u.Out.Messages, fact.Message{From: u.From, Topic: spelling.Text, Line: line})
	}
	return false
}

// NoteUse is a Call hook that tells the core which of the profile's rows select a call, so that it can name those that
// select nothing. It goes before any hook that claims calls.
func NoteUse(u *script.Unit, site *script.Site) bool {
	table := u.Libraries()
	if !table.HasProfileRows() || !u.Owned {
		return false
	}
	if callee := site.Callee; callee.Kind == eval.External {
		table.NoteUse(u.Out, callee.Path, func(row *library.Model) bool { return covers(row, callee.Package) })
	}
	if n := declarationOf(u, site); n.Exists() {
		table.NoteUse(u.Out, n.Declaration().Path, func(row *library.Model) bool { return row.Covers(n.File.Path) })
	}
	return false
}

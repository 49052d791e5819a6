package libraries

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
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
	if row == nil || Described(u, library.Send, site, row.Topic) || IsOnlyItsType(u, site, row) {
		return false
	}
	topic := At(u, site, row.Topic, NoFunction)
	u.Need(topic.Value)
	message := fact.Message{From: u.From, Line: cmp.Or(u.Origin(), site.Node).Line()}
	if topic.Absent() { // the queue is known only by its type
		u.Need(site.Callee)
		topic.Value = eval.Text(fact.Hole("queue"))
	}
	if topic.Kind == eval.List {
		topic.Value = eval.OneOf(u.Elements(topic.Value)...)
	}
	for _, spelling := range topic.Spelled(topic.Written).Alternatives() {
		message.Topic = spelling.Text
		for _, message.Job = range jobsOf(u, site, row) {
			u.Out.Messages = append(u.Out.Messages, message)
		}
	}
	return false
}

// NamesJobs reports whether a row takes its queue from the receiver, so that a name among the arguments picks some of
// that queue's jobs.
func NamesJobs(row *library.Model) bool { return row.Topic == "receiver.arg0" }

// IsOnlyItsType reports whether a site is a queue's written type, beside an alternative that is the queue with its
// name.
func IsOnlyItsType(u *script.Unit, site *script.Site, row *library.Model) bool {
	isNamed := func(callee *eval.Value) bool {
		return At(u, &script.Site{Callee: callee, Args: site.Args}, row.Topic, nil).Constants() != nil
	}
	return site.Alternative && NamesJobs(row) && !isNamed(site.Callee) &&
		slices.ContainsFunc(u.Eval(site.Node.Get(ir.Callee), site.Args.Env).Alternatives(), isNamed)
}

func jobsOf(u *script.Unit, site *script.Site, row *library.Model) []string {
	if !NamesJobs(row) {
		return []string{""}
	}
	name := u.Arg(site.Args, 0)
	switch names := name.Constants(); {
	case len(names) == len(name.Alternatives()):
		return names
	case name.Kind == eval.List, name.Kind != eval.Object && site.Args.Node(1).Exists():
		return []string{fact.Hole("job")}
	}
	return []string{""}
}

// NoteUse is a Call hook that tells the core which of the profile's rows select a call, so that it can name those that
// select nothing. It goes before any hook that claims calls.
func NoteUse(u *script.Unit, site *script.Site) bool {
	table := u.Libraries()
	if !table.HasProfileRows() || !u.Owned {
		return false
	}
	if callee := site.Callee; callee.Kind == eval.External {
		table.NoteUse(u.Out, callee.Path, func(row *library.Model) bool { return script.Covers(row, callee.Package) })
	}
	if n := declarationOf(u, site); n.Exists() {
		table.NoteUse(u.Out, n.Declaration().Path, func(row *library.Model) bool { return row.Covers(n.File.Path) })
	}
	return false
}

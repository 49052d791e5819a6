// Package jobs finds the entries that plain libraries register: schedules,
// queue workers and event listeners.
package jobs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework applies the library rows with the role "listen".
var Framework = script.Framework{Survey: survey, Call: call, LibraryMember: assertedQueue}

func survey(u *script.Unit) {
	surveyLayers(u)
	surveyBindings(u)
}

func call(u *script.Unit, site *script.Site) bool {
	if throughLayer(u, site) {
		return true
	}
	publish(u, site)
	reportBinding(u, site)
	row := libraries.ForCall(u, library.Listen, site)
	if row == nil || libraries.Described(u, library.Listen, site, row.Handler) ||
		libraries.IsOnlyItsType(u, site, row) {
		return false
	}
	topic := libraries.At(u, site, row.Topic, func(v *eval.Value) bool {
		return route.Unwrapped(u, v).Kind != eval.Function
	})
	if isForCallers(u, site, row, topic.Value) {
		return false
	}
	if topic.Kind == eval.External && topic.Args != nil && topic.Package == site.Callee.Package {
		topic.Value = u.Arg(topic.Args, 0) // the queue itself, which was made with its name
	}
	name := Label(u, topic.Value, topic.Written)
	if job, ok := u.Arg(site.Args, 0).Constant(); ok && job != "*" && libraries.NamesJobs(row) {
		name = strings.TrimSpace(name + " " + job)
	}
	handler := libraries.At(u, site, row.Handler, func(v *eval.Value) bool { return v.Kind != eval.Object })
	line := cmp.Or(u.Origin(), site.Node).Line()
	if row.Kind == "queue" {
		ReportUnnamed(u, topic.Value, name, site.Node)
	}
	for _, id := range route.Handlers(u, handler.Value, handler.Written) {
		Emit(u, row.Kind, name, id, line)
	}
	if site.Callee.From("bullmq") || site.Callee.From("bull") {
		EmitNamedJobs(u, name, handler.Value, line)
	}
	return false
}

// isForCallers reports whether the entry is another context's to state. A function that registers a worker for whatever
// queue it is given has an entry for each caller that names one; any other has its own, and none in its copies.
func isForCallers(u *script.Unit, site *script.Site, row *library.Model, topic *eval.Value) bool {
	isQueue, named := row.Kind == "queue", topic.Constants() != nil
	if isQueue && !named {
		u.Need(topic)
	}
	if !u.InCopy() {
		return false
	}
	if !isQueue {
		return true
	}
	plain := &script.Site{Callee: u.Eval(site.Node.Get(ir.Callee), nil), Args: &eval.Args{Call: site.Node}}
	own := libraries.At(u, plain, row.Topic, nil).Value
	if !named && isForCallersToName(own) {
		ReportUnnamed(u, topic, u.Origin().Source(), u.Origin())
	}
	return !named || own.Constants() != nil
}

func isForCallersToName(queue *eval.Value) bool { return queue.Open&^eval.Receiver != 0 }

// ReportUnnamed leaves a gap at a listener whose queue is not known, and to which no message can therefore lead.
func ReportUnnamed(u *script.Unit, queue *eval.Value, label string, at ir.Node) {
	if queue.Kind == eval.List {
		queue = eval.OneOf(u.Elements(queue)...)
	}
	if !u.Out.Test && queue.Constants() == nil && !queue.Absent() && !isForCallersToName(queue) {
		u.Gap(fact.GapMessage, at, label, "the queue that it listens to is only known at run time")
	}
}

// Label spells a cron expression, queue or event: by its value if that is known, or else as it is written.
func Label(u *script.Unit, v *eval.Value, written ir.Node) string {
	if v.Kind == eval.List {
		v = eval.OneOf(u.Elements(v)...)
	}
	switch texts := v.Constants(); {
	case texts != nil:
		return strings.Join(texts, ", ")
	case v.Absent():
		return ""
	case v.Kind == eval.Literal:
		return v.Text
	}
	return strings.TrimPrefix(written.Source(), "…")
}

// Emit adds an entry, named after its handler.
func Emit(u *script.Unit, kind, name, handler string, line int) {
	_, subject, _ := strings.Cut(handler, ":")
	emit(u, subject, fact.Entry{Kind: kind, Name: name, Handler: handler, Line: line})
}

func emit(u *script.Unit, subject string, entry fact.Entry) {
	if !strings.Contains(subject, u.File.Path) {
		subject += " in " + u.File.Path
	}
	base := fact.EntryPrefix + entry.Kind + " " + subject
	entry.ID = base
	for n := 2; slices.ContainsFunc(u.Out.Entries, func(e fact.Entry) bool { return e.ID == entry.ID }); n++ {
		entry.ID = base + "~" + strconv.Itoa(n)
	}
	u.Out.Entries = append(u.Out.Entries, entry)
}

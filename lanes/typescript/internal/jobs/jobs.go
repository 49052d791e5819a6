// Package jobs finds the entries that plain libraries register: schedules,
// queue workers and event listeners.
package jobs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is those libraries.
var Framework = script.Framework{Call: call}

func call(u *script.Unit, site *script.Site) bool {
	callee := site.Callee
	if callee.Kind != eval.External || u.InCopy() {
		return false
	}
	args := site.Args
	register := func(kind, name string, handler *eval.Value, written ir.Node) {
		for _, id := range route.Handlers(u, handler, written) {
			Emit(u, kind, name, id, site.Node.Line())
		}
	}
	last := max(0, len(slices.Collect(site.Node.All(ir.Arg)))-1)
	switch {
	case callee.Is("cron", "CronJob", "CronJob.from") && u.Arg(args, 0).Kind == eval.Object:
		options := u.Arg(args, 0)
		register("schedule", Label(u, u.Member(options, "cronTime"), ir.Node{}), u.Member(options, "onTick"), ir.Node{})
	case callee.Is("node-cron", "schedule") || callee.Is("cron", "CronJob"):
		register("schedule", argumentLabel(u, args, 0), u.Arg(args, 1), args.Node(1))
	case callee.Is("node-schedule", "scheduleJob"):
		register("schedule", argumentLabel(u, args, max(0, last-1)), u.Arg(args, last), args.Node(last))
	case callee.Is("bullmq", "Worker") || callee.Is("amqplib", "connect().createChannel().consume", "Channel#.consume"):
		register("queue", argumentLabel(u, args, 0), u.Arg(args, 1), args.Node(1))
	case callee.Is("bull", "#.process", "().process", "Queue#.process") || callee.Is("bee-queue", "#.process"):
		name := argumentLabel(u, callee.Base.Args, 0)
		if job, ok := u.Arg(args, 0).Constant(); ok {
			name = strings.TrimSpace(name + " " + job)
		}
		register("queue", name, u.Arg(args, last), args.Node(last))
	case callee.Is("agenda", "#.define", "Agenda#.define"):
		register("queue", argumentLabel(u, args, 0), u.Arg(args, last), args.Node(last))
	case callee.Is("events", "#.on", "#.once", "EventEmitter#.on", "EventEmitter#.once") || callee.Is("eventemitter2", "#.on", "EventEmitter2#.on"):
		register("event", argumentLabel(u, args, 0), u.Arg(args, 1), args.Node(1))
	}
	return false
}

func argumentLabel(u *script.Unit, args *eval.Args, position int) string {
	return Label(u, u.Arg(args, position), args.Node(position))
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
	if !strings.Contains(subject, u.File.Path) {
		subject += " in " + u.File.Path
	}
	entry := fact.Entry{ID: fact.EntryPrefix + kind + " " + subject, Kind: kind, Name: name, Handler: handler, Line: line}
	base := entry.ID
	for n := 2; slices.ContainsFunc(u.Out.Entries, func(e fact.Entry) bool { return e.ID == entry.ID }); n++ {
		entry.ID = base + "~" + strconv.Itoa(n)
	}
	u.Out.Entries = append(u.Out.Entries, entry)
}

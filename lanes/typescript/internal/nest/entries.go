package nest

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/jobs"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	cqrs   = "@nestjs/cqrs"
	events = "@nestjs/event-emitter"
)

// entryKinds maps a package and a method's decorator to the kind of entry that it makes.
var entryKinds = map[[2]string]string{
	{"@nestjs/schedule", "Cron"}:                      "schedule",
	{"@nestjs/schedule", "Interval"}:                  "schedule",
	{"@nestjs/schedule", "Timeout"}:                   "schedule",
	{"@nestjs/bull", "Process"}:                       "queue",
	{"@nestjs/bull", "OnQueueCompleted"}:              "event",
	{"@nestjs/bull", "OnQueueFailed"}:                 "event",
	{"@nestjs/bull", "OnQueueActive"}:                 "event",
	{"@nestjs/bullmq", "OnWorkerEvent"}:               "event",
	{"@nestjs/bullmq", "OnQueueEvent"}:                "event",
	{events, "OnEvent"}:                               "event",
	{"@nestjs/microservices", "EventPattern"}:         "event",
	{"@nestjs/microservices", "MessagePattern"}:       "queue",
	{"@nestjs/microservices", "GrpcMethod"}:           "grpc",
	{"@golevelup/nestjs-rabbitmq", "RabbitSubscribe"}: "queue",
	{"nestjs-temporal-core", "ActivityMethod"}:        "queue",
	{"@nestjs/websockets", "SubscribeMessage"}:        "socket",
}

func entries(u *script.Unit, class ir.Node, decorators decorator.List) {
	processor, isWorker := decorators.Find("@nestjs/bullmq", "Processor")
	if !isWorker {
		processor, _ = decorators.Find("@nestjs/bull", "Processor")
	}
	queue := jobs.Label(u, processor.Named(u, "name"), processor.Args.Node(0))
	if processor.Node.Exists() {
		jobs.ReportUnnamed(u, processor.Named(u, "name"), queue, processor.Node)
	}
	listener, isListener := decorators.Find(cqrs, "EventsHandler")
	for _, m := range methods(u, class) {
		switch name := m.value.Node.Text(); {
		case isWorker && name == "process":
			jobs.Emit(u, "queue", queue, u.Specific(m.value), m.line)
			jobs.EmitNamedJobs(u, queue, m.value, m.line)
		case isListener && name == "handle":
			jobs.Emit(u, "event", listener.Args.Node(0).Source(), u.Specific(m.value), m.line)
		}
		for _, d := range m.decorators {
			if kind := entryKinds[[2]string{d.Package, d.Name}]; kind != "" {
				jobs.Emit(u, kind, strings.TrimSpace(queue+" "+entryName(u, d)), u.Specific(m.value), m.line)
			}
		}
	}
}

func entryName(u *script.Unit, d decorator.Decorator) string {
	subject := d.Arg(u, 0)
	if subject.Kind == eval.Object {
		subject = eval.OneOf(u.Member(subject, "name"), u.Member(subject, "cmd"), u.Member(subject, "queue")).Present()
	}
	return jobs.Label(u, subject, d.Args.Node(0))
}

// publishHandlers files the methods that the process itself delivers to, under the command or event.
func publishHandlers(u *script.Unit) {
	for class := range u.File.Root().Find(ir.Class) {
		if !class.Get(ir.Decorator).Exists() {
			continue
		}
		if handler, ok := decorator.Of(u, class, nil).Find(cqrs, "CommandHandler", "QueryHandler", "EventsHandler"); ok {
			for _, message := range u.AllArgs(handler.Args) {
				u.Publish(handlerKey+message.Node.Symbol(), class)
			}
		}
		for member := range class.All(ir.Item) {
			if member.Kind() == ir.Function {
				publishListener(u, member)
			}
		}
	}
}

func publishListener(u *script.Unit, member ir.Node) {
	for written := range member.All(ir.Decorator) {
		if !u.Eval(written.Get(ir.Callee), nil).Is(events, "OnEvent") {
			continue
		}
		names := u.Eval(written.Get(ir.Arg), nil)
		if names.Kind == eval.List {
			names = eval.OneOf(u.Elements(names)...)
		}
		for _, name := range names.Constants() {
			u.Publish(handlerKey+name, member)
		}
	}
}

// deliver links a bus or an emitter to the handlers of what it is given.
func deliver(u *script.Unit, site *script.Site) {
	edge := fact.Edge{From: u.From, Type: fact.Dispatches, Grade: fact.SoundSet, Line: site.Node.Line()}
	callee := site.Callee
	switch {
	case callee.Is(cqrs, "CommandBus#.execute", "QueryBus#.execute", "EventBus#.publish"):
		name := map[string]string{"execute": "execute", "publish": "handle"}[callee.Text]
		for _, message := range u.Arg(site.Args, 0).Alternatives() {
			for _, class := range u.Lookup(handlerKey + message.Node.Symbol()) {
				if handler, _ := u.Holder(u.InstanceOf(u.Eval(class, nil)), name); handler.Exists() && message.Kind == eval.Instance {
					edge.To, edge.Rule = handler.Symbol(), "cqrs-handler"
					u.Edge(edge)
				}
			}
		}
	case (callee.From(events) || callee.From("eventemitter2")) && (callee.Text == "emit" || callee.Text == "emitAsync"):
		event := u.Arg(site.Args, 0)
		u.Need(event)
		if event.Constants() == nil && event.Open&^eval.Receiver == 0 && !u.Out.Test {
			written := site.Args.Node(0).Source()
			u.Gap(fact.GapMessage, cmp.Or(u.Origin(), site.Node), written, "its topic is only known at run time")
		}
		for _, name := range event.Constants() {
			for _, listener := range u.Lookup(handlerKey + name) {
				edge.To, edge.Rule = listener.Symbol(), "event-listener"
				u.Edge(edge)
			}
		}
	}
}

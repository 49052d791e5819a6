package jobs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// What is published names no queue. Bindings lead there from an exchange and a routing key in amqplib, and from an
// event in pg-boss. They hold for the whole project, since its applications share a broker.

const (
	amqp   = "amqplib"
	pgBoss = "pg-boss"

	bindingsKey = "queue bindings"
)

type binding struct {
	library, queue string
	// source is an exchange or an event, and pattern is for the routing key.
	source, pattern string
}

func surveyBindings(u *script.Unit) {
	if u.Out.Test || !u.Package.Has(amqp, pgBoss) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		callee := call.Get(ir.Callee)
		if !slices.Contains([]string{"bindQueue", "assertExchange", "subscribe"}, callee.Text()) {
			continue
		}
		isOfBroker := func(v *eval.Value) bool { return v.From(amqp) || v.From(pgBoss) }
		if slices.ContainsFunc(u.Eval(callee, nil).Alternatives(), isOfBroker) {
			u.Publish(bindingsKey, call)
		}
	}
}

type bindingsOf struct{}

func bindings(u *script.Unit) []binding {
	return script.Stable(u, bindingsOf{}, func(u *script.Unit) (all []binding) {
		ignoreKeys := []string{"amq.fanout", "amq.headers"}
		for _, call := range u.Lookup(bindingsKey) {
			for _, env := range u.Iterations(call, nil) {
				args := &eval.Args{Call: call, Env: env}
				switch first, second := u.Arg(args, 0), u.Arg(args, 1); call.Get(ir.Callee).Text() {
				case "subscribe":
					all = bind(all, pgBoss, second, first, eval.Anything)
				case "bindQueue":
					all = bind(all, amqp, first, second, u.Arg(args, 2))
				default:
					if second.Text == "fanout" || second.Text == "headers" {
						ignoreKeys = append(ignoreKeys, first.Constants()...)
					}
				}
			}
		}
		for i := range all {
			if slices.Contains(ignoreKeys, all[i].source) {
				all[i].pattern = "#"
			}
		}
		return all
	})
}

// These stand for the names in a binding that could not be followed. A message to such a queue is a gap.
var unknownQueue, unknownSource = fact.Hole("a bound queue"), fact.Hole("exchange")

func namesOrHole(v *eval.Value, hole string) []string {
	names := v.Constants()
	if len(names) < len(v.Present().Alternatives()) {
		return append(names, hole)
	}
	return names
}

// reportBinding leaves a gap at a binding that messages cannot be followed through.
func reportBinding(u *script.Unit, site *script.Site) {
	callee := site.Callee
	switch {
	case u.Out.Test || u.InCopy():
	case callee.Text == "bindExchange" && callee.From(amqp):
		u.Gap(fact.GapMessage, site.Node, "bindExchange", "messages are not followed from one exchange to another")
	case callee.Text == "bindQueue" && callee.From(amqp), callee.Text == "subscribe" && callee.From(pgBoss):
		for _, env := range u.Iterations(site.Node, nil) {
			for position := range 2 {
				written := site.Args.Node(position)
				if slices.Contains(namesOrHole(u.Eval(written, env), unknownQueue), unknownQueue) {
					u.Gap(fact.GapMessage, site.Node, written.Source(), "a name in this binding is only known at run time")
					return
				}
			}
		}
	}
}

func bind(all []binding, library string, queues, sources, patterns *eval.Value) []binding {
	for _, queue := range namesOrHole(queues, unknownQueue) {
		for _, source := range namesOrHole(sources, unknownSource) {
			for _, v := range patterns.Alternatives() {
				pattern, isKnown := v.Constant()
				if !isKnown {
					pattern = "#"
				}
				all = append(all, binding{library, queue, source, pattern})
			}
		}
	}
	return all
}

// publish states a message for each queue that a call of publish() reaches.
func publish(u *script.Unit, site *script.Site) {
	callee := site.Callee
	if callee.Text != "publish" || !callee.From(amqp) && !callee.From(pgBoss) {
		return
	}
	library, source, key := pgBoss, u.Arg(site.Args, 0), eval.Text("")
	if callee.From(amqp) {
		library, key = amqp, u.Arg(site.Args, 1)
	}
	u.Need(source)
	u.Need(key)
	for _, from := range source.Spelled(site.Args.Node(0)).Alternatives() {
		for _, by := range key.Spelled(site.Args.Node(1)).Alternatives() {
			addMessages(u, site, queuesFor(u, library, from.Text, by.Text))
		}
	}
}

// queuesFor returns the queues that are bound to an address. With none, it returns a name that nothing listens to.
func queuesFor(u *script.Unit, library, source, key string) (queues []string) {
	if source == "" {
		return []string{key} // the default exchange
	}
	for _, b := range bindings(u) {
		switch {
		case b.library != library || !fact.FitsRoutingKey(b.pattern, key):
		case b.source == unknownSource && !fact.HasHole(source):
			queues = append(queues, unknownQueue)
		case b.source == source:
			queues = append(queues, b.queue)
		}
	}
	if queues == nil {
		return []string{source + "/" + key}
	}
	return queues
}

// assertedQueue gives the name in what assertQueue() returns. One that the broker makes up is named after its place.
func assertedQueue(u *script.Unit, reply *eval.Value, member string) *eval.Value {
	if member != "queue" || !reply.From(amqp) || reply.Args == nil || !strings.HasSuffix(reply.Path, ".assertQueue()") {
		return nil
	}
	if name := u.Arg(reply.Args, 0); !name.Absent() && (name.Kind != eval.String || name.Text != "") {
		return name
	}
	return eval.Text(fmt.Sprintf("(%s:%d)", reply.Node.File.Path, reply.Node.Line()))
}

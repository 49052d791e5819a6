package broker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// In AMQP a sender names an exchange and a routing key, and bindings lead from those to queues. A queue that
// nobody listens to may pass its expired messages on to another exchange, which is how delays are made.

type address struct{ exchange, key string }

type binding struct {
	// address has the key "#" where any will do.
	address
	queue string
	// deadLetters is where the queue's messages go when they expire, if it has such a place.
	deadLetters *address
	// listener is set for a queue without a name, which exists for that method alone.
	listener *model.Method
}

// queuesOf returns the queues that a template's call reaches. It links the listeners of nameless ones itself.
func queuesOf(out *link.Out, call model.Call) (queues []string) {
	env := setting.Env(out.File)
	exchanges := []string{env.Get("spring.rabbitmq.template.exchange")}
	keys := []string{cmp.Or(env.Get("spring.rabbitmq.template.routing-key"), fact.Hole("the routing key"))}
	switch args := call.Args(); {
	case len(args) > 2 && mayBeText(args[1]) && !isOption(args[2]):
		exchanges, keys = namesOf(args[0]), namesOf(args[1])
	case len(args) > 1 && mayBeText(args[0]) && !isOption(args[1]):
		keys = namesOf(args[0])
	}
	var pending []address
	for _, exchange := range exchanges {
		for _, key := range keys {
			pending = append(pending, address{exchange, key})
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, b := range route(out.World, pending[i]) {
			switch {
			case b.listener != nil:
				out.Edge(fact.Edge{
					From: out.From(), To: b.listener.ID(), Type: fact.Dispatches, Grade: fact.SoundSet,
					Line: call.Line(), Rule: "message", Async: true,
				})
			case b.deadLetters != nil && !isListenedTo(out.World, b.queue):
				next := address{b.deadLetters.exchange, cmp.Or(b.deadLetters.key, pending[i].key)}
				if !slices.Contains(pending, next) {
					pending = append(pending, next)
				}
			case !slices.Contains(queues, b.queue):
				queues = append(queues, b.queue)
			}
		}
	}
	return queues
}

func mayBeText(e model.Expr) bool {
	t := e.Type()
	return t == nil || t.Is("java.lang.String") || t.Erasure().Named("?")
}

// isOption recognises what may follow the message.
func isOption(e model.Expr) bool {
	class := e.Type().Erasure()
	return len(e.Parameters()) > 0 || class.Is("org.springframework.amqp.core.MessagePostProcessor",
		"org.springframework.amqp.rabbit.connection.CorrelationData",
		"org.springframework.jms.core.MessagePostProcessor")
}

// route returns the bindings that take a message. With none, the address stands for a queue that nobody listens to.
func route(w *model.World, to address) (taken []binding) {
	for _, b := range topologyOf(w).bindings {
		if to.exchange == "" && b.queue == to.key ||
			to.exchange != "" && b.exchange == to.exchange && fact.FitsRoutingKey(b.key, to.key) {
			taken = append(taken, b)
		}
	}
	mayTake := func(b binding) bool {
		return fact.HasHole(b.exchange) && b.exchange != to.exchange && fact.FitsRoutingKey(b.key, to.key)
	}
	if to.exchange != "" && !fact.HasHole(to.exchange) && slices.ContainsFunc(topologyOf(w).bindings, mayTake) {
		return append(taken, binding{queue: fact.Hole("a queue bound to an unknown exchange")})
	}
	if taken == nil {
		return []binding{{queue: strings.TrimPrefix(to.exchange+"/"+to.key, "/")}}
	}
	return taken
}

func isListenedTo(w *model.World, queue string) bool {
	return slices.Contains(topologyOf(w).listened, queue)
}

// A topology is that of the whole project, since applications share a broker.
type topology struct {
	bindings []binding
	listened []string
}

type topologyKey struct{}

const rabbitListener = "org.springframework.amqp.rabbit.annotation.RabbitListener"

func topologyOf(w *model.World) *topology {
	return model.Memo(w, topologyKey{}, func() *topology {
		t := &topology{}
		for _, class := range w.Annotated(meta.Bean) {
			if !class.File().Test && slices.ContainsFunc(class.File().Imports(), isAMQP) {
				t.readBeans(class)
			}
		}
		for _, class := range meta.Annotated(w, rabbitListener) {
			if !class.File().Test {
				t.readListener(class.Annotations().Get(rabbitListener), class.File(), nil)
				for _, m := range class.AnnotatedMethods() {
					t.readListener(m.Annotations().Get(rabbitListener), class.File(), m)
				}
			}
		}
		return t
	})
}

func isAMQP(i model.Import) bool { return strings.HasPrefix(i.Name, "org.springframework.amqp.") }

// readBeans reads BindingBuilder.bind(queue).to(exchange).with(key), and each queue's own dead letters.
func (t *topology) readBeans(class *model.Class) {
	for _, frame := range model.FramesOf(class) {
		for call := range frame.Calls() {
			bind, _ := call.Receiver().Call()
			if call.Name() != "to" || bind.Name() != "bind" ||
				!bind.On("org.springframework.amqp.core.BindingBuilder") {
				continue
			}
			keys := []string{"#"}
			if with, _ := call.Parent().Call(); with.Name() == "with" {
				keys = namesOf(with.Arg(0))
			}
			t.bind(namesOf(bind.Arg(0)), namesOf(call.Arg(0)), keys, binding{deadLetters: deadLettersOf(bind.Arg(0))})
		}
		if frame.Method.Result().Is("org.springframework.amqp.core.Queue") {
			for _, queue := range frame.Results() {
				t.bind(namesOf(queue), []string{""}, []string{""}, binding{deadLetters: deadLettersOf(queue)})
			}
		}
	}
}

func (t *topology) bind(queues, exchanges, keys []string, b binding) {
	for _, b.queue = range queues {
		for _, b.exchange = range exchanges {
			for _, b.key = range keys {
				t.bindings = append(t.bindings, b)
			}
		}
	}
}

// deadLettersOf reads the arguments of a queue, from its builder or from the map that it is made with.
func deadLettersOf(queue model.Expr) (to *address) {
	var found address
	for _, chain := range makersOf(queue) {
		for _, arg := range chain[len(chain)-1].Args() {
			if arg.Type().Is("java.util.Map") {
				chain = append(chain, arg.CallsOn()...)
			}
		}
		for _, call := range chain {
			name, value := call.Name(), call.Arg(0)
			if len(call.Args()) == 2 {
				name, value = call.Arg(0).Const().Text, call.Arg(1)
			}
			switch name {
			case "deadLetterExchange", "x-dead-letter-exchange":
				found.exchange, to = setting.Text(value), &found
			case "deadLetterRoutingKey", "x-dead-letter-routing-key":
				found.key = setting.Text(value)
			}
		}
	}
	return to
}

func (t *topology) readListener(listener *model.Annotation, file *model.File, m *model.Method) {
	texts := func(a *model.Annotation, elements ...string) []string {
		all := meta.Texts(a, elements...)
		for i, text := range all {
			all[i] = setting.Resolve(setting.Env(file), text)
		}
		return all
	}
	t.listened = append(t.listened, texts(listener, "queues")...)
	for _, item := range listener.Value("bindings").Items() {
		exchange := item.Annotation.Value("exchange").Annotation
		queues, keys := texts(item.Annotation.Value("value").Annotation, "value", "name"), texts(item.Annotation, "key")
		if kind := strings.ToLower(meta.Text(exchange, "type")); strings.Contains(kind, "fanout") || keys == nil {
			keys = []string{"#"}
		}
		t.listened = append(t.listened, queues...)
		if queues == nil {
			t.bind([]string{""}, texts(exchange, "value", "name"), keys, binding{listener: m})
		} else {
			t.bind(queues, texts(exchange, "value", "name"), keys, binding{})
		}
	}
}

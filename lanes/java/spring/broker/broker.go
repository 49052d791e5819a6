// Package broker applies the library rows that send a message, and knows how brokers get from what a
// sender names to what a listener does.
package broker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

const messaging = "org.eclipse.microprofile.reactive.messaging."

// Framework returns the framework.
func Framework(models *libraries.Models) link.Framework {
	return link.Framework{
		Class: linkOutgoing,
		Call:  func(out *link.Out, call model.Call) { linkSend(out, models, call) },
	}
}

func linkSend(out *link.Out, models *libraries.Models, call model.Call) {
	row := models.ForCall(library.Send, call)
	if row == nil || models.Describes(library.Send, call) {
		return
	}
	topics := topicsOf(out, call, row)
	// A helper that is given its topic sends nothing by itself: each caller gets a copy that does.
	if !out.InCopy() && call.Frame.Need().Arguments() {
		topics = slices.DeleteFunc(topics, func(topic string) bool { return strings.Contains(topic, "${") })
	}
	for _, topic := range topics {
		message := fact.Message{From: out.From(), Topic: topic, Line: libraries.LineIn(out.File, call.Expr)}
		out.Shard.Messages = append(out.Shard.Messages, message)
	}
}

func topicsOf(out *link.Out, call model.Call, row *library.Model) []string {
	env := setting.Env(out.File)
	configured := func(key string) []string { return []string{cmp.Or(env.Get(key), fact.Hole(key))} }
	switch {
	case row.FromProfile:
	case row.Covers(amqpTemplate):
		return queuesOf(out, call)
	case row.Covers(messaging + "Emitter"):
		channel := meta.Injected(call.Receiver(), messaging+"Channel").Text("value")
		return []string{ChannelTopic(out.File, "outgoing", cmp.Or(channel, fact.Hole(call.Receiver().String())))}
	case call.Name() == "sendDefault":
		return configured("spring.kafka.template.default-topic")
	case row.Covers(jmsTemplate) && (len(call.Args()) == 1 || call.Name() == "convertAndSend" && isOption(call.Arg(1))):
		return configured("spring.jms.template.default-destination")
	case row.Covers(kafkaTemplate) && isMessage(call.Arg(0)):
		if topics := headerOf(call.Arg(0), "TOPIC", "kafka_topic"); topics != nil {
			return topics
		}
		return configured("spring.kafka.template.default-topic")
	case row.Covers(pulsarTemplate) && (len(call.Args()) == 1 || call.Arg(1).Type().Is(pulsarSchema)):
		return configured("spring.pulsar.producer.topic-name")
	case row.Covers(sqsTemplate) && len(call.Args()) == 1:
		return queueOption(call.Arg(0))
	}
	value := libraries.At(call, row.Topic, nil)
	topics := namesOf(value.First())
	if topics == nil {
		return []string{value.Text}
	}
	for i, topic := range topics {
		switch {
		case row.Covers(rocketTemplate):
			topics[i], _, _ = strings.Cut(topic, ":") // a tag follows
		case row.Covers(streamBridge):
			topics[i] = cmp.Or(env.Get("spring.cloud.stream.bindings."+topic+".destination"), topic)
		}
	}
	return topics
}

const (
	amqpTemplate   = "org.springframework.amqp.core.AmqpTemplate"
	kafkaTemplate  = "org.springframework.kafka.core.KafkaTemplate"
	pulsarTemplate = "org.springframework.pulsar.core.PulsarTemplate"
	pulsarSchema   = "org.apache.pulsar.client.api.Schema"
	sqsTemplate    = "io.awspring.cloud.sqs.operations.SqsTemplate"
	jmsTemplate    = "org.springframework.jms.core.JmsTemplate"
	rocketTemplate = "org.apache.rocketmq.spring.core.RocketMQTemplate"
	streamBridge   = "org.springframework.cloud.stream.function.StreamBridge"
)

// ChannelTopic returns the topic behind a channel of MicroProfile's messaging, whose direction is incoming or outgoing.
func ChannelTopic(file *model.File, direction, channel string) string {
	key := "mp.messaging." + direction + "." + channel
	return cmp.Or(setting.Env(file).Get(key+".topic", key+".address", key+".queue.name"), channel)
}

// linkOutgoing sends what a method with @Outgoing returns.
func linkOutgoing(out *link.Out, class *model.Class) {
	for _, m := range class.AnnotatedMethods() {
		if channel := m.Annotations().Get(messaging + "Outgoing").Text("value"); channel != "" {
			topic := ChannelTopic(out.File, "outgoing", channel)
			out.Shard.Messages = append(out.Shard.Messages, fact.Message{From: m.ID(), Topic: topic, Line: m.Line()})
		}
	}
}

// namesOf spells a topic, queue or exchange: a string, or an object that was made with its name first.
func namesOf(e model.Expr) (names []string) {
	if !e.Exists() {
		return nil
	}
	if call, _ := e.Call(); call.Name() == "getName" && call.Method().IsLibrary() && len(call.Args()) == 0 {
		e = call.Receiver()
	} else if t := e.Type(); t == nil || t.Is("java.lang.String") || e.Const().Kind == model.Symbol {
		return new(setting.Speller).Texts(e)
	}
	for _, maker := range makersOf(e) {
		if first := maker[0].Arg(0); first.Type().Is("java.lang.String") {
			names = append(names, new(setting.Speller).Texts(first)...)
		}
	}
	if names == nil {
		return []string{fact.Hole(e.String())}
	}
	return names
}

// makersOf returns each chain of calls that can have made an object, from its start on. An injected object
// is looked for among the beans.
func makersOf(object model.Expr) (chains [][]model.Call) {
	for _, origin := range object.Origins() {
		sources := []model.Expr{origin}
		if _, isCall := origin.Call(); !isCall {
			sources = beanResults(origin)
		}
		for _, source := range sources {
			var chain []model.Call
			for call, ok := source.Call(); ok; call, ok = call.Receiver().Call() {
				chain = slices.Insert(chain, 0, call)
			}
			if chain != nil {
				chains = append(chains, chain)
			}
		}
	}
	return chains
}

// beanResults returns what makes the bean for a field or parameter. Spring chooses by type, and then by name.
func beanResults(injected model.Expr) (origins []model.Expr) {
	class, file := injected.Type().Erasure(), injected.Frame.File()
	qualifier := injected.Annotations().Get("org.springframework.beans.factory.annotation.Qualifier")
	var all, named []*model.Method
	for _, configuration := range meta.Running(file.World().Annotated(meta.Bean), file) {
		for _, m := range configuration.AnnotatedMethods() {
			bean, result := m.Annotations().Get(meta.Bean), m.Result().Erasure()
			if bean == nil || class == nil || result == nil || !m.HasBody() {
				continue
			}
			if result.Name == class.Name {
				all = append(all, m)
			}
			if cmp.Or(bean.Text("value", "name"), m.Name) == cmp.Or(qualifier.Text("value"), injected.Name()) {
				named = append(named, m)
			}
		}
	}
	if len(all) != 1 {
		all = named
	}
	for _, m := range all {
		for _, result := range model.FrameOf(m).Results() {
			origins = append(origins, result.KnownOrigins()...)
		}
	}
	return origins
}

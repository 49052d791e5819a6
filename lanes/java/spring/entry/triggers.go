package entry

import "github.com/cascade-graph/cascade/lanes/java/spring/meta"

// The kinds of entry.
const (
	schedule = "schedule"
	queue    = "queue"
	event    = "event"
	startup  = "startup"
	socket   = "websocket"
	graphQL  = "graphql"
	tool     = "tool"
)

// A trigger is an annotation that makes a method an entry.
type trigger struct {
	kind        string
	annotations []string
	// elements may hold the schedule or the destination, which the annotation onClass has instead if it is there.
	elements []string
	onClass  string
}

const (
	kafka  = "org.springframework.kafka.annotation."
	rabbit = "org.springframework.amqp.rabbit.annotation."
	gql    = "org.springframework.graphql.data.method.annotation."
)

var (
	times       = []string{"cron", "fixedRate", "fixedRateString", "fixedDelay", "fixedDelayString", "every", "value"}
	topics      = []string{"topics", "topicPattern", "topicPartitions", "topic", "value"}
	queues      = []string{"queues", "queuesToDeclare", "bindings", "value"}
	destination = []string{"destination", "target", "queueNames", "inputChannel", "value", "name", "field"}
)

var triggers = []trigger{
	{kind: schedule, elements: times, annotations: append(meta.EE("ejb.Schedule", "ejb.Schedules", "ejb.Timeout"),
		"org.springframework.scheduling.annotation.Scheduled", "org.springframework.scheduling.annotation.Schedules",
		"io.quarkus.scheduler.Scheduled", "com.xxl.job.core.handler.annotation.XxlJob", "org.jobrunr.jobs.annotations.Recurring")},
	{kind: queue, elements: topics, annotations: []string{kafka + "KafkaListener", kafka + "KafkaListeners", "org.springframework.pulsar.annotation.PulsarListener"}},
	{kind: queue, elements: topics, annotations: []string{kafka + "KafkaHandler", kafka + "DltHandler"}, onClass: kafka + "KafkaListener"},
	{kind: queue, elements: queues, annotations: []string{rabbit + "RabbitListener", rabbit + "RabbitListeners"}},
	{kind: queue, elements: queues, annotations: []string{rabbit + "RabbitHandler"}, onClass: rabbit + "RabbitListener"},
	{kind: queue, elements: destination, annotations: []string{
		"org.springframework.jms.annotation.JmsListener", "org.springframework.jms.annotation.JmsListeners",
		"org.springframework.cloud.stream.annotation.StreamListener", "org.springframework.integration.annotation.ServiceActivator",
		"io.awspring.cloud.sqs.annotation.SqsListener", "org.eclipse.microprofile.reactive.messaging.Incoming",
	}},
	{kind: socket, elements: destination, annotations: []string{
		"org.springframework.messaging.handler.annotation.MessageMapping", "org.springframework.messaging.simp.annotation.SubscribeMapping",
	}},
	{kind: socket, annotations: meta.EE("websocket.OnOpen", "websocket.OnMessage", "websocket.OnClose")},
	{kind: graphQL, elements: destination, annotations: []string{
		gql + "QueryMapping", gql + "MutationMapping", gql + "SubscriptionMapping", gql + "SchemaMapping", gql + "BatchMapping",
	}},
	{kind: tool, elements: []string{"name"}, annotations: []string{"org.springframework.ai.tool.annotation.Tool"}},
	{kind: startup, annotations: meta.EE("annotation.PostConstruct")},
}

// A callback is a method that a library calls on the classes below its type.
type callback struct {
	kind, method string
	supertypes   []string
	onClass      string
	elements     []string
}

var callbacks = []callback{
	{kind: schedule, method: "execute", supertypes: []string{
		"org.quartz.Job", "org.quartz.StatefulJob", "org.quartz.InterruptableJob", "com.xxl.job.core.handler.IJobHandler",
		"org.springframework.batch.core.step.tasklet.Tasklet",
	}},
	{kind: schedule, method: "executeInternal", supertypes: []string{"org.springframework.scheduling.quartz.QuartzJobBean"}},
	{kind: queue, method: "onMessage", supertypes: append(meta.EE("jms.MessageListener"),
		"org.springframework.jms.listener.SessionAwareMessageListener", "org.springframework.amqp.core.MessageListener",
		"org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener", "org.springframework.kafka.listener.MessageListener",
		"org.springframework.kafka.listener.AcknowledgingMessageListener", "org.springframework.data.redis.connection.MessageListener",
		"org.springframework.data.redis.stream.StreamListener")},
	{
		kind: queue, method: "onMessage", supertypes: []string{"org.apache.rocketmq.spring.core.RocketMQListener"},
		onClass: "org.apache.rocketmq.spring.annotation.RocketMQMessageListener", elements: topics,
	},
	{kind: socket, method: "handleTextMessage", supertypes: []string{"org.springframework.web.socket.handler.TextWebSocketHandler"}},
	{kind: startup, method: "run", supertypes: []string{"org.springframework.boot.CommandLineRunner", "org.springframework.boot.ApplicationRunner"}},
	{kind: startup, method: "afterPropertiesSet", supertypes: []string{"org.springframework.beans.factory.InitializingBean"}},
}

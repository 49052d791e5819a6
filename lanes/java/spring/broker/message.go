package broker

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Some sends take no destination, and their first argument must not be taken for one.

// isMessage reports whether e is one of Spring's messages, whose builder starts with the payload.
func isMessage(e model.Expr) bool {
	const messages = "org.springframework.messaging."
	return e.Type().Is(messages+"Message") || slices.ContainsFunc(makersOf(e), func(chain []model.Call) bool {
		return chain[0].On(messages+"support.MessageBuilder", messages+"support.GenericMessage")
	})
}

// headerOf returns the values that a message's builder gives a header, which is known by its constant or its text.
func headerOf(message model.Expr, spellings ...string) (values []string) {
	for _, chain := range makersOf(message) {
		for _, call := range chain {
			if call.Name() == "setHeader" && slices.Contains(spellings, call.Arg(0).Const().Text) {
				values = append(values, namesOf(call.Arg(1))...)
			}
		}
	}
	return values
}

// queueOption returns the queue in send(to -> to.queue(…)). Any other lone argument goes to a default that code sets.
func queueOption(options model.Expr) (queues []string) {
	var search func(e model.Expr)
	search = func(e model.Expr) {
		if call, _ := e.Call(); call.Name() == "queue" && call.Method().IsLibrary() {
			queues = append(queues, namesOf(call.Arg(0))...)
		}
		for _, child := range e.Children() {
			search(child)
		}
	}
	search(options)
	if queues == nil {
		return []string{fact.Hole("the default queue")}
	}
	return queues
}

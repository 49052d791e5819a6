package jpa

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/entry"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var (
	onPersist       = []string{"PrePersist", "PostPersist"}
	onSave          = slices.Concat(onPersist, []string{"PreUpdate", "PostUpdate"})
	onRemove        = []string{"PreRemove", "PostRemove"}
	lifecycleEvents = slices.Concat(onSave, onRemove)
)

// eventsSetOffBy returns the lifecycle events of the repository's or entity manager's method of that name.
func eventsSetOffBy(name string) []string {
	switch {
	case strings.HasPrefix(name, "persist"):
		return onPersist
	case strings.HasPrefix(name, "save"), strings.HasPrefix(name, "merge"), name == "update":
		return onSave
	case slices.Contains([]string{"remove", "delete", "deleteAll", "deleteById", "deleteAllById"}, name):
		return onRemove
	}
	return nil
}

func hasCallback(m *model.Method, events []string) bool {
	return m != nil && slices.ContainsFunc(events, func(event string) bool {
		return mapping.JPA(m.Annotations(), event) != nil
	})
}

// linkLifecycle leads from a call that stores or removes an entity to its callbacks and
// listeners. Only a repository also publishes its domain events.
func linkLifecycle(out *link.Out, call model.Call, entity *model.Type, byRepository bool) {
	events := eventsSetOffBy(call.Name())
	if events == nil || entity.IsVariable() || roleOf(out.World, entity) != mapped {
		return
	}
	classes := []*model.Class{entity.Erasure()}
	for _, t := range entity.Erasure().Ancestors() {
		classes = append(classes, meta.Classes(mapping.JPA(t.Class.Annotations(), "EntityListeners"), "value")...)
	}
	for _, class := range classes {
		for _, m := range mapping.AnnotatedMethods(class) {
			if m.HasBody() && (hasCallback(m, events) ||
				(byRepository && m.Annotations().Get(entry.DomainEvents) != nil)) {
				out.EdgeAt(call.Expr, fact.Dispatches, m.ID(), fact.SoundSet, "entity-lifecycle")
			}
		}
	}
}

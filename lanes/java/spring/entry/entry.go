// Package entry finds the ways into an application other than HTTP, and follows
// application events from publisher to listener.
package entry

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/spring/broker"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

const stubs = `package org.springframework.transaction.event;
@org.springframework.context.event.EventListener @interface TransactionalEventListener {}

package org.springframework.modulith.events;
@org.springframework.context.event.EventListener @interface ApplicationModuleListener {}

package org.springframework.context.event;
@interface EventListener {}
`

// The kinds of entry that code finds. Library rows have more.
const (
	schedule = "schedule"
	queue    = "queue"
	event    = "event"
)

// Framework reads schedules, listeners and start-up code.
func Framework(models *libraries.Models) link.Framework {
	entries := func(out *link.Out, class *model.Class) { linkEntries(out, models, class) }
	return link.Framework{Stubs: stubs, Class: entries, Call: linkPublisher, Body: linkDomainEvents}
}

func linkEntries(out *link.Out, models *libraries.Models, class *model.Class) {
	if out.File.Test || !class.IsConcrete() || class.Name == "" {
		return
	}
	inXML := declaredFor(class)
	for _, t := range class.Ancestors() {
		for _, m := range t.Class.Methods() {
			if m.IsLibrary() || m.IsImplied() {
				continue
			}
			kind, name := triggerOf(models, class, m)
			if declared, ok := inXML[m.Name]; ok {
				kind, name = declared.kind, declared.name
			}
			if kind == "" {
				continue
			}
			if code := class.Implementation(m); code.HasBody() {
				Add(out, class, code, kind, name)
			}
		}
	}
}

// Add makes a method of class an entry.
func Add(out *link.Out, class *model.Class, m *model.Method, kind, name string) {
	id := fact.EntryPrefix + kind + " " + strings.TrimPrefix(meta.MemberID(class, m), fact.SymbolPrefix)
	if !slices.ContainsFunc(out.Shard.Entries, func(e fact.Entry) bool { return e.ID == id }) {
		out.Shard.Entries = append(out.Shard.Entries, fact.Entry{
			ID: id, Kind: kind, Name: setting.Resolve(setting.Env(out.File), name), Handler: out.MethodFor(class, m), Line: route.LineIn(class, m),
		})
	}
}

// triggerOf returns the kind of entry that a method's annotations or the class's supertypes make it, and what sets it off.
func triggerOf(models *libraries.Models, class *model.Class, m *model.Method) (kind, name string) {
	if events := eventsOf(class, m); events != nil {
		names := make([]string, len(events))
		for i, t := range events {
			names[i] = t.Erasure().Name
		}
		return event, strings.Join(names, ", ")
	}
	row, annotation := models.ForAnnotations(library.Listen, m)
	if row == nil {
		// A row without a handler is about a method that the library calls on the classes below its type.
		row = models.FindFunc(library.Listen, m.Name, func(row *library.Model) bool {
			return row.Handler == "" && libraries.CoversSubtype(row, class)
		})
	}
	if row == nil {
		return "", ""
	}
	if annotation != nil && annotation.Class.Named("org.eclipse.microprofile.reactive.messaging.Incoming") {
		return row.Kind, broker.ChannelTopic(class.File(), "incoming", annotation.Text("value"))
	}
	annotation = cmp.Or(class.Annotations().Get(row.ClassAnnotation), annotation)
	return row.Kind, cmp.Or(describe(annotation, libraries.Elements(row.Topic)), libraries.TextIn(nil, row.Topic))
}

// describe lists the values of the first element that is set, looking into nested annotations.
func describe(a *model.Annotation, elements []string) string {
	for _, element := range elements {
		var values []string
		texts := meta.Texts(a, element)
		decisive, spelt := meta.Element(a, element)
		for i, item := range decisive.Value(spelt...).Items() {
			if item.Annotation != nil {
				texts[i] = describe(item.Annotation, slices.Concat([]string{"value", "name"}, elements))
			}
			if texts[i] != "" {
				values = append(values, texts[i])
			}
		}
		if text := strings.Join(values, ", "); strings.HasPrefix(element, "fixed") && text != "" {
			return strings.TrimSuffix(element, "String") + " " + text
		} else if text != "" {
			return text
		}
	}
	return ""
}

// declaredFor returns, by name, the methods of a class that Spring XML makes entries.
func declaredFor(class *model.Class) map[string]xmlEntry {
	byMethod := map[string]xmlEntry{}
	bean := sync.OnceValue(func() string { return meta.BeanName(class) })
	for _, d := range declaredInXML(class.File()) {
		if d.class == class.Qualified || (d.class == "" && d.bean == bean()) {
			byMethod[d.method] = d
		}
	}
	return byMethod
}

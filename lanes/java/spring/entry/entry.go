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
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const stubs = `package org.springframework.transaction.event;
@org.springframework.context.event.EventListener @interface TransactionalEventListener {}

package org.springframework.modulith.events;
@org.springframework.context.event.EventListener @interface ApplicationModuleListener {}

package org.springframework.context.event;
@interface EventListener {}
`

// Framework reads schedules, listeners and start-up code.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs, Class: linkEntries, Call: linkPublisher, Body: linkDomainEvents}
}

func linkEntries(out *link.Out, class *model.Class) {
	if out.File.Test || !class.IsConcrete() || class.Name == "" {
		return
	}
	callbacks := callbacksOf(class)
	for _, t := range class.Ancestors() {
		for _, m := range t.Class.Methods() {
			if m.IsLibrary() || m.IsImplied() {
				continue
			}
			kind, name := triggerOf(class, m)
			if kind == "" {
				kind, name = callbacks[m.Name].kind, callbacks[m.Name].name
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

// triggerOf returns the kind of entry that a method's annotations make it, and what sets it off.
func triggerOf(class *model.Class, m *model.Method) (kind, name string) {
	if events := eventsOf(class, m); events != nil {
		names := make([]string, len(events))
		for i, t := range events {
			names[i] = t.Erasure().Name
		}
		return event, strings.Join(names, ", ")
	}
	for _, written := range m.Annotations() {
		if written.Class.IsJDK() {
			continue
		}
		candidates := model.Annotations{written}
		if !written.Class.IsLibrary() {
			candidates = written.Class.Annotations()
		}
		for _, candidate := range candidates {
			for _, t := range triggers {
				if candidate.Class.Named(t.annotations...) {
					return t.kind, describe(cmp.Or(class.Annotations().Get(t.onClass), m.Annotations().Find(t.annotations...)), t.elements)
				}
			}
		}
	}
	return "", ""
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

type found struct{ kind, name string }

// callbacksOf returns, by name, the methods that a library calls because of the class's supertypes or Spring XML.
func callbacksOf(class *model.Class) map[string]found {
	var byMethod map[string]found
	add := func(method, kind, name string) {
		if byMethod == nil {
			byMethod = map[string]found{}
		}
		byMethod[method] = found{kind, name}
	}
	for _, t := range class.Ancestors()[1:] {
		for _, c := range callbacks {
			if t.Class.Named(c.supertypes...) {
				add(c.method, c.kind, describe(class.Annotations().Get(c.onClass), c.elements))
			}
		}
	}
	bean := sync.OnceValue(func() string { return beanName(class) })
	for _, d := range declaredInXML(class.File()) {
		if d.class == class.Qualified || (d.class == "" && d.bean == bean()) {
			add(d.method, d.kind, d.name)
		}
	}
	return byMethod
}

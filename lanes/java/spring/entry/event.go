package entry

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	eventListener       = "org.springframework.context.event.EventListener"
	applicationListener = "org.springframework.context.ApplicationListener"
	subscribe           = "com.google.common.eventbus.Subscribe"
)

var (
	observers = meta.EE("enterprise.event.Observes", "enterprise.event.ObservesAsync")
	// publishers holds, by method name, the types on which it publishes its argument.
	publishers = map[string][]string{
		"publishEvent":   {"org.springframework.context.ApplicationEventPublisher", "cn.hutool.extra.spring.SpringUtil"},
		"multicastEvent": {"org.springframework.context.event.ApplicationEventMulticaster"},
		"registerEvent":  {"org.springframework.data.domain.AbstractAggregateRoot"},
		"andEvent":       {"org.springframework.data.domain.AbstractAggregateRoot"},
		"post":           {"com.google.common.eventbus.EventBus", "com.google.common.eventbus.AsyncEventBus"},
		"fire":           meta.EE("enterprise.event.Event"),
		"fireAsync":      meta.EE("enterprise.event.Event"),
	}
)

// eventsOf returns the events that a method listens for as a member of class, or nil.
func eventsOf(class *model.Class, m *model.Method) (events []*model.Type) {
	a := m.Annotations().Find(eventListener, subscribe)
	for _, named := range meta.Classes(a, "classes", "value") {
		events = append(events, &model.Type{Class: named})
	}
	if events != nil {
		return events
	}
	listens := a != nil || (m.Name == "onApplicationEvent" && class.Is(applicationListener))
	if !listens && !mayObserve(m.File()) {
		return nil
	}
	for _, p := range m.Parameters() {
		if t := class.Type().Member(m.Class, p.Type); t.Erasure() != nil && (listens || p.Annotations.Get(observers...) != nil) {
			return []*model.Type{t}
		}
	}
	return nil
}

// mayObserve spares resolving every parameter of every method.
func mayObserve(file *model.File) bool {
	return slices.ContainsFunc(file.Imports(), func(i model.Import) bool {
		return slices.Contains(observers, i.Name) || i.Name == "jakarta.enterprise.event" || i.Name == "javax.enterprise.event"
	})
}

type listener struct {
	method      *model.Method
	event       *model.Type
	conditional bool
	// bus is what delivers the event: listeners of one library do not hear another's.
	bus string
}

type listenersKey struct{}

func listeners(w *model.World) []listener {
	return model.Memo(w, listenersKey{}, func() (all []listener) {
		classes := slices.Concat(meta.Subtypes(w, applicationListener), meta.Annotated(w, eventListener, subscribe,
			"org.springframework.transaction.event.TransactionalEventListener", "org.springframework.modulith.events.ApplicationModuleListener"))
		classes = append(classes, meta.Annotated(w, meta.EE("enterprise.context.ApplicationScoped", "enterprise.context.RequestScoped",
			"enterprise.context.Dependent", "inject.Singleton", "inject.Named", "ejb.Stateless", "ejb.Singleton")...)...)
		for _, declaring := range classes {
			for _, class := range append([]*model.Class{declaring}, declaring.Subtypes()...) {
				for _, l := range listenersIn(class) {
					if !slices.ContainsFunc(all, func(other listener) bool { return other.method == l.method && other.event.String() == l.event.String() }) {
						all = append(all, l)
					}
				}
			}
		}
		return all
	})
}

func listenersIn(class *model.Class) (found []listener) {
	if !class.IsConcrete() {
		return nil
	}
	for _, t := range class.Ancestors() {
		for _, m := range t.Class.Methods() {
			if m.IsLibrary() || m.IsImplied() {
				continue
			}
			for _, event := range eventsOf(class, m) {
				a := m.Annotations().Find(eventListener)
				l := listener{method: class.Implementation(m), event: event, conditional: meta.Text(a, "condition") != "", bus: "fire"}
				if a != nil || m.Name == "onApplicationEvent" {
					l.bus = "spring"
				} else if m.Annotations().Get(subscribe) != nil {
					l.bus = "post"
				}
				found = append(found, l)
			}
		}
	}
	return found
}

func busOf(method string) string {
	switch method {
	case "post":
		return "post"
	case "fire", "fireAsync":
		return "fire"
	}
	return "spring"
}

func linkPublisher(out *link.Out, call model.Call) {
	if types := publishers[call.Name()]; types == nil || !call.On(types...) {
		return
	}
	published := call.Arg(0).Actual()
	if call.Kind() == ir.MethodRef {
		outer, _ := call.Parent().Call()
		published = []*model.Type{call.Frame.Substitute(outer.ReceiverType()).Arg(0)}
	}
	created := !slices.ContainsFunc(call.Arg(0).Origins(), func(e model.Expr) bool { return e.Kind() != ir.New }) && call.Arg(0).Exists()
	for _, t := range published {
		// Listeners of a type that every event has would all be reached from here.
		if class := t.Erasure(); class == nil || t.IsVariable() || (class.IsLibrary() && !created) {
			if out.InCopy() || call.Frame.Need() == (dataflow.Need{}) {
				out.GapAt(call.Expr, fact.GapCall, call.Name(), "the event's type is not known here, so its listeners are not")
			}
			continue
		}
		deliver(out, call.Expr, publication{
			event: t, bus: busOf(call.Name()), created: created, oneOfSeveral: len(published) > 1,
			async: call.Name() == "fireAsync" || call.On("com.google.common.eventbus.AsyncEventBus"),
		})
	}
}

// DomainEvents marks the method whose results Spring Data publishes when it saves or deletes an entity.
const DomainEvents = "org.springframework.data.domain.DomainEvents"

// linkDomainEvents takes the events from the declared result, or else from what the class creates.
func linkDomainEvents(out *link.Out, frame *model.Frame) {
	if frame.Method == nil || frame.Method.Annotations().Get(DomainEvents) == nil || len(frame.Results()) == 0 {
		return
	}
	at, declared := frame.Results()[0], frame.Method.Result()
	if all := declared.As("java.lang.Iterable"); all != nil {
		declared = all.Arg(0)
	}
	if !declared.Erasure().IsLibrary() {
		deliver(out, at, publication{event: declared, bus: "spring"})
		return
	}
	for _, code := range model.FramesOf(frame.Class) {
		for call := range code.Calls() {
			if call.Kind() == ir.New && !call.Type().Erasure().IsLibrary() {
				deliver(out, at, publication{event: call.Type(), bus: "spring", created: true, oneOfSeveral: true})
			}
		}
	}
}

type publication struct {
	event                        *model.Type
	bus                          string
	created, oneOfSeveral, async bool
}

func deliver(out *link.Out, at model.Expr, p publication) {
	for _, l := range listeners(out.World) {
		if grade := l.hears(p.event, p.created); grade != "" && l.bus == p.bus && at.Frame.File().Reaches(l.method.File()) {
			if p.oneOfSeveral {
				grade = fact.SoundSet
			}
			out.Edge(fact.Edge{
				From: out.From(), To: l.method.ID(), Type: fact.Dispatches, Grade: grade, Line: at.Line(),
				Rule: "event-listener", Async: p.async || out.IsDeferred(at),
			})
		}
	}
}

// hears returns how surely the listener gets an event of that type, or "". Unless it
// was just created, the event may be of a subclass.
func (l listener) hears(published *model.Type, created bool) fact.Grade {
	wanted := l.event.Erasure()
	view := published.AsClass(wanted)
	if given, asked := view.Arg(0), l.event.Arg(0); given != nil && asked != nil && !given.IsVariable() &&
		!asked.Erasure().Named("java.lang.Object") && given.AsClass(asked.Erasure()) == nil {
		return ""
	}
	switch {
	case view != nil && !l.conditional:
		return fact.Exact
	case view != nil, wanted.Named("java.lang.Object"), !created && wanted.Extends(published.Erasure()):
		return fact.SoundSet
	}
	return ""
}

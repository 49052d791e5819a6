package jpa

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

// An effect is code reading or changing one field of a mapped object.
type effect struct {
	// at is the code; object is absent for Type::method, where only the type is known.
	at, object model.Expr
	typ        *model.Type
	// path holds field names, more than one inside an embeddable, joined by dots.
	path    string
	changes bool
}

var collectionChanges = []string{
	"add", "addAll", "addFirst", "addLast", "remove", "removeAll", "removeIf", "removeFirst", "removeLast",
	"retainAll", "clear", "set", "sort",
	"put", "putAll", "putIfAbsent", "compute", "computeIfAbsent", "computeIfPresent", "merge", "replace", "replaceAll",
}

// An effectFinder looks at one frame. The methods of a mapped class are summarised
// by their effects on "this", which then count at each call.
type effectFinder struct {
	w     *model.World
	found []effect
	// summarising says that it looks for steps, and not for effects on other objects.
	summarising bool
	steps       []step
}

// A step is a fieldEffect on a method's own object, or else a call of a method on what lies at its path.
type step struct {
	fieldEffect
	callee *model.Method
}

// A fieldEffect is the part of an effect that holds for every call of a method.
type fieldEffect struct {
	path    string
	changes bool
}

func (f *effectFinder) search(frame *model.Frame) {
	for e := range frame.Nodes() {
		switch e.Kind() {
		case ir.Name, ir.Select:
			f.fieldAccess(e)
		case ir.Call, ir.MethodRef:
			call, _ := e.Call()
			f.call(call)
		}
	}
}

func (f *effectFinder) fieldAccess(e model.Expr) {
	object, field := f.attribute(e)
	if field == nil {
		return
	}
	parent := e.Parent()
	changes := (parent.Kind() == ir.Assign && parent.Child(0) == e) ||
		(parent.Kind() == ir.Unary && (parent.Name() == "++" || parent.Name() == "--"))
	f.add(effect{at: e, object: object, typ: object.Type(), path: field.Name, changes: changes})
}

func (f *effectFinder) call(call model.Call) {
	receiver, t := call.Receiver(), call.ReceiverType()
	if slices.Contains(collectionChanges, call.Name()) && t.Is("java.util.Collection", "java.util.Map") {
		if object, field := f.attribute(receiver); field != nil {
			f.add(effect{at: call.Expr, object: object, typ: object.Type(), path: field.Name, changes: true})
		}
		return
	}
	for _, candidate := range t.Carried() {
		if roleOf(f.w, candidate) == mapped {
			for _, m := range candidate.Class.MethodsNamed(call.Name()) {
				f.apply(call, candidate, m)
			}
		}
	}
	if call.Method().IsLibrary() || call.Method().Has(ir.Static|ir.Constructor) {
		return
	}
	direct := roleOf(f.w, t) == mapped
	if !direct && !hasMappedImplementation(f.w, t.Erasure()) {
		return
	}
	// A summary is about "this", and calls on other objects count where they are made.
	if f.summarising && !isThis(receiver) && !mapping.IsEmbeddable(t.Erasure()) {
		return
	}
	for _, target := range dispatch.Targets(t, call.Method(), call.Frame.File()) {
		if direct || roleOf(f.w, target.Method.Class.Type()) == mapped {
			f.apply(call, t, target.Method)
		}
	}
}

type (
	implementationKey struct{ *model.Class }
	entitiesBelowKey  struct{ *model.Class }
)

// entitiesBehind returns the entity classes that a value of an interface's type can be, nearest first. It is empty for
// another type. Where they leave no choice, callers need not be asked, which would take a copy for each of them.
func entitiesBehind(t *model.Type, from *model.File) []*model.Class {
	class := t.Erasure()
	if class.IsLibrary() || !class.Has(ir.Interface) || t.Dims > 0 {
		return nil
	}
	return entitiesBelow(class, from)
}

// entitiesBelow returns the entities among the subtypes of a class, which may be a library's.
func entitiesBelow(class *model.Class, from *model.File) []*model.Class {
	return meta.Running(model.Memo(from.World(), entitiesBelowKey{class}, func() []*model.Class {
		return slices.DeleteFunc(slices.Clone(class.Subtypes()), func(sub *model.Class) bool { return !mapping.IsEntity(sub) })
	}), from)
}

// hasMappedImplementation reports whether class is an interface that an entity or an embeddable implements.
func hasMappedImplementation(w *model.World, class *model.Class) bool {
	return class.Has(ir.Interface) && model.Memo(w, implementationKey{class}, func() bool {
		return slices.ContainsFunc(class.Subtypes(), func(sub *model.Class) bool {
			return roleOf(w, sub.Type()) == mapped
		})
	})
}

func (f *effectFinder) apply(call model.Call, receiver *model.Type, m *model.Method) {
	whole, counts := f.lift(effect{at: call.Expr, object: call.Receiver(), typ: receiver})
	if !counts {
		return
	}
	if f.summarising {
		f.steps = append(f.steps, step{fieldEffect{path: whole.path}, m})
		return
	}
	summary := summaryOf(f.w, m)
	f.found = slices.Grow(f.found, len(summary))
	for _, inner := range summary {
		e := whole
		e.path, e.changes = whole.path+inner.path, inner.changes
		f.addOnce(e)
	}
}

func (f *effectFinder) add(e effect) {
	switch e, counts := f.lift(e); {
	case !counts:
	case f.summarising:
		f.steps = append(f.steps, step{fieldEffect: fieldEffect{e.path, e.changes}})
	default:
		f.addOnce(e)
	}
}

// addOnce relies on the effects of one expression being found together.
func (f *effectFinder) addOnce(e effect) {
	for i := len(f.found) - 1; i >= 0 && f.found[i].at == e.at; i-- {
		if f.found[i] == e {
			return
		}
	}
	f.found = append(f.found, e)
}

// lift moves an effect on an embedded object up to the object that holds it, and reports whether
// that is an object which the finder looks at.
func (f *effectFinder) lift(e effect) (effect, bool) {
	for !isThis(e.object) && mapping.IsEmbeddable(e.typ.Erasure()) {
		owner, field := f.attribute(e.object)
		if field == nil {
			return e, false
		}
		e.object, e.typ, e.path = owner, owner.Type(), field.Name+"."+e.path
	}
	return e, isThis(e.object) == f.summarising
}

func isThis(e model.Expr) bool { return e.Kind() == ir.This || e.Kind() == ir.Super }

// attribute returns the object and the field that e reads, directly, by a getter or through a local.
func (f *effectFinder) attribute(e model.Expr) (object model.Expr, field *model.Field) {
	for e.Kind() == ir.Local {
		e = chain.Declared(e)
	}
	if call, ok := e.Call(); ok && call.Kind() == ir.Call && roleOf(f.w, call.ReceiverType()) == mapped {
		object, field = call.Receiver(), model.FieldReturnedBy(call.Method())
		if field == nil {
			field = call.ReceiverType().Erasure().Field(mapping.PropertyName(call.Name()))
		}
	} else {
		object, field = e.Owner(), e.Field()
	}
	if field.IsLibrary() || field.Has(ir.Static) || roleOf(f.w, field.Class.Type()) != mapped {
		return model.Expr{}, nil
	}
	return object, field
}

type (
	summaryKey struct{ *model.Method }
	stepsKey   struct{ *model.Method }
)

// maxEmbedding ends the search in an embeddable that holds its own kind, which no provider accepts.
const maxEmbedding = 6

// summaryOf returns the effects of a mapped class's method on its own object.
func summaryOf(w *model.World, m *model.Method) []fieldEffect {
	return model.Memo(w, summaryKey{m}, func() (effects []fieldEffect) {
		seen := map[step]bool{}
		var take func(s step)
		take = func(s step) {
			if seen[s] || strings.Count(s.path, ".") > maxEmbedding {
				return
			}
			seen[s] = true
			if s.callee == nil {
				effects = append(effects, s.fieldEffect)
				return
			}
			for _, inner := range stepsOf(w, s.callee) {
				inner.path = s.path + inner.path
				take(inner)
			}
		}
		take(step{callee: m})
		return effects
	})
}

func stepsOf(w *model.World, m *model.Method) []step {
	if field := m.Property(); field != nil {
		return []step{{fieldEffect: fieldEffect{field.Name, m.Arity() > 0 && !strings.HasPrefix(m.Name, "with")}}}
	}
	if !m.HasBody() {
		return nil
	}
	return model.Memo(w, stepsKey{m}, func() []step {
		finder := effectFinder{w: w, summarising: true}
		finder.search(model.FrameOf(m))
		return finder.steps
	})
}

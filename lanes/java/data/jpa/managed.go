package jpa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A managedUse gathers what the provider does, unasked, because of what one method
// does to instances: it flushes changes and loads lazy associations.
type managedUse struct {
	out         *link.Out
	frame       *model.Frame
	flush, load pending
	// detached holds the answer for each variable that has been asked about.
	detached map[model.Expr]bool
	changes  []change
}

// A pending statement exists from the first place that calls for it.
type pending struct {
	*statement
	at model.Expr
}

func linkManaged(out *link.Out, frame *model.Frame) {
	u := managedUse{out: out, frame: frame, detached: map[model.Expr]bool{}}
	finder := effectFinder{w: out.World}
	finder.search(frame)
	// One call can have hundreds of effects, which mostly share an entity.
	var class *model.Class
	var entity *orm.Entity
	for _, e := range finder.found {
		if e.changes {
			u.change(e)
			continue
		}
		if e.typ.Erasure() != class {
			class, entity = e.typ.Erasure(), mapping.Of(out.World).Entity(e.typ.Erasure())
		}
		u.read(e, entity)
	}
	for call := range frame.Calls() {
		u.copyInto(call)
		u.mapFrom(call)
	}
	u.joinReadOnly()
	u.serialize()
	if u.flush.statement != nil {
		u.flush.emitAt(u.flush.at, "flush", "flush of changed entities", fact.SoundSet, "dirty-checking")
		u.describeFlush()
	}
	if u.load.statement != nil {
		u.load.emitAt(u.load.at, "lazy", "lazy loading", fact.SoundSet, "lazy-load")
		values.Observe(out, model.Expr{}, func(b *flow.Builder, _ flow.Value) { u.load.returnsNothing(b, u.load.at.Line()) })
	}
}

func (u *managedUse) plan(p *pending, at model.Expr, rule string) orm.Plan {
	if p.statement == nil {
		for at.Frame != u.frame && at.Frame.Caller.Exists() {
			at = at.Frame.Caller.Expr
		}
		p.statement, p.at = newStatement(u.out, u.frame.File(), rule), at
	}
	return p.At(fact.SoundSet, rule)
}

// attributes follows field names, which under property access need not be the attributes'.
func attributes(e *orm.Entity, path string) []*orm.Attribute {
	first, rest, embedded := strings.Cut(path, ".")
	found := attributesByField(e)[first]
	if !embedded {
		return found
	}
	for name := range strings.SplitSeq(rest, ".") {
		var parts []*orm.Attribute
		for _, a := range found {
			parts = append(parts, a.Parts...)
		}
		found = slices.DeleteFunc(parts, func(a *orm.Attribute) bool {
			field := mapping.Field(a)
			return field == nil || field.Name != name
		})
	}
	return found
}

type attributesKey struct{ *model.Class }

func attributesByField(e *orm.Entity) map[string][]*orm.Attribute {
	class := mapping.Class(e)
	return model.Memo(class.World(), attributesKey{class}, func() map[string][]*orm.Attribute {
		byField := map[string][]*orm.Attribute{}
		for _, member := range e.Family() {
			for _, a := range member.Attributes {
				if field := mapping.Field(a); field != nil {
					byField[field.Name] = append(byField[field.Name], a)
				}
			}
		}
		return byField
	})
}

func (u *managedUse) isDetached(object model.Expr) bool {
	key := cmp.Or(object.Variable(), object)
	if _, known := u.detached[key]; !known {
		u.detached[key] = isDetached(object)
	}
	return u.detached[key]
}

func (u *managedUse) change(e effect) {
	detached, grade := u.isDetached(e.object), flushGrade(u.out.World, e.at)
	if detached || grade == "" {
		return
	}
	plan := u.plan(&u.flush, e.at, "dirty-checking").At(grade, "dirty-checking")
	for _, entity := range u.flush.entitiesOf(e.at, u.typesOf(e)...) {
		for _, a := range attributes(entity, e.path) {
			plan.Change(entity, a)
			u.changes = append(u.changes, change{e.object, entity, a})
		}
	}
}

// typesOf asks the context only where the declared type is no entity, and stands for no one hierarchy.
func (u *managedUse) typesOf(e effect) []*model.Type {
	if !e.typ.IsVariable() && mapping.Of(u.out.World).Entity(e.typ.Erasure()) != nil {
		return []*model.Type{e.typ}
	}
	behind := entitiesBehind(e.typ, u.frame.File())
	isOther := func(c *model.Class) bool { return c.IsConcrete() && !c.Extends(behind[0]) }
	if len(behind) > 0 && !slices.ContainsFunc(meta.Running(e.typ.Erasure().Subtypes(), u.frame.File()), isOther) {
		return []*model.Type{behind[0].Type()}
	}
	if !e.object.Exists() {
		reference, _ := e.at.Call()
		return elementsGiven(reference)
	}
	var types []*model.Type
	for _, t := range e.object.Actual() {
		if !t.Erasure().Has(ir.Interface) || (!u.out.InCopy() && u.frame.Need() != dataflow.Need{}) {
			types = append(types, t)
			continue
		}
		for _, class := range entitiesBelow(t.Erasure(), u.frame.File()) {
			types = append(types, class.Type())
		}
	}
	return types
}

func (u *managedUse) read(e effect, entity *orm.Entity) {
	// A new instance has nothing to load.
	if entity == nil || chain.Declared(e.object).Kind() == ir.New {
		return
	}
	next := ""
	if outer, _ := e.at.Parent().Call(); outer.Receiver() == e.at {
		next = mapping.PropertyName(outer.Name())
	}
	for _, a := range attributes(entity, e.path) {
		if a.Is(orm.Lazy) && !u.proxyKnows(a, next) {
			u.fetch(e.at, a, "lazy-load")
		}
	}
}

// proxyKnows reports whether a property of a relation's target is its identifier, which needs no load.
func (u *managedUse) proxyKnows(relation *orm.Attribute, property string) bool {
	if relation.Kind != orm.ToOne || property == "" {
		return false
	}
	entities := mapping.Of(u.out.World)
	path := entities.Root(entities.Resolve(relation).Target).Child(property)
	return path.Known() && path.Attributes[0].Is(orm.Key)
}

func (u *managedUse) fetch(at model.Expr, a *orm.Attribute, rule string) {
	u.plan(&u.load, at, rule).Select(a.Path())
}

package ormcall

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Supply writes a column whose value the library or a hook gives, whatever the call's arguments hold.
func (q Query) Supply(mode fact.Mode, table string, columns ...string) {
	q.Touch(mode, table, columns...)
	for _, column := range columns {
		if name := (fact.ColumnName{Table: table, Column: column}); column != "" && !slices.Contains(q.supplied, name) {
			q.supplied = append(q.supplied, name)
		}
	}
}

// Before links a function that the library calls with a row that it is about to store, and writes the attributes
// that the function sets. They are the statement's own, since an insert may depend on them to be complete.
func (q Query) Before(hook *eval.Value, e *orm.Entity, mode fact.Mode) {
	q.Unit().Pass(hook, q.Node())
	seen := map[ir.Node]bool{}
	for _, fn := range hook.Alternatives() {
		q.Maybe(true).Rule("hook").readHook(fn, e, mode, seen)
	}
}

func (q Query) readHook(fn *eval.Value, e *orm.Entity, mode fact.Mode, seen map[ir.Node]bool) {
	if fn.Kind != eval.Function || seen[fn.Node] {
		return
	}
	seen[fn.Node] = true
	isMethod := fn.This != nil && q.IsRow(fn.This)
	isRow := func(n ir.Node) bool { return n.Kind() == ir.This && isMethod || isGivenRow(n, fn.Node) }
	set := func(name string) {
		if a := q.Attribute(e, name); a != nil && a.Kind == orm.Basic && a.Column.Name != "" {
			q.Supply(mode, a.Table, a.Column.Name)
		}
	}
	for member := range fn.Node.Find(ir.Member) {
		first := member.Parent().Get(ir.Arg)
		switch name := member.Text(); {
		case !isRow(member.Get(ir.Base)):
		case member.Role() == ir.Target:
			set(name)
		case member.Role() != ir.Callee:
		case (name == "set" || name == "setDataValue") && first.Kind() == ir.String:
			set(first.Text())
		case isMethod:
			q.readHook(q.Unit().Member(fn.This, name), e, mode, seen)
		}
	}
}

// isGivenRow recognises a hook's first parameter, and the entity of an event that it is.
func isGivenRow(n, hook ir.Node) bool {
	if n.Kind() == ir.Member && n.Text() == "entity" {
		n = n.Get(ir.Base)
	}
	definition := n.Definition()
	if definition.Kind() == ir.Part && definition.Text() == "entity" {
		definition = definition.Parent().Parent()
	}
	return definition.Exists() && definition == hook.Get(ir.Param)
}

// A Listeners holds the functions that a library calls for the rows of one entity, by event.
type Listeners map[string][]*eval.Value

// AddMethods adds the methods of an entity's class that a library's decorators, such as @BeforeInsert, mark.
func (l Listeners) AddMethods(u *script.Unit, class ir.Node, library string) {
	instance := u.InstanceOf(u.Eval(class, nil))
	frames, _ := u.Ancestry(instance)
	for _, frame := range frames {
		for member := range frame.Node.All(ir.Item) {
			if member.Kind() != ir.Function || !member.Get(ir.Decorator).Exists() {
				continue
			}
			for _, d := range decorator.Of(u, member, frame) {
				if d.From(library) && d.Name != "" {
					event := strings.ToLower(d.Name[:1]) + d.Name[1:]
					l[event] = append(l[event], u.Member(instance, member.Text()))
				}
			}
		}
	}
}

// AddSubscriber adds the methods of an object that are named for events.
func (l Listeners) AddSubscriber(u *script.Unit, subscriber *eval.Value, events []string) {
	for _, event := range events {
		if fn := u.Member(subscriber, event); fn.Kind == eval.Function {
			l[event] = append(l[event], fn)
		}
	}
}

// Notify links the listeners of an event.
func (q Query) Notify(l Listeners, event string) {
	for _, fn := range l[event] {
		q.Unit().Pass(fn, q.Node())
	}
}

// NotifyStore links the listeners before and after a row is stored, for an event such as "Insert".
func (q Query) NotifyStore(l Listeners, event string, e *orm.Entity, mode fact.Mode) {
	for _, fn := range l["before"+event] {
		q.Before(fn, e, mode)
	}
	q.Notify(l, "after"+event)
}

// Implements reports whether a class says that it implements a library's interface.
func Implements(u *script.Unit, class ir.Node, library, name string) bool {
	for clause := range class.All(ir.Implements) {
		if declared := u.Type(clause, nil); declared.From(library) && declared.Path == name+"#" {
			return true
		}
	}
	return false
}

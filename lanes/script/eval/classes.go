package eval

import (
	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// ConstructorOf returns a class's own constructor.
func ConstructorOf(class ir.Node) ir.Node { return class.Constructor() }

// Holder returns the node that declares a member of an Instance or Class, and
// the frame of the class that has it.
func (e *Evaluator) Holder(v *Value, name string) (member ir.Node, frame *Env) {
	e.ancestry(v, func(f *Env) bool {
		member, frame = f.Node.Member(name, v.Kind == Class), f
		return !member.Exists()
	})
	return member, frame
}

// A memberKey names a member of the values of one family.
type memberKey struct {
	family *family
	name   string
}

// Hash implements hashmap.Key.
func (k memberKey) Hash() uint64 { return hashmap.MixText(hashmap.MixPointer(0, k.family), k.name) }

func (e *Evaluator) classMember(v *Value, name string) *Value {
	if v.Node.Kind() == ir.Function {
		return e.prototypeMember(v, name)
	}
	if v.Kind == Class && name == "name" {
		return Text(v.Node.Text())
	}
	key := memberKey{e.familyOf(v), name}
	return remember(e, &e.members, key, func() *Value { return e.memberFrom(v, name, ir.Node{}) })
}

// memberFrom looks a member up in v's classes, beginning above the class "after" if one is given.
func (e *Evaluator) memberFrom(v *Value, name string, after ir.Node) (found *Value) {
	var frames []*Env
	library := e.ancestry(v, func(frame *Env) bool {
		if after.Exists() {
			if frame.Node == after {
				after = ir.Node{}
			}
			return true
		}
		frames = append(frames, frame)
		if member := frame.Node.Member(name, v.Kind == Class); member.Exists() {
			found = e.declaredMember(member, frames)
		}
		return found == nil
	})
	if found == nil && v.Kind == Instance {
		found = e.assignedField(name, frames)
	}
	if found == nil && library != nil {
		found, _ = e.find(library, name)
	}
	return found
}

// declaredMember evaluates a member of the last frame's class.
func (e *Evaluator) declaredMember(member ir.Node, frames []*Env) *Value {
	frame := frames[len(frames)-1]
	if member.Kind() == ir.Function {
		method := &Value{Kind: Function, Node: member, Env: frame, This: frame.This}
		if member.Has(ir.Getter) {
			return e.Call(method, With())
		}
		return method
	}
	return e.guarded(member, 2, func() *Value {
		if member.Kind() == ir.Parameter {
			return e.parameter(member, frame)
		}
		return e.field(member, frames)
	})
}

func (e *Evaluator) field(field ir.Node, frames []*Env) *Value {
	frame := frames[len(frames)-1]
	if field.Get(ir.Decorator).Exists() {
		if v := e.host.Injected(field); v != nil {
			return v
		}
	}
	declared := e.Type(field.Get(ir.Type), frame)
	if declared.Kind == Function && !field.Get(ir.Value).Exists() && frame.Node.Has(ir.Interface) {
		return declared
	}
	var initial *Value
	if value := field.Get(ir.Value); value.Exists() {
		initial = e.Eval(value, frame)
	}
	assigned := e.assignedField(field.Text(), frames)
	switch {
	case initial == nil && assigned == nil:
		return Typed(unknown(field.Text(), 0), declared)
	case initial != nil && initial.Kind == Function && assigned != nil && assigned.Kind == Unknown:
		return initial // this.f = this.f.bind(this)
	}
	return Typed(OneOf(initial, assigned), declared)
}

// assignedField joins what the classes' code assigns to this.name, or returns nil.
func (e *Evaluator) assignedField(name string, frames []*Env) *Value {
	var values []*Value
	for _, frame := range frames {
		if frame.Node.Has(ir.Interface) {
			continue
		}
		for _, assignment := range frame.Node.AssignmentsToThis() {
			if assignment.Get(ir.Target).Text() != name || e.timesActive(assignment) > 0 {
				continue
			}
			if len(values) == maxAssignments {
				e.reached |= limitAssignments
				return Anything
			}
			values = append(values, e.guarded(assignment, 1, func() *Value { return e.assigned(assignment, frame) }))
		}
	}
	if values == nil {
		return nil
	}
	return OneOf(values...)
}

// prototypeMember reads an instance of a constructor function.
func (e *Evaluator) prototypeMember(v *Value, name string) *Value {
	if own := e.assignedField(name, []*Env{{Node: v.Node, Parent: v.Env, This: v, Args: v.Args}}); own != nil {
		return own
	}
	for _, prototype := range membersNamed(aliases(v.Node), "prototype") {
		var found *Value
		member := prototype.Parent()
		switch {
		case prototype.Role() == ir.Target:
			found, _ = e.find(e.Eval(member, v.Env), name)
		case member.Kind() == ir.Member && member.Text() == name && member.Role() == ir.Target:
			found = e.Eval(member.Parent(), v.Env)
		}
		if found != nil {
			bound := *found
			bound.This = v
			return &bound
		}
	}
	return nil
}

// Self returns what "this" is at a node.
func (e *Evaluator) Self(n ir.Node, env *Env) *Value {
	for n = n.Parent(); n.Exists(); n = n.Parent() {
		isFunction := n.Kind() == ir.Function && !n.Has(ir.Arrow)
		switch {
		case n.Parent().Kind() == ir.Class && n.Role() == ir.Item:
			if frame := env.frame(n); frame != nil && frame.This != nil {
				return frame.This
			}
			return e.ownReceiver(n.Parent(), n.Has(ir.Static), env)
		case isFunction && n.Parent().Kind() != ir.Field: // a field's function is called as a method is
			return e.functionReceiver(n, env)
		}
	}
	return Library(Global, "")
}

func (e *Evaluator) ownReceiver(class ir.Node, static bool, env *Env) *Value {
	if frame := env.frame(class); frame != nil && frame.This != nil {
		return frame.This
	}
	kind := Instance
	if static {
		kind = Class
	}
	env = env.around(class)
	at, _ := e.values.Add(place{class, env})
	known := e.values.At(at)
	if known.value == nil || known.value.Kind != kind {
		known.value = &Value{Kind: kind, Node: class, Env: env, Open: Receiver}
	}
	return known.value
}

func (e *Evaluator) functionReceiver(fn ir.Node, env *Env) *Value {
	holder := fn.Parent()
	if frame := env.frame(fn); frame != nil && frame.This != nil && frame.This.Node != holder.Parent() {
		return frame.This
	}
	if v := e.host.This(fn); v != nil {
		return v
	}
	owner := holder.Get(ir.Target).Get(ir.Base)
	switch {
	case holder.Kind() == ir.Property:
		return e.Eval(holder.Parent(), env)
	case holder.Kind() == ir.Assign && owner.Text() == "prototype":
		if constructor := e.Eval(owner.Get(ir.Base), env); constructor.Kind == Function {
			return &Value{Kind: Instance, Node: constructor.Node, Env: constructor.Env, Open: Receiver}
		}
	case holder.Kind() == ir.Assign && owner.Text() == "exports":
		return ModuleOf(fn.File)
	case holder.Kind() == ir.Assign && owner.Exists():
		return e.Eval(owner, env)
	}
	return unknown("this", Receiver)
}

// superclass returns the class that a class extends.
func (e *Evaluator) superclass(class ir.Node, env *Env) *Value {
	clause := class.Get(ir.Extends)
	if !clause.Exists() {
		return Anything
	}
	return e.guarded(clause, 1, func() *Value { return e.Eval(clause.Get(ir.Base), env) })
}

// inherited evaluates super.name.
func (e *Evaluator) inherited(super ir.Node, name string, env *Env) *Value {
	self := e.Self(super, env)
	if self.Kind == Instance || self.Kind == Class {
		if found := e.memberFrom(self, name, super.Enclosing(ir.Class)); found != nil {
			return found
		}
	}
	return unknown(name, 0)
}

package idiom

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// LinkMembers links a class component to all its own functions, since a template
// or a parent may call any, and to the inherited ones that the framework calls.
func LinkMembers(u *script.Unit, class ir.Node, isHook func(name string) bool) {
	for member := range class.All(ir.Item) {
		if member.Declaration() != nil && Holds(member, ir.Function) && !member.Has(ir.Static) {
			Link(u, member.Symbol(), fact.Renders, fact.Exact, member.Line(), "component-member")
		}
	}
	self := u.InstanceOf(u.Eval(class, nil))
	frames, _ := u.Ancestry(self)
	for _, frame := range frames[min(1, len(frames)):] {
		for member := range frame.Node.All(ir.Item) {
			holder, _ := u.Holder(self, member.Text())
			switch {
			case member.Kind() == ir.Field && holder == member:
				UseField(u, self, member.Text(), class.Line())
			case member.Has(ir.Constructor), holder == member && (isHook(member.Text()) || member.Get(ir.Decorator).Exists()):
				method := &eval.Value{Kind: eval.Function, Node: member, Env: frame, This: self}
				Link(u, u.Specific(method), fact.Renders, fact.Exact, class.Line(), "inherited-member")
			}
		}
	}
}

// UseField links the reading of a field to the code that initialises it, such as a
// request that is kept as a stream or a signal. An inherited field is linked for the subclass.
func UseField(u *script.Unit, owner *eval.Value, name string, line int) {
	field, frame := u.Holder(owner, name)
	value := field.Get(ir.Value)
	if field.Kind() != ir.Field || value.Kind() != ir.Call || CalleeName(value) == "inject" || u.Eval(value, frame).Kind == eval.String {
		return
	}
	target := field.Symbol()
	if frame.Node != owner.Node && Holds(value, ir.This) {
		if id := u.Copy(&eval.Value{Kind: eval.Function, Node: field, Env: frame, This: owner}, nil); id != "" {
			target = id
		}
	}
	Link(u, target, fact.Passes, fact.SoundSet, line, "field-initialiser")
}

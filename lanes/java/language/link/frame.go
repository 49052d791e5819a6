package link

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (o *Out) linkOriginal(frame *model.Frame) {
	a := &activation{frame: frame, id: frame.Original()}
	a.root = a
	o.linkFrame(a)
	if finding, has := frame.Finding(); has {
		o.findings = append(o.findings, finding)
	}
}

func (o *Out) linkFrame(a *activation) {
	o.reportCaps(o.capsFrom(), 0, o.World.TakeCaps()...)
	a.parent, o.current = o.current, a
	if last := len(o.spareLinks) - 1; last >= 0 {
		a.links, o.spareLinks = o.spareLinks[last], o.spareLinks[:last]
	}
	isKotlin := a.frame.File().IsKotlin()
	for e := range a.frame.Nodes() {
		switch e.Kind() {
		case ir.Call, ir.New, ir.Delegate, ir.MethodRef:
			call, _ := e.Call()
			a.at = e
			o.linkCall(call)
			o.reportCaps(a.id, call.Line(), o.World.TakeCaps()...)
		case ir.Name, ir.Select:
			field := e.Field()
			o.linkField(e, field)
			if field.Has(ir.Delegated) {
				reads, writes := e.Access()
				o.linkDelegate(e, field, reads, writes)
			}
		case ir.Class:
			a.at = e
			o.linkInner(e, e.Class())
		case ir.Assign, ir.ForEach, ir.Local, ir.Var, ir.Binary, ir.Label:
			if isKotlin {
				o.linkImplied(e, e.ImpliedCalls())
			}
		}
		a.at = model.Expr{}
	}
	if isKotlin {
		o.linkImplied(a.frame.ProviderCalls())
	}
	o.linkImpliedSuper(a.frame)
	for _, framework := range o.frameworks {
		if framework.Body != nil {
			framework.Body(o, a.frame)
		}
	}
	o.reportCaps(a.id, a.frame.Method.Line(), o.World.TakeCaps()...)
	o.current, o.spareLinks = a.parent, append(o.spareLinks, a.links[:0])
}

// capsFrom returns the node that is being linked, or "" for the file as a whole.
func (o *Out) capsFrom() string {
	if o.current == nil {
		return ""
	}
	return o.current.id
}

func (o *Out) linkField(at model.Expr, field *model.Field) {
	a := o.current
	if field.IsLibrary() || a.used[field] {
		return
	}
	if a.used == nil {
		a.used = map[*model.Field]bool{}
	}
	a.used[field] = true
	if !o.InCopy() {
		o.EdgeAt(at, fact.Uses, field.ID(), "", "")
	}
	if field.HoldsCode() {
		o.EdgeAt(at, fact.Passes, field.ID(), fact.SoundSet, "function-in-field")
	}
}

// linkInner links a class declared in code. Whoever makes an anonymous one hands its methods over.
func (o *Out) linkInner(at model.Expr, class *model.Class) {
	for _, frame := range o.current.frame.Inner(class) {
		id := frame.Original()
		if o.InCopy() {
			id = o.linkCopy(frame, copyKey{})
		} else {
			o.linkOriginal(frame)
		}
		if class.Name == "" && !frame.Method.Has(ir.Private) && !class.Superclass().Erasure().Has(ir.Enum) {
			o.EdgeAt(at, fact.Passes, id, fact.SoundSet, "anonymous-class")
		}
	}
	for _, member := range class.MemberClasses() {
		o.linkInner(at, member)
	}
}

// linkImpliedSuper links the super() that a constructor starts with unless it says otherwise.
func (o *Out) linkImpliedSuper(frame *model.Frame) {
	if !frame.Method.Has(ir.Constructor) {
		return
	}
	for call := range frame.Calls() {
		if call.Kind() == ir.Delegate {
			return
		}
	}
	o.linkSuper(frame.Method)
}

// linkSuper leads from a constructor to the nearest code that the superclasses run without arguments.
func (o *Out) linkSuper(constructor *model.Method) {
	for _, t := range constructor.Class.Ancestors()[1:] {
		if t.Class.IsLibrary() || t.Class.Has(ir.Interface) {
			return
		}
		for _, m := range t.Class.Constructors() {
			if m.TakesNothing() && (m.HasBody() || t.Class.HasInitializers()) {
				o.Edge(fact.Edge{
					From: constructor.ID(), To: m.ID(), Type: fact.Calls, Grade: fact.Exact, Line: constructor.Line(),
					Rule: "implied-super",
				})
				return
			}
		}
	}
}

func (o *Out) linkCall(call model.Call) {
	a := o.current
	a.superseded = false
	facts := len(o.Shard.Gaps) + len(o.Shard.Edges)
	for i := range o.frameworks {
		if hook := o.frameworks[i].Call; hook != nil {
			hook(o, call)
		}
	}
	explained := len(o.Shard.Gaps)+len(o.Shard.Edges) > facts
	if call.Unresolved() {
		if !explained {
			o.reportUnresolved(call)
		}
		return
	}
	o.linkCallbacks(call)
	o.linkReflection(call)
	o.linkImplied(call.Expr, call.ImpliedCalls()) // a setter's call is an assignment too
	declared := call.Method()
	if declared.Has(ir.Accessor) {
		o.linkAccessor(call, declared)
	}
	o.linkField(call.Expr, call.InvokedProperty())
	if declared.IsCopy() {
		o.EdgeAt(call.Expr, fact.Calls, declared.Class.Constructors()[0].ID(), fact.Exact, "data-class-copy")
	}
	if declared.IsImplied() && declared.ID() == "" {
		o.linkField(call.Expr, declared.Property())
	}
	if runs := declared.Runs(); runs != nil {
		o.EdgeAt(call.Expr, fact.Calls, runs.ID(), fact.Exact, "lombok-builder")
	}
	grade, rule := fact.Exact, "declared-type"
	if slices.ContainsFunc(call.OtherOverloads(), func(m *model.Method) bool { return m != declared }) {
		grade, rule = fact.SoundSet, "overload-set"
	} else if call.Unsure() {
		grade, rule = fact.SoundSet, "extension-in-scope"
	}
	superseded := o.dispatch(call, declared, call.Targets(), grade) || a.superseded
	o.linkDeclared(call, declared, grade, rule, superseded)
	for _, overload := range call.OtherOverloads() {
		if !overload.IsLibrary() {
			o.linkDeclared(call, overload, grade, rule, o.dispatch(call, overload, call.TargetsOf(overload), grade))
		}
	}
}

func (o *Out) linkDeclared(call model.Call, m *model.Method, grade fact.Grade, rule string, superseded bool) {
	edge := fact.Edge{
		From: o.From(), To: m.ID(), Type: fact.Calls, Grade: grade, Line: call.Line(),
		Rule: rule, Superseded: superseded,
	}
	edge.Async = o.IsDeferred(call.Expr)
	if call.Kind() == ir.MethodRef {
		edge.Type, edge.Grade, edge.Rule = fact.Passes, fact.SoundSet, "method-reference"
		if !o.InCopy() {
			o.EdgeAt(call.Expr, fact.ReferencesCallback, edge.To, "", edge.Rule)
		}
	}
	o.Edge(edge)
}

func (o *Out) reportUnresolved(call model.Call) {
	name, reason := call.Name(), "the receiver's type is unknown"
	if class := call.ReceiverType().Erasure(); class != nil && !class.IsLibrary() {
		reason = class.Name + " has nothing that fits these arguments"
		if call.Kind() == ir.New || call.Kind() == ir.Delegate || name == "new" {
			name = class.Name
		}
	} else if !o.World.DeclaresMethod(name) {
		return
	} else if !call.Receiver().Exists() {
		reason = "no method in scope fits"
	}
	o.GapAt(call.Expr, fact.GapCall, name, reason)
}

package script

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (u *Unit) call(n ir.Node, env *eval.Env) {
	name := n.Get(ir.Callee)
	if !name.Exists() || u.isPlatformCall(name) {
		return
	}
	if u.ordinary() && n.Kind() == ir.Call {
		u.structural(name, fact.ReferencesCall)
	}
	u.at = n
	var callees []*eval.Value
	u.Ignoring(eval.StringLimits, func() { callees = u.Eval(name, env).Present().Alternatives() })
	defer u.limitReceivers(n, callees)()
	for _, callee := range callees {
		site := &Site{Node: n, Alternative: len(callees) > 1}
		site.Callee, site.Args = u.Unwrap(callee, &eval.Args{Call: n, Env: env})
		if t := u.trace(n); t != nil {
			t.Callees = append(t.Callees, site.Callee)
		}
		if !u.offer(site) {
			u.Invoke(site)
		}
	}
}

// offer shows a site to the frameworks, and reports whether one claimed it.
func (u *Unit) offer(site *Site) bool {
	for i := range u.linker.config.Frameworks {
		if hook := u.linker.config.Frameworks[i].Call; hook != nil && hook(u, site) {
			u.claimed.Insert(site.Node)
			return true
		}
	}
	return false
}

// Invoke adds the usual edges for a call. A framework uses it for a call that it
// resolves itself, such as an action dispatched by name.
func (u *Unit) Invoke(site *Site) {
	u.CheckStack()
	switch callee := site.Callee; callee.Kind {
	case eval.Function:
		u.invoke(site)
		if !u.summarising && !u.probing && u.handsResultOver(site.Node, callee.Node) {
			u.Pass(u.Call(callee, site.Args), site.Node)
		}
	case eval.Class:
		u.construct(site)
	case eval.External:
		if callee.Text == "bind" && callee.Base.Kind == eval.Function && u.escapes(site.Node) {
			u.Pass(u.Call(callee, site.Args), site.Node)
		}
		if holder := u.wrapper(callee); holder.Exists() {
			u.baseEdge(u.callEdge(site, holder.Symbol(), "wrapped-function"))
			u.noteTarget(site.Node, holder.Symbol(), holder, site.Args)
		}
	case eval.Unknown:
		u.unresolved(site)
	default:
	}
}

// baseEdge adds an edge that the file's owner would, unless that is another lane.
func (u *Unit) baseEdge(edge fact.Edge) {
	if u.Owned || u.InCopy() {
		u.Edge(edge)
	}
}

func (u *Unit) callEdge(site *Site, to, rule string) fact.Edge {
	edge := fact.Edge{From: u.From, To: to, Type: fact.Calls, Grade: fact.Exact, Line: site.Node.Line(), Rule: rule}
	switch {
	case site.Node.Kind() == ir.Element:
		edge.Type, edge.Rule = fact.Renders, "jsx"
	case u.InCopy():
		edge.Type = fact.Dispatches // the original holds the call as it is declared
	}
	if site.Alternative {
		edge.Grade = fact.SoundSet
	}
	return edge
}

func callRule(site *Site) string {
	switch {
	case site.Node.Kind() == ir.Member:
		return "getter"
	case site.Callee.Node.Has(ir.Constructor):
		return "constructor"
	case site.Callee.This != nil && site.Callee.This.Kind != eval.Object:
		return "receiver-type"
	}
	return "scope"
}

// invoke links a call of a project function: to its declared target, and on to what may really run.
func (u *Unit) invoke(site *Site) {
	fn := site.Callee
	edge := u.callEdge(site, "", callRule(site))
	if declared := fn.Declared; declared != nil && declared.Node != fn.Node && declared.Node.Declaration() != nil && !u.InCopy() {
		written := edge
		written.To, written.Grade = declared.Node.Symbol(), fact.Exact
		u.baseEdge(written)
		edge.Type, edge.Rule = fact.Dispatches, "assigned-value"
	}
	reachable := true
	if fn.Node.Declaration() == nil {
		reachable = u.anonymous(site, &edge)
	}
	if reachable {
		u.noteTarget(site.Node, u.reach(edge, fn, site.Args, site.Specialise), fn.Node, site.Args)
	}
	if site.Node.Get(ir.Callee).Get(ir.Base).Kind() == ir.Super || fn.Node.Has(ir.Constructor) {
		return
	}
	overrides := u.Overrides(fn)
	defer u.limitReceivers(site.Node, overrides)()
	edge.Type, edge.Rule = fact.Dispatches, "override"
	if len(overrides) > 1 || fn.Node.Get(ir.Body).Exists() {
		edge.Grade = fact.SoundSet
	}
	if len(overrides) > 1 && site.Node.Get(ir.Callee).Get(ir.Base).Kind() != ir.This {
		u.need(fn.Open & eval.Receiver)
	}
	for _, override := range overrides {
		u.noteTarget(site.Node, u.reachOverride(edge, override, site.Args, site.Specialise), override.Node, site.Args)
	}
}

// anonymous links the call of a function that has no name, through the variable
// or field that holds it. It reports whether edge should lead on to the function's owner.
func (u *Unit) anonymous(site *Site, edge *fact.Edge) bool {
	fn := site.Callee.Node
	holder := u.Named(site.Node.Get(ir.Callee))
	if !holder.Exists() && fn.Parent().Kind() == ir.Field && fn.Parent().Declaration() != nil {
		holder = fn.Parent()
	}
	// Where the holder is the function's owner, the edge that leads on says it, and may lead to a copy.
	if holder.Exists() && (holder != fn.Owner() || !fn.Get(ir.Body).Exists() || holder == site.Node.Owner()) {
		edge.To = holder.Symbol()
		u.baseEdge(*edge)
		edge.Type, edge.Rule = fact.Dispatches, "assigned-value"
	}
	if !fn.Get(ir.Body).Exists() {
		return false
	}
	owner := fn.Owner()
	if owner != holder && edge.Type == fact.Calls {
		edge.Type, edge.Rule = fact.Dispatches, "returned-function"
	}
	return owner.Exists() && owner != site.Node.Owner()
}

// Named returns the declared variable, field or export that an expression names.
func (u *Unit) Named(name ir.Node) ir.Node {
	var n ir.Node
	switch name.Kind() {
	case ir.Ident:
		n = u.Define(name)
	case ir.Member:
		n = u.usedMember(name)
	default:
	}
	if n.Declaration() == nil {
		return ir.Node{}
	}
	return n
}

// wrapper returns the declaration whose value a library made from a function,
// as in "const save = wrap(() => …)". That function's code is part of the declaration.
func (u *Unit) wrapper(v *eval.Value) ir.Node {
	holder := v.Node.Parent()
	for holder.Kind() == ir.Cast {
		holder = holder.Parent()
	}
	if v.Args == nil || v.Node.Kind() != ir.Call || holder.Declaration() == nil || holder.Kind() == ir.Function {
		return ir.Node{}
	}
	for call := v.Node; call.Kind() == ir.Call; call = call.Get(ir.Arg) {
		for arg := range call.All(ir.Arg) {
			if arg.Kind() == ir.Function && arg.Declaration() == nil || arg.Kind() == ir.Ident && functionOf(u.Define(arg)).Exists() {
				return holder
			}
		}
	}
	return ir.Node{}
}

// construct links new and super(…) to the nearest constructor, or else to the class.
func (u *Unit) construct(site *Site) {
	class := site.Callee
	if site.Node.Kind() == ir.Element {
		u.baseEdge(u.callEdge(site, class.Node.Symbol(), ""))
		return
	}
	instance := &eval.Value{Kind: eval.Instance, Node: class.Node, Env: class.Env, Exact: true, Args: site.Args}
	if name := site.Node.Get(ir.Callee); name.Kind() == ir.Super {
		instance = u.Self(name, site.Args.Env)
	}
	frames, _ := u.Ancestry(&eval.Value{Kind: eval.Instance, Node: class.Node, Env: class.Env, Args: site.Args})
	declaring := slices.IndexFunc(frames, func(frame *eval.Env) bool { return eval.ConstructorOf(frame.Node).Exists() })
	for i, frame := range frames {
		if i == declaring {
			own, call := *frame, *site
			own.This = instance
			call.Callee = &eval.Value{Kind: eval.Function, Node: eval.ConstructorOf(frame.Node), Env: &own, This: instance}
			u.invoke(&call)
			return
		}
		// A class without a constructor still initialises its fields.
		edge := u.callEdge(site, frame.Node.Symbol(), "implicit-constructor")
		if i > 0 || declaring >= 0 {
			edge.Type = fact.Dispatches
		}
		if frame.Node.Declaration() != nil {
			u.baseEdge(edge)
			u.noteTarget(site.Node, edge.To, frame.Node, site.Args)
		}
	}
}

func (u *Unit) unresolved(site *Site) {
	name := site.Node.Get(ir.Callee)
	u.need(site.Callee.Open & eval.Receiver)
	// Whoever hands a function to a parameter has an edge to it already.
	if definition := name.Definition(); definition.Kind() == ir.Parameter || definition.Exists() && site.Callee.Open&^eval.Receiver != 0 ||
		definition.Kind() == ir.Part && definition.Enclosing(ir.Parameter).Exists() {
		return
	}
	if (u.Owned || u.InCopy()) && !u.summarising && !u.Exhausted() && site.Node.Kind() != ir.Element && (name.Kind() != ir.Member || u.mayBeOwnMethod(name.Text())) {
		u.Gap(fact.GapCall, site.Node, name.Source(), "the callee's type is not known")
	}
}

// The keys under which files publish the names that they declare.
const (
	methodKey = "method:"
	getterKey = "getter:"
	valueKey  = "value:"
)

func (u *Unit) publishNames() {
	for _, d := range u.File.Declarations {
		if d.Kind == "method" || d.Kind == "function" {
			u.Publish(methodKey+d.Name, ir.Node{})
		} else {
			u.Publish(valueKey+d.Name, ir.Node{})
		}
		if u.File.At(d.Node).Has(ir.Getter) {
			u.Publish(getterKey+d.Name, ir.Node{})
		}
	}
}

// mayBeOwnMethod reports whether a call of that name on an unknown receiver could
// go into the project. Reporting the others would only bury the real gaps.
func (u *Unit) mayBeOwnMethod(name string) bool {
	return !isPlatformMethod(name) && u.declares(methodKey, name)
}

// isPlatformCall reports whether a callee can only be a method of lists, strings
// or promises. Their receivers are data, which is the costliest thing to evaluate.
func (u *Unit) isPlatformCall(callee ir.Node) bool {
	name := callee.Text()
	if name == "every" && callee.Parent().Nth(ir.Arg, 1).Exists() {
		return false // a scheduler's
	}
	return callee.Kind() == ir.Member && (isPlatformMethod(name) || u.endsPromise(callee)) &&
		!u.declares(methodKey, name)
}

// endsPromise recognises the catch or finally after a call of the project's own function, or after a then.
func (u *Unit) endsPromise(callee ir.Node) bool {
	if name := callee.Text(); name != "catch" && name != "finally" {
		return false
	}
	earlier := callee.Get(ir.Base).Get(ir.Callee)
	return earlier.Text() == "then" || earlier.Text() == "catch" || u.Briefly(earlier, nil).Kind == eval.Function
}

func isPlatformMethod(name string) bool {
	switch name {
	case "concat", "endsWith", "every", "filter", "findIndex", "flatMap", "forEach", "includes", "indexOf", "join", "map", "push", "reduce",
		"replace", "slice", "some", "sort", "splice", "split", "startsWith", "toFixed", "toLowerCase", "toString", "toUpperCase", "trim":
		return true
	}
	return false
}

package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// specialiser is a unit's state for making copies.
type specialiser struct {
	// at is the call being linked.
	at ir.Node
	// copying lists the functions being copied, outermost first, and root is
	// the real code that the outermost is copied for.
	copying []ir.Node
	root    string
	origin  ir.Node
	// made counts the copies for the outermost call.
	made   int
	copies map[string]int
	copied []Copied
	// crowded is a method that the current call may run on too many receivers.
	crowded ir.Node
	// crowdedIn is how many copies were under way at that call.
	crowdedIn int
	// ties are those of the innermost copy, so far.
	ties ties

	// summarising marks a unit that only finds out what a function depends on.
	summarising bool
	summary     dependence
	prober
}

// Need says that a fact depends on v. If v comes from parameters or from the
// receiver, callers that know them get a copy of the code being linked. It
// reports whether that is the case.
func (u *Unit) Need(v *eval.Value) bool {
	u.need(v.Open)
	return v.Open != 0
}

func (u *Unit) need(mask eval.Mask) {
	u.summary.direct |= mask
	u.note(mask)
}

// InCopy reports whether the code being linked is a copy for one caller.
func (u *Unit) InCopy() bool { return len(u.copying) > 0 }

// CopySuffix returns text that tells the current copy from every other, for the ids of its facts.
func (u *Unit) CopySuffix() string {
	return strings.TrimPrefix(u.From, u.copying[len(u.copying)-1].Symbol())
}

// Origin returns the call in the unit's own file that the current copy is for, if there is one.
func (u *Unit) Origin() ir.Node {
	if !u.InCopy() {
		return ir.Node{}
	}
	u.ties.tieTo(-1)
	return u.origin
}

// reach adds an edge to a function, and a copy of that function if it needs one. It returns the id that runs.
func (u *Unit) reach(edge fact.Edge, fn *eval.Value, args *eval.Args, force bool) string {
	if u.summarising {
		u.forward(fn, args)
		return ""
	}
	edge.To = fn.Node.Symbol()
	copied := ""
	switch {
	case u.Out.Test || !force && !u.knowsMore(fn, args):
	case fn.Node != u.crowded:
		copied = u.Copy(fn, args)
	case !u.probing:
		u.ties.tieTo(u.crowdedIn - 1)
		u.Exceed(receiversPerCall, edge.Line)
	}
	if copied == "" {
		u.baseEdge(edge)
		return edge.To
	}
	if edge.Type == fact.Calls || edge.Type == fact.Renders && !u.InCopy() {
		// A page must keep the requests that lie too deep for its copy, which the components below it make themselves.
		edge.Superseded = edge.Type == fact.Calls || !u.ties.shallow
		u.baseEdge(edge)
		edge.Type, edge.Rule, edge.Superseded = fact.Dispatches, "calling-context", false
	}
	edge.To = copied
	u.Edge(edge)
	return copied
}

// limitReceivers keeps a method from being copied where a call may run it on too many receivers, as on "any store": so
// many copies cost much and single nothing out. A call on this is exempt outside copies, since that is where a base
// class is linked for each subclass. The result ends the limit.
func (u *Unit) limitReceivers(call ir.Node, callees []*eval.Value) (restore func()) {
	if !receiversPerCall.Exceeded(len(callees)) || !u.InCopy() && call.Get(ir.Callee).Get(ir.Base).Kind() == ir.This {
		return func() {}
	}
	outer, outerIn, counts := u.crowded, u.crowdedIn, map[ir.Node]int{}
	for _, callee := range callees {
		if counts[callee.Node]++; callee.Kind == eval.Function && receiversPerCall.Exceeded(counts[callee.Node]) {
			u.crowded, u.crowdedIn = callee.Node, len(u.copying)
		}
	}
	return func() { u.crowded, u.crowdedIn = outer, outerIn }
}

// knowsMore reports whether a caller supplies something that fn depends on.
func (u *Unit) knowsMore(fn *eval.Value, args *eval.Args) bool {
	var known eval.Mask
	if args != nil && fn.Node.Get(ir.Param).Exists() {
		known = parameterBits(fn.Node)
	}
	for env := fn.Env; env != nil; env = env.Parent {
		if env.Node.Kind() == ir.Function && env.Args != nil {
			known |= eval.Captured(fn.Node)
		}
		if env.This != nil && fn.Node.Has(ir.Arrow) && u.isSpecific(env.This, env.Node) {
			known |= eval.Receiver
		}
	}
	if fn.This != nil && u.isSpecific(fn.This, fn.Node) {
		known |= eval.Receiver
	}
	if u.probing && known != 0 {
		known &= u.tracedInto(fn.Node, args)
	}
	return known != 0 && fn.Node.Get(ir.Body).Exists() && u.dependence(fn.Node, known) != 0
}

// isSpecific reports whether a receiver says more than the place where code is written does.
// A probe follows its own open receiver too, to learn what a method needs through another.
func (u *Unit) isSpecific(receiver *eval.Value, code ir.Node) bool {
	if receiver.Kind == eval.Instance && (receiver.Args != nil || len(receiver.Items) > 0) || u.probing && receiver.Open&eval.Receiver != 0 {
		return true
	}
	return !receiver.Node.Contains(code) && receiver.Kind != eval.Unknown && receiver.Kind != eval.Module
}

func parameterBits(fn ir.Node) (mask eval.Mask) {
	position := 0
	for range fn.All(ir.Param) {
		mask |= eval.ParameterBit(fn, position)
		position++
	}
	return mask
}

// Specific returns the id to reach for a function that a framework calls itself:
// that of a copy, if its receiver or closure makes a difference, or else its own.
func (u *Unit) Specific(fn *eval.Value) string {
	if u.knowsMore(fn, nil) {
		if id := u.Copy(fn, nil); id != "" {
			return id
		}
	}
	return fn.Node.Symbol()
}

// Copy links a Function again under its receiver, its closure and args, and
// returns the copy's id. That is empty for recursion and past the bounds.
func (u *Unit) Copy(fn *eval.Value, args *eval.Args) string {
	if !u.InCopy() {
		u.root, u.origin, u.made, u.ties.shallow = u.From, u.at, 0, false
	}
	if u.summarising || u.Exhausted() || !fn.Node.Owner().Exists() {
		return ""
	}
	if outer := slices.Index(u.copying, fn.Node); outer >= 0 {
		u.ties.tieTo(outer)
		return ""
	}
	context := copyContext{code: fn.Node, env: fn.Env, this: fn.This}
	if u.probing {
		context.traced = u.tracedInto(fn.Node, args)
	}
	if id := u.earlierCopy(context, fn, args); id != "" {
		return id
	}
	if !u.mayCopy() {
		return ""
	}
	u.made++
	u.reportLimits(u.at.Line()) // while From is still the caller
	original := fn.Node.Symbol()
	made := madeCopy{id: u.copyID(original), from: u.From, fn: fn, env: eval.Watch(fn, args), depth: len(u.copying)}
	u.Out.Declarations = append(u.Out.Declarations, fact.Declaration{ID: made.id, Specializes: original})
	u.copied = append(u.copied, Copied{made.id, fn.Node, made.env})

	at, outer, traced := u.at, u.ties, u.traced
	u.From, u.copying = made.id, append(u.copying, fn.Node)
	u.ties, u.traced = ties{outermost: made.depth}, context.traced
	u.walkCopy(fn, made.env)
	made.ties = u.ties
	u.From, u.copying = made.from, u.copying[:made.depth]
	u.at, u.ties, u.traced = at, outer.and(made.ties), traced
	u.madeIn.Set(context, append(u.madeIn.Value(context), made))
	return made.id
}

func (u *Unit) walkCopy(fn *eval.Value, env *eval.Env) {
	u.walk(fn.Node, env)
	if fn.Node.Has(ir.Constructor) {
		for _, field := range fn.Node.Parent().Fields() {
			if runsCode(field) {
				u.walk(field, fn.Env)
			}
		}
	}
}

// mayCopy reports the cap that one more copy would exceed, if there is one.
func (u *Unit) mayCopy() bool {
	switch {
	case copyDepth.Exceeded(len(u.copying) + 1):
		u.ties.shallow = true
		u.Exceed(copyDepth, u.at.Line())
	case copiesPerCall.Exceeded(u.made + 1):
		u.ties.tieTo(-1)
		u.Exceed(copiesPerCall, u.at.Line())
	case copiesPerFile.Exceeded(len(u.Out.Declarations)):
		u.Exceed(copiesPerFile, u.at.Line())
	default:
		return true
	}
	return false
}

func (u *Unit) copyID(original string) string {
	_, caller, _ := strings.Cut(u.root, ":")
	if u.File != nil && !strings.HasPrefix(caller, u.File.Path) {
		caller = u.File.Path + " " + caller
	}
	id := original + " for " + caller
	if !u.Owned {
		id += " in " + u.linker.config.Name
	}
	if u.copies == nil {
		u.copies = map[string]int{}
	}
	if u.copies[id]++; u.copies[id] > 1 {
		id += " ~" + strconv.Itoa(u.copies[id])
	}
	return id
}

package script

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Whether a function depends on its callers is found in two steps. A summary of
// each file says what its functions need themselves, and which parameters they
// pass on; following those gives an answer that is cheap and never too small. Only
// a function that this cannot clear is tried out. Neither step waits for its own
// result, so recursion needs no fixed point and no order.

// A summary maps a file's functions, by position, to what they depend on.
type summary map[int32]*dependence

type dependence struct {
	direct   eval.Mask
	forwards []forward
}

// A forward is a call that passes some of the caller's context on.
type forward struct {
	callee ir.Node
	// context is what the callee's receiver and closure come from, and args the same for each argument.
	context eval.Mask
	args    []eval.Mask
}

// each applies change to the functions around a call.
func (s summary) each(call ir.Node, change func(*dependence)) {
	for fn := call.Enclosing(ir.Function); fn.Exists(); fn = fn.Enclosing(ir.Function) {
		if s[fn.At] == nil {
			s[fn.At] = &dependence{}
		}
		change(s[fn.At])
	}
}

type (
	summaryKey struct{ file *ir.File }
	probeKey   struct{ fn ir.Node }
)

func (u *Unit) summaryOf(fn ir.Node) *dependence {
	return Shared(u, summaryKey{fn.File}, func(u *Unit) summary {
		u.summarising, u.summary = true, summary{}
		if u.visit(fn.File.Path) {
			u.walk(u.File.Root(), nil)
		}
		return u.summary
	})[fn.At]
}

func (u *Unit) forward(fn *eval.Value, args *eval.Args) {
	if !fn.Node.Get(ir.Body).Exists() {
		return
	}
	f := forward{callee: fn.Node, context: u.mentioned(u.at.Get(ir.Callee))}
	all := f.context
	if args != nil && args.Call.Exists() {
		for arg := range args.Call.All(ir.Arg) {
			f.args = append(f.args, u.mentioned(arg))
			all |= u.mentioned(arg)
			if arg.Kind() == ir.Spread || args.Skip > 0 {
				f.args = nil
				f.context = u.mentioned(args.Call)
				break
			}
		}
	} else {
		f.context = u.mentioned(u.at)
	}
	if all|f.context != 0 {
		u.summary.each(u.at, func(d *dependence) { d.forwards = append(d.forwards, f) })
	}
}

// mentioned returns the parameters that code names, itself or through local variables.
func (u *Unit) mentioned(n ir.Node) (mask eval.Mask) {
	if !n.Exists() {
		return 0
	}
	for at, end := n.At, n.File.Cells[n.At].End; at < end; at++ {
		switch part := (ir.Node{File: n.File, At: at}); part.Kind() {
		case ir.This, ir.Super:
			mask |= eval.Receiver
		case ir.Ident:
			if binding, bound := part.Binding(); bound && !binding.Top && binding.Value != 0 {
				mask |= u.source(part.Definition())
			}
		default:
		}
	}
	return mask
}

// source returns the parameters that a local variable's value may come from.
func (u *Unit) source(definition ir.Node) eval.Mask {
	if mask, ok := u.masks[definition]; ok {
		return mask
	}
	if u.masks == nil {
		u.masks = map[ir.Node]eval.Mask{}
	}
	u.masks[definition] = 0
	whole := definition
	for whole.Kind() == ir.Part || whole.Kind() == ir.Pattern {
		whole = whole.Parent()
	}
	var mask eval.Mask
	switch {
	case whole.Kind() == ir.Parameter:
		mask = eval.ParameterBit(whole.Parent(), whole.Position())
		if fn := whole.Parent(); fn.Role() == ir.Arg {
			mask |= u.mentioned(fn.Parent().Get(ir.Callee))
		}
	case whole.Parent().Kind() == ir.ForEach:
		mask = u.mentioned(whole.Parent().Get(ir.Value))
	default:
		mask = u.mentioned(whole)
	}
	u.masks[definition] = mask
	for use := range definition.Uses() {
		mask |= u.mentioned(change(use))
	}
	u.masks[definition] = mask
	return mask
}

// change returns the assignment or push through which a use alters its variable.
func change(use ir.Node) ir.Node {
	for use.Role() == ir.Base {
		use = use.Parent()
	}
	if parent := use.Parent(); use.Role() == ir.Target && parent.Kind() == ir.Assign || use.Role() == ir.Callee && use.Text() == "push" ||
		use.Role() == ir.Arg && parent.Get(ir.Callee).Text() == "assign" {
		return parent
	}
	return ir.Node{}
}

// dependence returns those of the known parameters that fn's facts depend on.
func (u *Unit) dependence(fn ir.Node, known eval.Mask) eval.Mask {
	possible := u.possible(fn, maxCopyDepth) & known
	if possible == 0 || u.probing || u.summaryOf(fn).direct&known != 0 {
		return possible
	}
	return known & Shared(u, probeKey{fn}, func(u *Unit) eval.Mask {
		u.probing = true
		if u.visit(fn.File.Path) {
			u.Copy(u.Eval(fn, nil), nil)
		}
		return u.needed
	})
}

func (u *Unit) dependsOnReceiver(fn *eval.Value) bool {
	return !u.summarising && u.dependence(fn.Node, eval.Receiver) != 0
}

type depthKey struct {
	fn    ir.Node
	depth int
}

func (u *Unit) possible(fn ir.Node, depth int) eval.Mask {
	if mask, ok := u.closed[depthKey{fn, depth}]; ok || depth == 0 {
		return mask
	}
	d := u.summaryOf(fn)
	if d == nil {
		return 0
	}
	mask := d.direct
	for _, f := range d.forwards {
		if all := f.sources(^eval.Mask(0)); mask&all != all {
			mask |= f.sources(u.possible(f.callee, depth-1))
		}
	}
	if u.closed == nil {
		u.closed = map[depthKey]eval.Mask{}
	}
	u.closed[depthKey{fn, depth}] = mask
	return mask
}

// sources returns what the caller supplies for the things that the callee needs.
func (f *forward) sources(needs eval.Mask) (mask eval.Mask) {
	if needs == 0 {
		return 0
	}
	if f.args == nil || needs&(eval.Receiver|eval.Captured(f.callee)) != 0 {
		mask = f.context
	}
	for position, arg := range f.args {
		if rest := f.callee.Nth(ir.Param, position); !rest.Exists() || needs&eval.ParameterBit(f.callee, position) != 0 {
			mask |= arg
		}
	}
	return mask
}

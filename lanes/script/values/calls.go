package values

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Model writes what one call does with its values, and returns its result.
type Model func(c *Call) flow.Value

// Describe gives a call in the code being linked its Model. That runs when the code is summarised, under the same
// context. A call with several models may do what any of them says.
func Describe(u *script.Unit, call ir.Node, model Model) { u.Note(call, model) }

// A Request is the note on a call that sends the fact.Request with this From, Line and Position.
type Request struct {
	From           string
	Line, Position int
}

// A Call is a call or new that is being written. Arguments that nobody asks for are written after it.
type Call struct {
	*Writer
	Node ir.Node
	Line int
	// Name is that of the function or method, as it is written.
	Name string
	// Callee is what is called, or the first thing that it may be.
	Callee *eval.Value
	// On is the object that a method is called on.
	On flow.Value

	trace *script.Trace
	skips bool
}

// Written returns the expression of an argument, without casts.
func (c *Call) Written(position int) ir.Node { return Bare(c.Node.Nth(ir.Arg, position)) }

// Arg returns an argument, which is absent if the call has too few.
func (c *Call) Arg(position int) flow.Value { return c.argument(c.Node, position) }

func (w *Writer) argument(call ir.Node, position int) flow.Value {
	for arg := range call.All(ir.Arg) {
		switch {
		case arg.Kind() == ir.Spread:
			return w.Either(arg.Line(), w.arguments(call, arg.Position())...)
		case position == 0:
			return w.Once(arg)
		}
		position--
	}
	return w.Absent()
}

// Args returns the arguments from a position on. A spread counts as one.
func (c *Call) Args(from int) []flow.Value { return c.arguments(c.Node, from) }

func (w *Writer) arguments(call ir.Node, from int) (values []flow.Value) {
	for arg := range call.All(ir.Arg) {
		switch {
		case from > 0 && arg.Kind() != ir.Spread:
			from--
		case arg.Kind() == ir.Spread:
			values = append(values, w.Once(arg).Elements())
		default:
			values = append(values, w.Once(arg))
		}
	}
	return values
}

// Requests returns the requests that the call sends.
func (c *Call) Requests() (requests []Request) {
	for _, note := range c.trace.Notes {
		if r, ok := note.(Request); ok && !slices.Contains(requests, r) {
			requests = append(requests, r)
		}
	}
	return requests
}

// Send adds a value to the body or parameters of the call's requests.
func (c *Call) Send(v flow.Value) {
	for _, r := range c.Requests() {
		c.Add(c.SentAt(r.From, r.Line, r.Position), v, c.Line)
	}
}

// Receive returns the body of the response to the call's requests.
func (c *Call) Receive() flow.Value {
	var bodies []flow.Value
	for _, r := range c.Requests() {
		bodies = append(bodies, c.ReceivedAt(r.From, r.Line, r.Position))
	}
	if bodies == nil {
		return c.Unknown(c.Node.Source(), c.Line)
	} else if len(bodies) == 1 {
		return bodies[0]
	}
	return c.Either(c.Line, bodies...)
}

// Targets returns the project's functions that the call runs, and that have summaries.
func (c *Call) Targets() []script.Target {
	// A framework also links here what the callee goes on to call, with the arguments of those calls.
	targets := Callable(c.trace.Targets)
	isForeign := func(t script.Target) bool { return t.Args != nil && t.Args.Call.Exists() && t.Args.Call != c.Node }
	return slices.DeleteFunc(targets, isForeign)
}

// Skip says that the arguments which nobody has asked for do nothing of interest.
func (c *Call) Skip() { c.skips = true }

// Function returns the value that is called.
func (c *Call) Function() flow.Value {
	switch callee := Bare(c.Node.Get(ir.Callee)); callee.Kind() {
	case ir.Member:
		return c.MemberOf(c.On, c.Static(callee.Get(ir.Base)), c.Name, callee)
	case ir.Index:
		return c.On.Field(c.key(callee.Get(ir.Key)))
	default:
		return c.Once(callee)
	}
}

// Callable returns the targets that have summaries.
func Callable(all []script.Target) (targets []script.Target) {
	for _, target := range all {
		code := target.Code
		if target.Copied || code.Kind() == ir.Class || hasSummary(code) && mainFunction(code) == mainFunction(code.Owner()) {
			targets = append(targets, target)
		}
	}
	return targets
}

func (w *Writer) call(n ir.Node) flow.Value {
	w.Unit.CheckStack()
	callee := Bare(n.Get(ir.Callee))
	c := &Call{Writer: w, Node: n, Line: n.Line(), Name: callee.Text(), Callee: eval.Anything, trace: w.Trace(n)}
	if w.Names != nil {
		c.resolve(callee)
	} else if w.borrower != nil {
		c.trace = w.borrowed(n)
	}
	if c.trace.Callees != nil {
		c.Callee = c.trace.Callees[0]
	} else if !eval.Reachable(n, w.env) {
		return w.Absent()
	}
	if base := callee.Get(ir.Base); base.Exists() {
		c.On = w.Once(base)
	}
	result := c.result(callee)
	if (w.deciding > 0 || callee.Text() == "Boolean") && c.trace.Targets == nil {
		c.testOperands()
	}
	for arg := range n.All(ir.Arg) {
		if !c.skips {
			w.Effects(arg)
		}
	}
	return result
}

// Effects writes an expression whose value nobody reads, for what its code does.
func (w *Writer) Effects(arg ir.Node) {
	if _, written := w.done.Get(Bare(arg)); written || arg.Kind() == ir.Ident || w.namesFunction(arg) {
		return
	}
	if arg = Bare(arg); arg.Kind() == ir.Object || arg.Kind() == ir.Array {
		for entry := range arg.Children() {
			if entry.Kind() == ir.Property {
				entry = entry.Get(ir.Value)
			}
			w.Effects(entry)
		}
		return
	}
	w.Once(arg)
}

// resolve finds what a template calls, since no template is linked.
func (c *Call) resolve(callee ir.Node) {
	c.trace = &script.Trace{Callees: c.Static(callee).Present().Alternatives()}
	for _, fn := range c.trace.Callees {
		if fn.Kind == eval.Function && fn.Node.Owner().Exists() {
			c.trace.Targets = append(c.trace.Targets, script.Target{ID: fn.Node.Symbol(), Code: fn.Node})
		}
	}
}

func (c *Call) result(callee ir.Node) flow.Value {
	if row := c.profileRow(); row != nil {
		return c.apply(row, c.Node, c.On)
	}
	var results []flow.Value
	for _, note := range c.trace.Notes {
		if model, ok := note.(Model); ok {
			results = append(results, model(c))
		}
	}
	if len(results) == 1 {
		return results[0]
	} else if results != nil {
		return c.Either(c.Line, results...)
	}
	for i := range c.hooks {
		if hook := c.hooks[i].Call; hook != nil {
			if v, ok := hook(c); ok {
				return v
			}
		}
	}
	if callee.Kind() == ir.Function {
		return c.Run(callee, c.Args(0)...)
	}
	return c.Ordinary()
}

// Ordinary writes the call as if no framework knew it, and returns its result.
func (c *Call) Ordinary() flow.Value {
	if targets := c.Targets(); len(targets) > 0 {
		return c.project(targets, c.Node.Get(ir.Callee))
	}
	return c.Library()
}

// project calls the project's own code.
func (c *Call) project(targets []script.Target, callee ir.Node) flow.Value {
	receiver, arguments := c.On, c.argumentsFor(targets[0])
	switch {
	case callee.Kind() == ir.Super:
		receiver = c.self(callee)
	case c.Node.Kind() == ir.New:
		receiver = c.Object()
	case c.Name == "call" && targets[0].Args != nil && targets[0].Args.Skip == 1:
		receiver = c.Arg(0)
	}
	if callee.Kind() == ir.Super || c.Node.Kind() == ir.New {
		// Each class on the way to the constructor initialises its own fields.
		for i := range targets {
			c.CallTargets(targets[i:i+1], c.Line, receiver, arguments...)
		}
		return c.withLibraryBase(receiver)
	}
	result := c.CallTargets(targets, c.Line, receiver, arguments...)
	if slices.ContainsFunc(c.trace.Callees, func(v *eval.Value) bool { return v.Kind == eval.Unknown }) {
		return c.Either(c.Line, result, c.unknown())
	}
	return result
}

// withLibraryBase lets an object have whatever a library's constructor makes of the arguments.
func (c *Call) withLibraryBase(object flow.Value) flow.Value {
	if c.Callee.Kind != eval.Class || !c.Node.Get(ir.Arg).Exists() {
		return object
	}
	frames, base := c.Unit.Ancestry(c.Unit.InstanceOf(c.Callee))
	if base != nil && !slices.ContainsFunc(frames, func(f *eval.Env) bool { return eval.ConstructorOf(f.Node).Exists() }) {
		c.Merge(object, c.Arg(0), c.Line, "")
	}
	return object
}

func (c *Call) argumentsFor(target script.Target) (arguments []flow.Value) {
	count, given := 0, target.Args
	for range mainFunction(target.Code).All(ir.Param) {
		count++
	}
	if given != nil && given.Call != c.Node {
		// A framework has rearranged them, as apply does.
		return slices.Repeat([]flow.Value{c.Unknown(c.Node.Source(), c.Line, c.Args(0)...)}, count)
	}
	skip := 0
	if given != nil {
		skip = given.Skip
	}
	arguments = c.Args(skip)
	for arg := range c.Node.All(ir.Arg) {
		if arg.Kind() == ir.Spread {
			for i := range max(count, len(arguments)) {
				arguments = append(arguments[:i:i], c.Arg(skip+i))
			}
			break
		}
	}
	return arguments
}

// Library writes a call that is not known to run the project's code, and returns its result.
func (c *Call) Library() flow.Value {
	if c.Callee.Kind == eval.External && c.Names == nil {
		if row := libraries.ForCall(c.Unit, library.Send, c.site()); row != nil {
			c.Output(flow.Message, c.Node.Get(ir.Callee).Source(), c.Line, c.Args(0)...)
		}
	}
	if v, ok := c.builtin(); ok {
		return v
	}
	if row := c.row(); row != nil {
		return c.apply(row, c.Node, c.On)
	}
	if row := libraries.ForValue(c.Unit, library.Copy, c.Callee); row != nil {
		switch place := row.From.Places()[0]; {
		case place.Root == library.Argument:
			return AtPath(c.Arg(place.Position), strings.Join(place.Members, "."))
		case place.Root == library.Receiver && place.Members == nil:
			return c.On
		}
	}
	if c.Requests() != nil {
		// A client that no row describes is taken to send what follows the URL, and to return the body.
		for _, v := range c.Args(1) {
			c.Send(v)
		}
		c.Send(c.Arg(0).Field(Query))
		return c.Either(c.Line, c.Receive(), c.Record(c.Line, "data", c.Receive()))
	}
	return c.unresolved(Bare(c.Node.Get(ir.Callee)))
}

// unresolved writes a call of a function that is a value, or of one that nothing describes.
func (c *Call) unresolved(callee ir.Node) flow.Value {
	isLibraryMethod := c.Callee.Kind == eval.External &&
		(callee.Kind() != ir.Ident && c.Callee.Text == c.Name || c.Callee.Package == eval.Global && c.Callee.Base == nil)
	if c.Node.Kind() == ir.New || callee.Kind() == ir.Super || isLibraryMethod && len(c.trace.Callees) == 1 {
		return c.unknown()
	}
	fn := c.Function()
	isValue := callee.Kind() == ir.Ident || c.Callee.Kind != eval.Unknown
	switch {
	case fn.Slot == 0:
		return c.unknown()
	case isValue && (c.displaying == 0 || !c.Node.Get(ir.Arg).Exists()):
		return c.invokeValue(callee, fn, c.Line, c.Args(0))
	}
	// It may be a function in a field, or as well a method that no source declares.
	return c.Either(c.Line, c.Invoke(fn, c.Line, c.Args(0)...), c.unknown())
}

// unknown returns the result of a function that is not followed. It may call the functions that it is given.
func (c *Call) unknown() flow.Value {
	name := c.Node.Get(ir.Callee).Source()
	inputs := []flow.Value{c.On}
	var callbacks []ir.Node
	for arg := range c.Node.All(ir.Arg) {
		switch _, written := c.done.Get(arg); {
		case arg.Kind() == ir.Object && c.displaying > 0: // the parameters of a message
			inputs = append(inputs, c.Once(arg).Field(flow.AnyKey))
		case arg == c.main || written:
			inputs = append(inputs, c.Once(arg))
		case c.namesFunction(arg): // the core sees that no summary has this call
			c.done.Set(arg, flow.Value{})
		case arg.Kind() == ir.Function:
			callbacks = append(callbacks, arg)
		default:
			inputs = append(inputs, c.Once(arg))
		}
	}
	for _, fn := range callbacks {
		var arguments []flow.Value
		if fn.Get(ir.Param).Exists() {
			arguments = slices.Repeat([]flow.Value{c.Unknown(name, c.Line, inputs...)}, restArguments+1)
		}
		inputs = append(inputs, c.Run(fn, arguments...))
	}
	return c.Unknown(name, c.Line, inputs...)
}

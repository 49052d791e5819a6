package eval

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

func (e *Evaluator) callAt(n ir.Node, env *Env) *Value {
	callee, args := e.Eval(n.Get(ir.Callee), env), &Args{Call: n, Env: env}
	if n.Kind() == ir.New {
		return callee.Present().each(func(class *Value) *Value { return e.construct(class, args) })
	}
	return e.Call(callee, args)
}

// Call returns what calling a value gives. With nil args nothing is known of them.
func (e *Evaluator) Call(callee *Value, args *Args) *Value {
	return callee.Present().each(func(v *Value) *Value {
		var result *Value
		switch v.Kind {
		case Function:
			result = e.guarded(v.Node, maxReentry, func() *Value { return e.returned(v, args) })
		case External:
			result = e.libraryCall(v, args)
		case Custom:
			result = v.Behaviour.Call(e, args)
		default:
		}
		if result == nil {
			return unknown(v.Text, v.Open)
		}
		return result
	})
}

func (e *Evaluator) returned(fn *Value, args *Args) *Value {
	env := Enter(fn, args)
	if service := e.located(env); service != nil {
		return service
	}
	body := fn.Node.Get(ir.Body)
	declared := e.Type(fn.Node.Get(ir.Type), env)
	if fn.Declared != nil && fn.Declared.Kind == Function && declared.Kind == Unknown {
		declared = e.Type(fn.Declared.Node.Get(ir.Type), fn.Declared.Env)
	}
	switch {
	case !body.Exists():
		return declared.opened(fn.Open)
	case declared == primitive || declared.Absent():
		return declared
	case declared.Kind == Unknown || declared.Kind == String || declared.Kind == External:
		return e.orMade(Typed(e.results(body, env), declared), env)
	}
	if isRecursive(fn, args) { // unfolding a parser or a tree walk multiplies its results, and adds nothing to its type
		return declared
	}
	// The written type already says most; the body is not worth the whole budget.
	outer := e.limit
	e.limit = min(outer, e.steps+briefSteps/2)
	v := e.results(body, env)
	e.limit = outer
	return Typed(v, declared)
}

// orMade stands in for a result that a function takes from a store which cannot be followed, where its
// signature says that a factory makes it, as in singleton<T>(name: string, make: () => T): T.
func (e *Evaluator) orMade(result *Value, env *Env) *Value {
	if result.Kind != Unknown && (result.Kind != External || result.Package != Global) || env.Args == nil {
		return result
	}
	made := typeParameterOf(env.Node.Get(ir.Type))
	for param := range env.Node.All(ir.Param) {
		factory := param.Get(ir.Type)
		if made.Exists() && factory.Kind() == ir.Function && typeParameterOf(factory.Get(ir.Type)) == made {
			return e.Call(e.Arg(env.Caller(), param.Position()), nil)
		}
	}
	return result
}

// located returns an instance of the class that a service locator is asked for, as in get<T>(token: Type<T>): T.
// A function that constructs the class itself says more, and gives nil.
func (e *Evaluator) located(env *Env) *Value {
	found, token := typeParameterOf(env.Node.Get(ir.Type)), env.Node.Get(ir.Param)
	if !found.Exists() || env.Args == nil || typeParameterOf(token.Get(ir.Type).Get(ir.TypeArg)) != found {
		return nil
	}
	for use := range token.Uses() {
		if use.Role() == ir.Callee {
			return nil
		}
	}
	if class := e.Arg(env.Caller(), 0); class.Kind == Class {
		return e.InstanceOf(class)
	}
	return nil
}

// typeParameterOf returns the declaration of T, given the type T or Promise<T>.
func typeParameterOf(typ ir.Node) ir.Node {
	if typ.Get(ir.Base).Text() == "Promise" {
		typ = typ.Get(ir.TypeArg)
	}
	if binding, ok := typ.Get(ir.Base).Binding(); ok && typ.File.At(binding.Type).Kind() == ir.TypeName {
		return typ.File.At(binding.Type)
	}
	return ir.Node{}
}

// isRecursive reports whether a call is made, directly or not, from inside the function that it calls.
func isRecursive(fn *Value, args *Args) bool {
	for args != nil && !fn.Node.Contains(args.Call) {
		caller := args.Env.frame(args.Call.Enclosing(ir.Function))
		if caller == nil {
			return false
		}
		args = caller.Args
	}
	return args != nil
}

func (e *Evaluator) results(body ir.Node, env *Env) *Value {
	if body.Kind() != ir.Block {
		return e.Eval(body, env)
	}
	var values []*Value
	for statement := range body.Own(ir.Return) {
		if Reachable(statement, env) {
			values = append(values, e.Eval(statement.Get(ir.Value), env))
		}
	}
	return OneOf(values...)
}

func (e *Evaluator) libraryCall(callee *Value, args *Args) *Value {
	if args == nil {
		return callee.step("()")
	}
	if v := e.builtin(callee, args); v != nil {
		return v
	}
	return e.libraryResult(callee, "()", args)
}

func (e *Evaluator) libraryResult(callee *Value, step string, args *Args) *Value {
	result := callee.step(step)
	result.Args, result.Node, result.Items = args, args.Call, e.types(args.Call, ir.TypeArg, args.Env)
	if v := e.host.Result(result); v != nil {
		return v
	}
	return result
}

func (e *Evaluator) construct(class *Value, args *Args) *Value {
	switch {
	case class.Kind == Class || class.Kind == Function:
		return &Value{Kind: Instance, Node: class.Node, Env: class.Env, Exact: true, Args: args, Items: e.types(args.Call, ir.TypeArg, args.Env)}
	case class.Is(Global, "Promise"):
		return e.resolved(args)
	case class.Is(Global, "Proxy"):
		return e.proxied(args)
	case class.Is(Global, "Set", "Array"):
		if types := e.types(args.Call, ir.TypeArg, args.Env); len(types) > 0 {
			return ListOf(types...)
		}
		if first := e.Arg(args, 0); first.Kind == List {
			return first
		}
		return ListOf(Anything)
	case class.Kind == External:
		return e.libraryResult(class, "#", args)
	}
	return unknown(class.Text, class.Open)
}

// proxied returns what a new Proxy stands for. Over an empty object its handler supplies every member, so only a
// written type says what it is.
func (e *Evaluator) proxied(args *Args) *Value {
	target := args.Node(0)
	for target.Kind() == ir.Cast {
		target = target.Get(ir.Value)
	}
	if target.Kind() != ir.Object || target.Get(ir.Item).Exists() {
		return e.Arg(args, 0)
	}
	return e.Type(cmp.Or(args.Call.Get(ir.TypeArg), args.Node(0).Get(ir.Type)), args.Env)
}

// resolved returns what the executor of a new Promise resolves it with.
func (e *Evaluator) resolved(args *Args) *Value {
	return Typed(e.calledWith(args.Node(0).Get(ir.Param), 0, args.Env), e.Type(args.Call.Get(ir.TypeArg), args.Env))
}

// Unwrap sees through f.call(…) and f.apply(…), and returns what is really
// called and with which arguments.
func (e *Evaluator) Unwrap(callee *Value, args *Args) (*Value, *Args) {
	if callee.Kind != External || callee.Base == nil || callee.Base.Kind != Function || callee.Text != "call" && callee.Text != "apply" {
		return callee, args
	}
	fn := bind(callee.Base, e.Arg(args, 0))
	if callee.Text == "apply" {
		return fn, With(e.Elements(e.Arg(args, 1))...)
	}
	if args.Call.Exists() {
		return fn, &Args{Call: args.Call, Env: args.Env, Skip: args.Skip + 1}
	}
	return fn, With(args.Values[min(1, len(args.Values)):]...)
}

func bind(fn, receiver *Value) *Value {
	if receiver.Absent() || receiver.Kind == Unknown {
		return fn
	}
	bound := *fn
	bound.This = receiver
	return &bound
}

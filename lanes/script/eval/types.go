package eval

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Type returns a value that stands for every value of a written type.
func (e *Evaluator) Type(n ir.Node, env *Env) *Value {
	if !n.Exists() || !e.descend() {
		return Anything
	}
	v := e.typeOf(n, env)
	e.ascend()
	return v
}

var anyString = Text(fact.Hole("string"))

func (e *Evaluator) typeOf(n ir.Node, env *Env) *Value {
	switch n.Kind() {
	case ir.TypeRef:
		return e.named(n, env)
	case ir.TypeArray:
		return ListOf(e.types(n, ir.Item, env)...)
	case ir.TypeUnion:
		return OneOf(e.types(n, ir.Item, env)...).Present()
	case ir.TypeAll:
		return Merge(e.types(n, ir.Item, env)...)
	case ir.TypeQuery:
		return e.Eval(n.Get(ir.Value), env)
	case ir.TypeIndex:
		return e.index(e.Type(n.Get(ir.Base), env), e.Type(n.Get(ir.Key), env))
	case ir.Class:
		return &Value{Kind: Instance, Node: n, Env: env}
	case ir.This:
		return e.Self(n, env)
	case ir.Function, ir.String, ir.Literal:
		return e.Eval(n, env)
	default:
		return simpleType(n.Text())
	}
}

func simpleType(name string) *Value {
	switch name {
	case "string":
		return anyString
	case "number", "boolean", "bigint", "symbol":
		return primitive
	case "void", "never", "undefined":
		return Undefined
	}
	return Anything
}

func (e *Evaluator) types(n ir.Node, role ir.Role, env *Env) (values []*Value) {
	for child := range n.All(role) {
		values = append(values, e.Type(child, env))
	}
	return values
}

func (e *Evaluator) named(ref ir.Node, env *Env) *Value {
	if !ref.Get(ir.TypeArg).Exists() {
		return e.referenced(ref, env)
	}
	// Types such as Partial<Omit<T, K>> are costly, and every call of a function names them again.
	env = contextOfType(ref, env)
	return remember(e, &e.written, place{ref, env}, func() *Value { return e.referenced(ref, env) })
}

// contextOfType drops the frames that can make no difference to a written type.
func contextOfType(typ ir.Node, env *Env) *Env {
	var innermost ir.Node
	for at, end := typ.At, typ.File.Cells[typ.At].End; at < end && env != nil; at++ {
		n := ir.Node{File: typ.File, At: at}
		binding, bound := n.Binding()
		switch declared := n.File.At(binding.Type); {
		case n.Kind() == ir.This:
			return env
		case !bound || binding.Top || typ.Contains(declared):
		case declared.Kind() != ir.TypeName:
			return env
		case declared.Parent().At > innermost.At:
			innermost = declared.Parent()
		}
	}
	if !innermost.Exists() {
		return nil
	}
	return env.around(innermost)
}

func (e *Evaluator) referenced(ref ir.Node, env *Env) *Value {
	definition := e.define(ref.Get(ir.Base), true)
	kind := definition.Kind()
	isType := kind == ir.Class || kind == ir.Alias || kind == ir.Enum
	if !isType || ref.Get(ir.TypeArg).Exists() || env.around(definition) != nil {
		return e.defined(ref, definition, env)
	}
	// A type without arguments is the same wherever it is named, and large unions are named often.
	return remember(e, &e.written, place{node: definition}, func() *Value { return e.defined(ref, definition, env) })
}

// defined returns the type that a reference names, given the node that declares it.
func (e *Evaluator) defined(ref, definition ir.Node, env *Env) *Value {
	switch definition.Kind() {
	case ir.TypeName:
		return e.typeArgument(definition, env)
	case ir.Class:
		return &Value{Kind: Instance, Node: definition, Env: env.around(definition), Items: e.types(ref, ir.TypeArg, env)}
	case ir.Alias:
		frame := &Env{Node: definition, Types: e.types(ref, ir.TypeArg, env)}
		return e.guarded(definition, 1, func() *Value { return e.Type(definition.Get(ir.Type), frame) })
	case ir.Enum:
		return e.anyProp(e.Eval(definition, nil))
	default:
		return e.Eval(ref.Get(ir.Base), env).each(func(v *Value) *Value { return e.instantiate(v, e.types(ref, ir.TypeArg, env)) })
	}
}

// instantiate returns a value of the type that a class stands for.
func (e *Evaluator) instantiate(class *Value, types []*Value) *Value {
	switch class.Kind {
	case Class:
		return &Value{Kind: Instance, Node: class.Node, Env: class.Env, Items: types}
	case External:
		if class.Package == Global && len(types) > 0 {
			if v := e.utilityType(class.Path, types); v != nil {
				return v
			}
		}
		instance := class.step("#")
		instance.Items = types
		return instance
	case Object: // a framework's mapped class
		return class
	default:
		return Anything
	}
}

// InstanceOf returns a value that stands for any instance of a class, the
// project's or a library's.
func (e *Evaluator) InstanceOf(class *Value) *Value {
	return class.each(func(v *Value) *Value { return e.instantiate(v, nil) })
}

func (e *Evaluator) utilityType(name string, types []*Value) *Value {
	first, last := types[0], types[len(types)-1]
	switch name {
	case "Promise", "PromiseLike", "Awaited", "Partial", "Required", "Readonly", "NonNullable", "Exclude", "Extract":
		return first
	case "Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "AsyncIterable", "Generator", "AsyncGenerator":
		return ListOf(first)
	case "Record":
		return &Value{Kind: Object, Base: last}
	case "Pick", "Omit":
		names := last.Constants()
		return e.Filter(first, func(prop string) bool { return slices.Contains(names, prop) == (name == "Pick") })
	case "ReturnType":
		return e.Call(first, nil)
	case "Parameters":
		return e.parameterTypes(first)
	case "InstanceType":
		return e.InstanceOf(first)
	}
	return nil
}

// parameterTypes returns the tuple of a function's parameters. That of a library's
// function is known only as far as the first parameter of a callback that it takes first.
func (e *Evaluator) parameterTypes(fn *Value) *Value {
	switch {
	case fn.Kind == Function:
		var types []*Value
		for param := range fn.Node.All(ir.Param) {
			types = append(types, e.Type(param.Get(ir.Type), fn.Env))
		}
		return ListOf(types...)
	case fn.Kind != External:
		return nil
	case strings.HasSuffix(fn.Path, "()"):
		return ListOf(fn.step("<0>"))
	}
	return ListOf(fn.step("()"))
}

// typeArgument returns what a type parameter stands for under env, or else its constraint.
func (e *Evaluator) typeArgument(param ir.Node, env *Env) *Value {
	position := param.Position()
	frame := env.frame(param.Parent())
	if frame != nil && position < len(frame.Types) {
		return frame.Types[position]
	}
	return e.guarded(param, 1, func() *Value {
		if frame != nil && frame.Args != nil && frame.Node.Kind() == ir.Function {
			if given := frame.Args.Call.Nth(ir.TypeArg, position); given.Exists() {
				return e.Type(given, frame.Args.Env)
			}
		}
		constraint := e.Type(param.Get(ir.Type), env)
		if param.Parent().Kind() == ir.Class {
			return constraint.opened(Receiver)
		}
		return constraint
	})
}

// Typed combines what is known of a value with its written type.
func Typed(actual, declared *Value) *Value {
	if declared.Kind == Unknown || declared.Absent() {
		return actual
	}
	return actual.Present().each(func(v *Value) *Value {
		switch {
		case v.Kind == Unknown || v.Absent() || v.Kind == External && outranks(declared, v):
			return declared.opened(v.Open)
		case v.Kind == String || v.Kind == Literal || v.Kind == Custom || v.Kind == External && declared.Kind != External:
			return v
		case v.Declared == declared:
			return v
		}
		c := *v
		c.Declared = declared
		return &c
	})
}

// outranks reports whether a written type says more than a library's value does.
func outranks(declared, external *Value) bool {
	switch declared.Kind {
	case External:
		return declared.Package != Global && libraryOf(declared.Package) != libraryOf(external.Package)
	case Instance:
		// An interface often only describes a library's client, which is the better clue.
		return !declared.Node.Has(ir.Interface) || external.Package == Global || !madeHere(external)
	case String:
		return false
	case Union:
		return !slices.ContainsFunc(declared.Items, func(v *Value) bool { return v.Kind == External && v.Package == external.Package })
	default:
		return true
	}
}

// libraryOf returns a package's name without the path inside it.
func libraryOf(pkg string) string {
	first, rest, _ := strings.Cut(pkg, "/")
	if !strings.HasPrefix(first, "@") {
		return first
	}
	second, _, _ := strings.Cut(rest, "/")
	return first + "/" + second
}

// madeHere reports whether an External comes straight from a library's factory or constructor.
func madeHere(v *Value) bool {
	return v.Args != nil && (v.Base.Base == nil || v.Base.Base.Base == nil && v.Base.Base.Path == "")
}

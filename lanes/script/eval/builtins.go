package eval

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

func isPromiseMethod(name string) bool { return name == "then" || name == "catch" || name == "finally" }

func isObjectMethod(name string) bool {
	switch name {
	case "bind", "call", "apply", "toString", "hasOwnProperty", "valueOf":
		return true
	}
	return false
}

// builtinMethod returns a platform method of a project's value, which stays as its Base.
func builtinMethod(v *Value, name string) *Value {
	class := "Object#."
	switch v.Kind {
	case String:
		class = "String#."
	case List:
		class = "Array#."
	default:
	}
	return &Value{Kind: External, Package: Global, Path: class + name, Text: name, Base: v}
}

// builtin folds the calls of the platform, and of lodash, that pass values on.
func (e *Evaluator) builtin(callee *Value, args *Args) *Value {
	base := callee.Base
	switch {
	case base != nil && callee.Text == "then" && base.Kind == External && base.Args != nil && base.Base.Text == "when":
		return nil // a query builder's CASE expression
	case base != nil && isPromiseMethod(callee.Text):
		if callee.Text != "then" {
			return base
		}
		return e.Call(e.Arg(args, 0), With(base))
	case base != nil && callee.Text == "map" && args.Node(0).Kind() == ir.Function:
		return e.listMethod(base, "map", args)
	case callee.Package != Global:
		return e.lodash(callee, args)
	case base == nil || base.Kind == External && !base.Is(Global, "Map#"):
		return e.platform(callee.Path, args)
	case base.Kind == List:
		return e.listMethod(base, callee.Text, args)
	case base.Kind == String:
		return e.stringMethod(base, callee.Text, args)
	case base.Kind == Function && callee.Text == "bind":
		return bind(base, e.Arg(args, 0))
	case base.Kind == Function && (callee.Text == "call" || callee.Text == "apply"):
		return e.Call(e.Unwrap(callee, args))
	case base.Kind == External && len(base.Items) == 2:
		return mapMethod(base.Items[1], callee.Text)
	}
	return nil
}

func (e *Evaluator) platform(path string, args *Args) *Value {
	switch path {
	case "require":
		if args.Call.Exists() {
			return e.load(args.Call.File, e.Arg(args, 0), e.require)
		}
	case "Object.assign":
		return e.assign(args)
	case "Object.freeze", "Object.seal", "structuredClone", "Promise.resolve", "Promise.all", "Array.from":
		return e.Arg(args, 0)
	case "Object.groupBy":
		return arrangements["groupBy"](e.anyOfCollection(e.Arg(args, 0)))
	case "Object.keys":
		return e.keys(e.Arg(args, 0))
	case "Object.values":
		return e.entries(e.Arg(args, 0), func(_, value *Value) *Value { return value })
	case "Object.entries":
		return e.entries(e.Arg(args, 0), func(key, value *Value) *Value { return ListOf(key, value) })
	case "String", "encodeURI", "encodeURIComponent":
		return spell(e.Arg(args, 0), args.Node(0))
	}
	return nil
}

func (e *Evaluator) assign(args *Args) *Value {
	parts := e.AllArgs(args)
	if len(parts) > 0 && (parts[0].Kind == Function || parts[0].Kind == Instance) {
		return parts[0]
	}
	return Merge(parts...)
}

func (e *Evaluator) keys(v *Value) *Value {
	props, rest := e.Props(v)
	var keys []*Value
	for _, prop := range props {
		keys = append(keys, Text(prop.Name).opened(v.Open))
	}
	if len(rest) > 0 {
		keys = append(keys, anyString.opened(v.Open))
	}
	return ListOf(keys...)
}

func (e *Evaluator) entries(v *Value, entry func(key, value *Value) *Value) *Value {
	props, rest := e.Props(v)
	var elements []*Value
	for _, prop := range props {
		elements = append(elements, entry(Text(prop.Name), e.Value(prop)))
	}
	for _, part := range rest {
		elements = append(elements, entry(anyString, e.anyMember(part).opened(part.Open)))
	}
	if len(elements) == 0 && v.Declared != nil {
		elements = append(elements, entry(anyString, e.anyProp(v)))
	}
	return ListOf(elements...)
}

func mapMethod(element *Value, name string) *Value {
	switch name {
	case "get":
		return element
	case "values":
		return ListOf(element)
	case "entries":
		return ListOf(ListOf(Anything, element))
	}
	return nil
}

func (e *Evaluator) listMethod(list *Value, name string, args *Args) *Value {
	switch name {
	case "filter", "slice", "sort", "reverse", "toSorted", "toReversed", "splice", "values":
		return list
	case "find", "findLast", "at", "pop", "shift":
		return e.anyElement(list)
	case "concat":
		return ListOf(append(e.Elements(list), e.flatten(e.AllArgs(args))...)...)
	case "flat":
		return ListOf(e.flatten(e.Elements(list))...)
	case "map":
		return &Value{Kind: List, Items: e.mapped(list, e.Arg(args, 0)), Exact: list.Exact}
	case "flatMap":
		return ListOf(e.flatten(e.mapped(list, e.Arg(args, 0)))...)
	case "entries":
		return ListOf(ListOf(primitive, e.anyElement(list)))
	case "reduce":
		return Typed(e.Arg(args, 1), e.Type(args.Call.Get(ir.TypeArg), args.Env))
	case "join":
		return e.join(list, args)
	}
	return nil
}

func (e *Evaluator) mapped(list, callback *Value) []*Value {
	elements := e.Elements(list)
	if len(elements) == 0 && !list.Exact {
		elements = []*Value{Anything} // it may be filled where no analysis sees it
	}
	for i, element := range elements {
		elements[i] = e.Call(callback, With(element, primitive, list))
	}
	return elements
}

func (e *Evaluator) flatten(values []*Value) (elements []*Value) {
	for _, v := range values {
		for _, alternative := range v.Alternatives() {
			if alternative.Kind == List {
				elements = append(elements, e.Elements(alternative)...)
			} else {
				elements = append(elements, alternative)
			}
		}
	}
	return elements
}

// builtinCallback returns a parameter of a callback given to a platform method, or nil.
func (e *Evaluator) builtinCallback(callee *Value, args *Args, position int) *Value {
	base := callee.Base
	switch {
	case base != nil && callee.Text == "then" && position == 0:
		return base
	case position == 0 && args.Node(1).Exists() && iterates(callee):
		return e.anyOfCollection(e.Arg(args, 0))
	case base == nil || callee.Package != Global:
		return nil
	case base.Is(Global, "Map#") && len(base.Items) == 2 && position < 2:
		return base.Items[1-position]
	case base.Kind != List:
		return nil
	case strings.HasPrefix(callee.Text, "reduce") && position == 0:
		return e.Arg(args, 1)
	case position == 0, position == 1 && (strings.HasPrefix(callee.Text, "reduce") || callee.Text == "sort" || callee.Text == "toSorted"):
		return e.anyElement(base)
	}
	return nil
}

package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// classify returns the name and kind of a declaration, or no name.
func classify(n ir.Node) (name, kind string) {
	switch n.Kind() {
	case ir.Function:
		return classifyFunction(n)
	case ir.Class:
		if n.Has(ir.Interface) {
			return n.Text(), "interface"
		}
		return n.Text(), "class"
	case ir.Enum:
		return n.Text(), "enum"
	case ir.Alias:
		return n.Text(), "type"
	case ir.Namespace:
		return n.Text(), "namespace"
	case ir.Field:
		if isNamedType(n.Parent()) && n.Text() != "[]" {
			return n.Text(), kindOf(n, "method", "field")
		}
	case ir.Parameter:
		if n.Has(ir.Promoted) {
			return n.Text(), "field"
		}
	case ir.Var, ir.Part:
		return classifyVariable(n)
	case ir.Property:
		if initialiser(n).Kind() == ir.Function && (isNamedObject(n.Parent()) || isRouteOption(n)) {
			return propertyName(n), "method"
		}
	case ir.Default:
		return exportedName(n)
	case ir.Assign:
		return classifyAssignment(n)
	default:
	}
	return "", ""
}

func kindOf(holder ir.Node, function, otherwise string) string {
	switch initialiser(holder).Kind() {
	case ir.Function:
		return function
	case ir.Class:
		return "class"
	default:
		return otherwise
	}
}

func propertyName(n ir.Node) string {
	if key := n.Get(ir.Key); key.Exists() {
		return "[" + key.Source() + "]"
	}
	return n.Text()
}

func exportedName(n ir.Node) (name, kind string) {
	switch value := initialiser(n); {
	case value.Kind() == ir.Ident || !value.Exists() || isRequire(value):
		return "", ""
	case (value.Kind() == ir.Function || value.Kind() == ir.Class) && value.Text() != "":
		return value.Text(), kindOf(n, "function", "")
	}
	return "default", kindOf(n, "function", "constant")
}

func isNamedType(class ir.Node) bool {
	if class.Parent().Kind() == ir.TypeAll {
		class = class.Parent()
	}
	return class.Declaration() != nil || class.Parent().Kind() == ir.Alias ||
		class.Kind() == ir.Class && !class.Has(ir.Interface)
}

func classifyFunction(n ir.Node) (name, kind string) {
	parent := n.Parent()
	switch {
	case parent.Kind() == ir.Class && !isNamedType(parent):
	case n.Has(ir.Constructor):
		if class := parent.Declaration(); class != nil {
			return class.Name, "constructor"
		}
		return "constructor", "constructor"
	case parent.Kind() == ir.Class && n.Has(ir.Getter):
		return n.Text(), "getter"
	case parent.Kind() == ir.Class && n.Has(ir.Setter):
		return n.Text(), "setter"
	case parent.Kind() == ir.Class:
		return n.Text(), "method"
	case n.Role() == ir.Arg:
		return callbackName(n), "function"
	case n.Role() == ir.Item && !n.Has(ir.Method) && parent.Kind() != ir.Array:
		return n.Text(), "function"
	}
	return "", ""
}

func classifyVariable(n ir.Node) (name, kind string) {
	variable := n
	if n.Kind() == ir.Part {
		variable = n.Enclosing(ir.Var)
	}
	target, value := n.Get(ir.Target), initialiser(variable)
	kind = "variable"
	if variable.Has(ir.Const) {
		kind = "constant"
	}
	switch scope := variable.Parent().Kind(); {
	case target.Kind() != ir.Ident || isRequire(value):
	case kindOf(n, "function", "") != "":
		return target.Text(), kindOf(n, "function", "")
	case n == variable && wrapsFunction(value):
		return target.Text(), "function"
	case (scope == ir.Program || scope == ir.Namespace) && n.Enclosing(ir.Function) == variable.Enclosing(ir.Function):
		return target.Text(), kind
	}
	return "", ""
}

func isRequire(n ir.Node) bool {
	for n.Kind() == ir.Member {
		n = n.Get(ir.Base)
	}
	return n.Kind() == ir.Call && isGlobal(n.Get(ir.Callee), "require")
}

// wrapsFunction recognises the usual helpers that return the function they are
// given. It decides only what gets a name, never what an edge leads to.
func wrapsFunction(call ir.Node) bool {
	switch call.Get(ir.Callee).Text() {
	case "useCallback", "useMemoizedFn", "debounce", "throttle", "useDebounceFn", "useThrottleFn", "memo", "forwardRef":
		return call.Get(ir.Arg).Kind() == ir.Function
	}
	return false
}

func classifyAssignment(n ir.Node) (name, kind string) {
	target := n.Get(ir.Target)
	base := target.Get(ir.Base)
	switch isFunction := initialiser(n).Kind() == ir.Function; {
	case target.Kind() != ir.Member:
	case isExports(target):
		if initialiser(n).Kind() != ir.Object {
			return exportedName(n)
		}
	case isExports(base):
		if name, kind = exportedName(n); name != "" {
			return target.Text(), kind
		}
	case isFunction && (base.Text() == "prototype" || !n.Enclosing(ir.Function).Exists()):
		return target.Text(), "method"
	}
	return "", ""
}

// isNamedObject reports whether code elsewhere can pick out one of an object's
// functions. Options handed to a call inside a function are not.
func isNamedObject(object ir.Node) bool {
	if object.Parent().Kind() == ir.Element {
		return false
	}
	for n := object; ; n = n.Parent() {
		switch n.Parent().Kind() {
		case ir.Property, ir.Object, ir.Cast:
		case ir.Var, ir.Return, ir.Function, ir.Field:
			return true
		default:
			return !n.Enclosing(ir.Function).Exists() || n.Parent().Get(ir.Target).Text() == "prototype"
		}
	}
}

// qualifier spells the names between a declaration and the one around it.
func qualifier(n ir.Node) (path string) {
	if base := n.Get(ir.Target).Get(ir.Base); n.Kind() == ir.Assign && !isExports(base) && !isExports(base.Parent()) {
		return strings.TrimSuffix(base.Source(), ".prototype") + "."
	}
	if isRouteOption(n) {
		path = registrationName(n.Parent().Parent(), n) + "."
	}
	if holder := procedureHolder(n); holder.Kind() == ir.Property {
		n = holder // whose name it has
	}
	for n = n.Parent(); n.Exists() && n.Declaration() == nil && n.Kind() != ir.Function; n = n.Parent() {
		if (n.Kind() == ir.Property || n.Kind() == ir.Var) && n.Text() != "" {
			path = n.Text() + "." + path
		}
	}
	return path
}

package extract

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// An exit is a function or a lambda that a return can leave.
type exit struct {
	node  ir.ID
	label string
	// isFunction says that it is written with "fun", which is what a return without a label leaves.
	isFunction bool
}

func (k *kotlinBuilder) enterFunction(e exit) (scope int) {
	k.exits = append(k.exits, e)
	return k.enterScope()
}

func (k *kotlinBuilder) leaveFunction(scope int) {
	k.exits = k.exits[:len(k.exits)-1]
	k.leaveScope(scope)
}

func (k *kotlinBuilder) function(n syntax.Node, class *owner) {
	name, body, receiver := n.Field("name"), n.Child("function_body"), receiverType(n)
	flags := kotlinFlags(n) | class.memberFlags
	if class.flags&ir.Interface != 0 && !body.Exists() {
		flags |= ir.Abstract
	}
	if receiver.Exists() {
		flags |= ir.Extension
	}
	id := k.declare(ir.Method, identifier(name), name, n, flags, kotlinSignature(n))
	scope := k.enterFunction(exit{id, identifier(name), true})
	k.annotations(n.Child("modifiers"))
	k.typeParameters(n)
	k.resultType(n)
	if receiver.Exists() {
		k.receiver(receiver, receiver)
	}
	k.parameters(n.Child("function_value_parameters"))
	k.functionBody(body, n)
	k.leaveFunction(scope)
	k.close()
}

// resultType adds nothing where the type is that of the expression after "=".
func (k *kotlinBuilder) resultType(function syntax.Node) {
	if declared := after(function, ":"); declared.Exists() {
		k.typeRef(declared)
	} else if !function.Child("function_body").Child("=").Exists() {
		k.leaf(ir.TypeRef, "Unit", function)
	}
}

func (k *kotlinBuilder) functionBody(body, declaration syntax.Node) {
	if !body.Exists() {
		return
	}
	scope := k.enterScope()
	k.open(ir.Block, "", body)
	k.contextParameters(declaration.Child("modifiers"))
	switch code := body.FirstNamed(); {
	case body.Child("=").Exists():
		k.statement(code, k.returning())
	case code.First().Text() == "=": // respell made a block of an accessor's expression
		k.blockContents(code, k.returning())
	default:
		k.blockContents(code, discard)
	}
	k.close()
	k.leaveScope(scope)
}

// isContext recognises the annotation that respell makes of context parameters.
func isContext(annotation syntax.Node) bool { return annotation.First().Text() == "c" }

// contextParameters declares them as locals of unknown value, since no call
// spells their arguments. One that has no name is a receiver.
func (k *kotlinBuilder) contextParameters(modifiers syntax.Node) {
	for annotation := range modifiers.NamedChildren() {
		if annotation.Kind() != "annotation" || !isContext(annotation) {
			continue
		}
		name := ""
		for item := range lastNamed(annotation).Child("type_arguments").NamedChildren() {
			if item.Next().Text() == ":" {
				name = identifier(item)
				continue
			}
			id := k.open(ir.Var, cmp.Or(name, "this"), item)
			k.typeRef(item)
			k.leaf(ir.Unknown, "", item)
			k.close()
			if name == "" {
				k.nodes[id].Op = ir.Receiver
			} else {
				k.bind(k.nodes[id].Text, id)
			}
			name = ""
		}
	}
}

func (class *owner) propertyFlags(n syntax.Node) ir.Flags {
	flags := kotlinFlags(n) | class.memberFlags
	if n.Child("val").Exists() {
		flags |= ir.Final
	}
	overridable := flags&ir.Override != 0 && class.flags&(ir.Open|ir.Abstract|ir.Enum) != 0
	if overridable || flags&ir.Abstract != 0 || class.flags&ir.Interface != 0 {
		flags |= ir.Open
	}
	for annotation := range n.Child("modifiers").NamedChildren() {
		if name := lastNamed(annotation).Text(); name == "Transient" || name == "kotlin.jvm.Transient" {
			flags |= ir.Transient
		}
	}
	return flags
}

// property declares a Field, which is transient if it stores nothing, and then its written accessors.
func (k *kotlinBuilder) property(n syntax.Node, class *owner) {
	variable, receiver := n.Child("variable_declaration"), receiverType(n)
	name, getter, setter := variable.Child("identifier"), n.Child("getter"), n.Child("setter")
	if identifier(name) == "" {
		k.misread(n)
		return
	}
	delegate, flags := n.Child("property_delegate").FirstNamed(), class.propertyFlags(n)
	value, computed := cmp.Or(after(n, "="), delegate), getter.Child("function_body").Exists()
	switch {
	case receiver.Exists():
		flags |= ir.Extension | ir.Transient
	case class.flags&ir.Interface != 0 && !computed, flags&ir.Abstract != 0:
		flags |= ir.Abstract | ir.Transient
	case computed && !value.Exists() && !usesStorage(getter) && !usesStorage(setter):
		flags |= ir.Transient
	}
	if delegate.Exists() {
		flags |= ir.Delegated | ir.Transient
	}
	k.declare(ir.Field, identifier(name), name, n, flags, kotlinSignature(n))
	k.annotations(n.Child("modifiers"))
	for _, accessor := range [...]syntax.Node{getter, setter} {
		if !accessor.Child("function_body").Exists() {
			k.annotations(accessor.Child("modifiers"))
		}
	}
	k.typeParameters(n)
	if plain := literalType(after(n, "=")); plain != "" && !typeIn(variable).Exists() {
		k.leaf(ir.TypeRef, plain, name)
	}
	k.optionalType(typeIn(variable))
	scope := k.enterInitializer(class)
	k.optional(value)
	k.leaveScope(scope)
	k.close()

	getterName, setterName := ir.AccessorNames(identifier(name))
	flags = flags&^(ir.Final|ir.Transient|ir.Delegated) | ir.Accessor
	if computed || receiver.Exists() {
		k.accessor(getterName, false, getter, n, flags)
	}
	if setter.Child("function_body").Exists() || receiver.Exists() && n.Child("var").Exists() {
		k.accessor(setterName, true, setter, n, flags)
	}
}

func usesStorage(accessor syntax.Node) bool {
	for n := range accessor.Descendants() {
		if n.Kind() == "identifier" && n.Text() == "field" {
			return true
		}
	}
	return false
}

// accessor declares a getter or setter as a method. Those of an abstract or delegated extension are not written.
func (k *kotlinBuilder) accessor(name string, isSetter bool, n, property syntax.Node, flags ir.Flags) {
	variable, parameter := property.Child("variable_declaration"), cmp.Or(identifier(n.Child("identifier")), "value")
	at, signature, otherTarget := cmp.Or(n, variable), kotlinSignature(property)+" get()", "set"
	if isSetter {
		signature, otherTarget = kotlinSignature(property)+" set("+parameter+")", "get"
	}
	id := k.declare(ir.Method, name, at, at, flags, signature)
	scope := k.enterFunction(exit{node: id, isFunction: true})
	k.annotations(n.Child("modifiers"))
	k.annotations(property.Child("modifiers"), "", "field", "property", "delegate", otherTarget)
	k.typeParameters(property)
	if isSetter {
		k.leaf(ir.TypeRef, "Unit", at)
	} else {
		k.optionalType(cmp.Or(typeIn(variable), typeIn(n)))
	}
	if receiver := receiverType(property); receiver.Exists() {
		k.receiver(at, receiver)
	}
	if isSetter {
		value := k.open(ir.Var, parameter, cmp.Or(n.Child("identifier"), at))
		k.typeRef(typeIn(variable))
		k.close()
		k.bind(k.nodes[value].Text, value)
	}
	k.storage = identifier(variable.Child("identifier"))
	k.functionBody(n.Child("function_body"), property)
	k.storage = ""
	k.leaveFunction(scope)
	k.close()
}

package graphql

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// An exchange says how an operation's variables and data match the arguments and the result of its one resolver.
type exchange struct {
	// key holds the result among the data. It is empty when values cannot be followed through the operation.
	key  string
	uses []variableUse
}

// A variableUse is a variable at a dotted path among a field's arguments.
type variableUse struct{ variable, path string }

// exchangeOf reads an operation with one field. The responses of several could not be told apart, since they are sent
// from one place, and an alias further down renames a key.
func exchangeOf(operation *ast.OperationDefinition) (e exchange) {
	if len(operation.SelectionSet) != 1 {
		return e
	}
	field, isField := operation.SelectionSet[0].(*ast.Field)
	if !isField || hasAlias(field.SelectionSet) {
		return e
	}
	e.key = field.Alias
	for _, argument := range field.Arguments {
		e.addUses(argument.Name, argument.Value)
	}
	return e
}

func hasAlias(set ast.SelectionSet) bool {
	return slices.ContainsFunc(set, func(selected ast.Selection) bool {
		switch s := selected.(type) {
		case *ast.Field:
			return s.Alias != s.Name || hasAlias(s.SelectionSet)
		case *ast.InlineFragment:
			return hasAlias(s.SelectionSet)
		}
		return false
	})
}

func (e *exchange) addUses(path string, value *ast.Value) {
	if value.Kind == ast.Variable {
		e.uses = append(e.uses, variableUse{value.Raw, path})
	}
	for _, child := range value.Children {
		name := child.Name
		if value.Kind == ast.ListValue {
			name = "0"
		}
		e.addUses(path+"."+name, child.Value)
	}
}

// describe gives a Model to the call that a document is handed to, at a node.
func describe(u *script.Unit, at ir.Node, e exchange) {
	call := at.Enclosing(ir.Call)
	if !call.Exists() || at.Enclosing(ir.Function) != call.Enclosing(ir.Function) || at.Parent().Kind() == ir.Array {
		return
	}
	if t := u.TraceOf("", call); t != nil && slices.Contains(t.Notes, any(described{})) {
		return
	}
	u.Note(call, described{})
	from, line := u.From, at.Line()
	values.Describe(u, call, func(c *values.Call) flow.Value {
		sent, received := c.Sent(from, line), c.Received(from, line)
		if e.key != "" && c.Callee.Kind == eval.External {
			return e.write(c, at, sent, received)
		}
		const what = "a GraphQL operation"
		c.Add(sent, c.Unknown(what, c.Line), c.Line)
		return c.Either(c.Line, c.Ordinary(), c.Unknown(what, c.Line, received))
	})
}

// described marks a call that has its Model.
type described struct{}

// write says where the client libraries take an operation's variables, and where they give its data.
func (e exchange) write(c *values.Call, document ir.Node, sent, received flow.Value) flow.Value {
	// The variables follow the document, or lie beside it, and a mutation's hook takes them when it is triggered.
	options, trigger := c.Arg(0), c.Object()
	if document.Role() == ir.Arg {
		options = c.Arg(document.Position() + 1)
	}
	given := c.Either(c.Line, options, trigger.Argument(0))
	variables := c.Either(c.Line, given, given.Field("variables"))
	for _, use := range e.uses {
		c.Add(values.AtPath(sent, use.path), variables.Field(use.variable), c.Line)
	}
	data := c.Record(c.Line, e.key, received)
	if c.Callee.From("graphql-request") {
		return data
	}
	result := c.Record(c.Line, "data", data)
	c.Add(trigger.Result(), result, c.Line)
	isHook := strings.HasPrefix(c.Name, "use")
	isTriggered := strings.HasSuffix(c.Name, "Mutation") || strings.HasSuffix(c.Name, "LazyQuery")
	switch {
	case isHook && c.Callee.From("urql"):
		return c.Tuple(c.Line, result, trigger)
	case isHook && strings.Contains(c.Callee.Package, "vue"):
		c.Add(result.Field("result"), data, c.Line)
		c.Add(result.Field("mutate"), trigger, c.Line)
		c.Add(result.Field("executeMutation"), trigger, c.Line)
	case isHook && isTriggered:
		return c.Tuple(c.Line, trigger, result)
	case c.Name == "watchQuery":
		return c.Record(c.Line, "valueChanges", result)
	}
	return result
}

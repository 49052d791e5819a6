package mapping

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

// A namer gives the names of a project's own NamingStrategy for Spring Data JDBC or R2DBC. It works out the methods
// that return one expression, which adds to a name or changes its case. Where a method does more, the library's
// default stands in for it, and the names are guesses.
type namer struct {
	// strategies has no class if the default applies, and several if it cannot be told which does.
	strategies []*model.Class
	guessed    bool
}

func namerFor(file *model.File) *namer {
	all := meta.Subtypes(file.World(), relational+"NamingStrategy", relational+"DefaultNamingStrategy")
	n := &namer{strategies: slices.DeleteFunc(meta.Running(all, file), func(c *model.Class) bool {
		return c.Has(ir.Abstract | ir.Interface)
	})}
	n.guessed = len(n.strategies) > 1
	return n
}

// name returns what a method of the strategy makes of the name of a class or a property.
func (n *namer) name(method, subject, standard string) string {
	if len(n.strategies) != 1 {
		return standard
	}
	for _, m := range n.strategies[0].MethodsNamed(method) {
		if !m.HasBody() {
			continue
		}
		results := model.FrameOf(m).Results()
		if len(results) == 1 {
			if name, known := (namingCall{method, subject, standard}).of(results[0]); known {
				return name
			}
		}
		n.guessed = true
	}
	return standard
}

// A namingCall is one call of a strategy's method.
type namingCall struct{ method, subject, standard string }

func (c namingCall) of(e model.Expr) (name string, known bool) {
	if value := e.Const(); value.Kind == model.String {
		return value.Text, true
	}
	switch e.Kind() {
	case ir.Local:
		if origins := e.KnownOrigins(); len(origins) == 1 && origins[0] == chain.Declared(e) {
			return c.of(origins[0])
		}
	case ir.Binary:
		for _, operand := range e.Children() {
			part, known := c.of(operand)
			if !known {
				return "", false
			}
			name += part
		}
		return name, true
	case ir.Call:
		call, _ := e.Call()
		return c.ofCall(call)
	}
	return "", false
}

func (c namingCall) ofCall(call model.Call) (name string, known bool) {
	receiver := call.Receiver()
	isSubject := c.subject != "" && slices.Contains(call.Frame.Parameters(), receiver.Variable())
	switch method := call.Name(); {
	case !call.Method().IsLibrary():
	case method == c.method:
		return c.standard, true
	case isSubject && (method == "getSimpleName" || method == "getName" && !call.On("java.lang.Class")):
		return c.subject, true
	case method == "toLowerCase":
		name, known = c.of(receiver)
		return strings.ToLower(name), known
	case method == "toUpperCase":
		name, known = c.of(receiver)
		return strings.ToUpper(name), known
	case method == "reconcatenateCamelCase" && call.Arg(1).Const().Text == "_":
		name, known = c.of(call.Arg(0))
		return snake(name), known
	}
	return "", false
}

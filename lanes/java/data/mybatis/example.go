package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func isExample(t *model.Type) bool { return t.Erasure().Field(dynsql.CriteriaHole) != nil }

func isCriteria(t *model.Type) bool {
	return !t.Erasure().IsLibrary() && len(t.Erasure().MethodsNamed("addCriterion")) > 0
}

func isGenerated(t *model.Type) bool { return isExample(t) || isCriteria(t) }

// An example is what the calls on a generated Example, and on its criteria, add up to.
type example struct {
	chain.Reader
	conditions, order []string
	visited           map[model.Expr]bool
}

// addExample fills the holes of the parameter, which has no name when it is the only one.
func (a *Arguments) addExample(arg model.Expr, name string) {
	x := &example{visited: map[model.Expr]bool{}}
	x.Reader = chain.Reader{IsBuilder: isGenerated, Step: x.readStep, Unknown: x.readUnknown}
	x.Read(arg)
	x.readMaker(arg)
	if len(x.conditions) == 0 {
		x.conditions = []string{"1 = 1"}
	}
	a.Set(dynsql.CriteriaHole, strings.Join(x.conditions, " and "))
	order := strings.TrimPrefix(name+".orderByClause", ".")
	a.Settle(order, len(x.order) > 0)
	if len(x.order) == 0 {
		x.order = []string{"1"} // for a provider, whose SQL has no test to settle
	}
	a.Set(order, x.order...)
	a.Set("example.getOrderByClause()", x.order...)
}

func (x *example) readUnknown(origin model.Expr) {
	creation, _ := origin.Call()
	if !isCriteria(creation.ReceiverType()) && !isGenerated(origin.Frame.Class.Type()) {
		hole := fact.Hole(origin.String())
		x.conditions, x.order = union(x.conditions, hole), union(x.order, hole)
	}
}

// readMaker goes from a criteria object back to the Example that made it, and the reverse.
func (x *example) readMaker(e model.Expr) {
	for isGenerated(e.Type()) && !x.visited[e] {
		x.visited[e] = true
		call, isCall := e.Call()
		if !isCall {
			e = chain.Declared(e)
			continue
		}
		e = call.Receiver()
		if isGenerated(e.Type()) && isCriteria(e.Type()) != isCriteria(call.Type()) {
			x.ReadSteps(e)
		}
	}
}

func (x *example) readStep(call model.Call) (continues bool) {
	switch name := call.Name(); {
	case strings.HasPrefix(name, "add") && strings.Contains(name, "Criterion"):
		x.addCondition(call)
	case (name == "setOrderByClause" || name == "orderBy") && !isExample(call.Frame.Class.Type()):
		for _, arg := range call.Args() {
			x.order = union(x.order, sqlsite.Strings(arg)...)
		}
	case !isGenerated(call.Frame.Class.Type()):
		for _, arg := range call.Args() {
			for _, related := range append(arg.Parameters(), arg) {
				if isGenerated(related.Type()) {
					x.ReadSteps(related)
					x.readMaker(related)
				}
			}
		}
		return isGenerated(call.Type()) && isCriteria(call.Type()) != isCriteria(call.ReceiverType())
	}
	return false
}

// addCondition completes the text of a criterion, such as "price between", with its parameters.
func (x *example) addCondition(call model.Call) {
	if m := call.Frame.Method; m != nil && strings.HasPrefix(m.Name, "add") && strings.Contains(m.Name, "Criterion") {
		return // one overload handing on to another
	}
	for _, text := range sqlsite.Strings(call.Arg(0)) {
		switch words := strings.Fields(strings.ToLower(text)); {
		case len(call.Args()) == 1 || len(words) == 0:
		case words[len(words)-1] == "in":
			text += " (?)"
		case slices.Contains(words, "between"):
			text += " ? and ?"
		default:
			text += " ?"
		}
		x.conditions = union(x.conditions, text)
	}
}

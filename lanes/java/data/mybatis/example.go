package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func isExample(t *model.Type) bool { return t.Erasure().Field(dynsql.CriteriaHole) != nil }

func isCriteria(t *model.Type) bool {
	return !t.Erasure().IsLibrary() && len(t.Erasure().MethodsNamed("addCriterion")) > 0
}

// An example is what the calls on a generated Example, and on its criteria, add up to.
type example struct {
	conditions []string
	order      []string
	seen       map[model.Expr]bool
}

// addExample fills the holes of the parameter, which has no name when it is the only one.
func (a *Arguments) addExample(arg model.Expr, name string) {
	x := example{seen: map[model.Expr]bool{}}
	for _, origin := range arg.Origins() {
		if creation, _ := origin.Call(); origin.Kind() != ir.New && !isCriteria(creation.ReceiverType()) && !isExample(origin.Frame.Class.Type()) &&
			!isCriteria(origin.Frame.Class.Type()) {
			x.conditions, x.order = union(x.conditions, fact.Hole(origin.String())), union(x.order, fact.Hole(origin.String()))
		}
	}
	x.visit(arg)
	if len(x.conditions) == 0 {
		x.conditions = []string{"1 = 1"}
	}
	a.Set(dynsql.CriteriaHole, strings.Join(x.conditions, " and "))
	order := strings.TrimPrefix(name+".orderByClause", ".")
	if a.Settle(order, len(x.order) > 0); len(x.order) == 0 {
		x.order = []string{"1"} // for a provider, whose SQL has no test to settle
	}
	a.Set(order, x.order...)
	a.Set("example.getOrderByClause()", x.order...)
}

// visit reads the calls on an Example or a Criteria, and goes on to the others of its family.
func (x *example) visit(e model.Expr) {
	if x.seen[e] || !isExample(e.Type()) && !isCriteria(e.Type()) {
		return
	}
	x.seen[e] = true
	if call, ok := e.Call(); ok {
		x.visit(call.Receiver())
	} else if values := e.Variable().Children(); len(values) > 0 && values[len(values)-1].Kind() == ir.Call {
		x.visit(values[len(values)-1])
	}
	for _, call := range e.CallsOn() {
		switch name := call.Name(); {
		case strings.HasPrefix(name, "addCriterion") || strings.HasPrefix(name, "add") && strings.HasSuffix(name, "Criterion"):
			x.addCondition(call)
		case (name == "setOrderByClause" || name == "orderBy") && !isExample(call.Frame.Class.Type()):
			for _, arg := range call.Args() {
				x.order = union(x.order, sqlsite.Strings(arg)...)
			}
		case !isExample(call.Frame.Class.Type()) && !isCriteria(call.Frame.Class.Type()):
			x.visitRelated(call)
		}
	}
}

func (x *example) visitRelated(call model.Call) {
	if isCriteria(call.Type()) != isCriteria(call.ReceiverType()) {
		x.visit(call.Expr)
	} else {
		x.seen[call.Expr] = true // a link of the chain at hand
	}
	for _, arg := range call.Args() {
		x.visit(arg)
		for _, parameter := range arg.Parameters() {
			x.visit(parameter)
		}
	}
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

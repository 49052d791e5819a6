package values

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file says which values decide something, and without which of them a method turns its caller away.

func isTest(operator string) bool {
	switch operator {
	case "!", "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return true
	}
	return false
}

// condition is evaluate for an expression that is tested.
func (w *walker) condition(e model.Expr) flow.Value {
	w.deciding++
	v := w.evaluate(e)
	w.deciding--
	if w.Varies(v) {
		w.Test(v, w.line(e))
	}
	return v
}

// What libraries call the methods that fail for null, that are true for it, and that are false for it.
var (
	presenceAssertions = strings.Fields(`notNull notEmpty notBlank hasText hasLength requireNonNull checkNotNull
		requireNotNull`)
	absenceTests  = strings.Fields(`isNull isEmpty isBlank isNullOrEmpty isNullOrBlank isAnyBlank isAnyEmpty hasBlank`)
	presenceTests = strings.Fields(`nonNull hasText hasLength isNotNull isNotEmpty isNotBlank`)
)

// testOperands is for a library's call that looks at values, and whose result carries nothing of them.
func (s *Site) testOperands() {
	w, name := s.walker, s.Call.Name()
	asserts := s.Call.Parent().Kind() == ir.Block && slices.Contains(presenceAssertions, name)
	if w.deciding == 0 && !asserts && !startsWithVerb(name, questions) || !s.Call.Method().IsLibrary() {
		return
	}
	if name == "containsKey" || name == "has" {
		s.Test(s.Receiver().Field(s.Key(0)), s.Line)
	}
	s.Test(s.Receiver(), s.Line)
	for _, arg := range s.args {
		s.Test(arg.value, s.Line)
	}
	if asserts && len(s.args) > 0 && isFromParameter(s.args[0].expr) {
		s.Check(s.args[0].value, w.reach(s.Call.Expr), s.Line)
	}
}

// checkByGuard reads: if (order.getNote() == null) throw ….
func (w *walker) checkByGuard(statement model.Expr) {
	need := w.reach(statement)
	if need == flow.Needless {
		return
	}
	if need = min(need, refusalIn(statement.Child(1))); need == flow.Needless {
		return
	}
	for _, operand := range absences(statement.Child(0), false) {
		if isFromParameter(operand) {
			w.Check(w.evaluate(operand), need, w.line(statement))
		}
	}
}

// reach says how surely a method comes to a statement. Only those at its top are of interest.
func (w *walker) reach(statement model.Expr) flow.Need {
	switch {
	case w.caller != nil || statement.Parent().Kind() != ir.Block || statement.Parent().Parent().Exists():
		return flow.Needless
	case w.exits == 0:
		return flow.Certain
	}
	for _, earlier := range statement.Parent().Children() {
		if earlier == statement {
			break
		}
		isGuard := earlier.Kind() == ir.If && !earlier.Child(2).Exists() && refusalIn(earlier.Child(1)) == flow.Certain
		if !isGuard && returns(earlier) {
			return flow.Likely
		}
	}
	return flow.Certain
}

func returns(e model.Expr) bool {
	return e.Kind() == ir.Return || e.Kind() != ir.Lambda && slices.ContainsFunc(e.Children(), returns)
}

// refusalIn says how surely a block ends in an error for the client.
func refusalIn(block model.Expr) flow.Need {
	last := block.LastChild()
	if last.Kind() != ir.Throw && last.Kind() != ir.Return {
		return flow.Needless
	}
	need := flow.Certain
	if last.Kind() == ir.Return {
		need = errorIn(last.Child(0))
	}
	if slices.ContainsFunc(block.Children(), func(s model.Expr) bool { return s != last && returns(s) }) {
		return min(need, flow.Likely)
	}
	return need
}

var errorVerbs = []string{"bad", "unprocessable", "error", "fail", "failed"}

// errorIn reads a response. A project's own envelope, as in Result.error(…), has no status that could be told.
func errorIn(response model.Expr) (need flow.Need) {
	switch name := response.Name(); {
	case response.Kind() == ir.Lambda:
		return flow.Needless
	case name == "BAD_REQUEST" || name == "UNPROCESSABLE_ENTITY":
		return flow.Certain
	case response.Kind() == ir.Call && startsWithVerb(name, errorVerbs):
		if call, _ := response.Call(); call.On("org.springframework.http.ResponseEntity") {
			return flow.Certain
		}
		return flow.Likely
	case response.Kind() == ir.Cond:
		return flow.Needless
	}
	for _, part := range response.Children() {
		need = max(need, errorIn(part))
	}
	return need
}

// absences returns the values each of whose absence is enough to make a test true, or with isNegated false.
func absences(test model.Expr, isNegated bool) (operands []model.Expr) {
	either, isNull, tests := "||", "==", absenceTests
	if isNegated {
		either, isNull, tests = "&&", "!=", presenceTests
	}
	switch name := test.Name(); {
	case test.Kind() == ir.Unary && name == "!":
		return absences(test.Child(0), !isNegated)
	case test.Kind() == ir.Binary && name == either:
		for _, part := range test.Children() {
			operands = append(operands, absences(part, isNegated)...)
		}
	case test.Kind() == ir.Binary && name == isNull && test.Child(1).IsNull():
		return []model.Expr{test.Child(0)}
	case test.Kind() == ir.Binary && name == isNull && test.Child(0).IsNull():
		return []model.Expr{test.Child(1)}
	case test.Kind() == ir.Call && slices.Contains(tests, name):
		call, _ := test.Call()
		if !call.Method().IsLibrary() {
			return absencesInOwn(call, isNegated)
		}
		if operands = call.Args(); len(operands) == 0 && strings.HasPrefix(name, "isNullOr") {
			return []model.Expr{call.Receiver()}
		}
	}
	return operands
}

// absencesInOwn is absences for a call of the project's own test, whose name alone proves nothing.
func absencesInOwn(call model.Call, isNegated bool) (operands []model.Expr) {
	callees := call.Callees()
	if len(callees) != 1 || len(callees[0].Results()) != 1 {
		return nil
	}
	for _, absent := range absences(callees[0].Results()[0], isNegated) {
		if position := slices.Index(callees[0].Parameters(), absent.Variable()); position >= 0 {
			operands = append(operands, call.Arg(position))
		}
	}
	return operands
}

// isFromParameter reports whether an expression is a variable or a part of one, which it costs nothing to read again.
func isFromParameter(e model.Expr) bool {
	switch e.Kind() {
	case ir.Local:
		value := e.Variable().LastChild()
		return !value.Kind().IsExpr() || value.Node() < e.Node() && isFromParameter(value)
	case ir.Select:
		return isFromParameter(e.Child(0))
	case ir.Cast:
		return isFromParameter(e.LastChild())
	case ir.Call:
		call, _ := e.Call()
		if call.Arg(1).Kind() == ir.Literal && e.Parent().Kind() == ir.Var { // as in: text = parse(body, "text")
			return isFromParameter(call.Arg(0))
		}
		return (!call.Arg(0).Exists() || call.Arg(0).Kind() == ir.Literal) && isFromParameter(call.Receiver())
	default:
		return false
	}
}

package dto

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file writes into summaries which keys a validator refuses an object without.

const validator = "class-validator"

var (
	// allowAbsence are the decorators under which a field may be left out, and refuseAbsence those beside "Is…".
	allowAbsence  = []string{"IsOptional", "ValidateIf", "IsEmpty", "IsNotIn"}
	refuseAbsence = []string{"Length", "MinLength", "MaxLength", "Min", "Max", "Matches", "ArrayNotEmpty", "ArrayMinSize"}
	// ownRules are how a project makes a rule of its own.
	ownRules = []string{"Validate", "ValidateBy", "registerDecorator"}
)

// RequireFields marks the fields of a class that class-validator demands of an object, as surely as it is run.
func RequireFields(w *values.Writer, object flow.Value, class ir.Node, most flow.Need, line int) {
	var lineage []ir.Node
	for class.Kind() == ir.Class && !slices.Contains(lineage, class) {
		lineage = append(lineage, class)
		base := w.Unit.Type(class.Get(ir.Extends), nil)
		if base.Kind != eval.Instance {
			break
		}
		class = base.Node
	}
	if lineage == nil {
		return
	}
	// A mapped type, such as PickType(CreateUser, ["name"]), is no class. It lends fields, and may change their rules.
	ofLent := flow.Likely
	if isPartial(w, class, map[ir.Node]bool{}) {
		ofLent = flow.Needless
	}
	needs := Needs{}
	for _, field := range w.FieldsOf(lineage[0]) {
		need := min(most, needOfField(w, field))
		if !slices.Contains(lineage, field.Enclosing(ir.Class)) {
			need = min(need, ofLent)
		}
		// A class that declares a field again may relax its base's rules, but keeps that one's leniency.
		if other, isRedeclared := needs[field.Text()]; isRedeclared {
			need = min(need, other)
		}
		needs[field.Text()] = need
	}
	demandKeys(w, object, needs, line)
}

// isPartial reports whether PartialType has a part in a class's base.
func isPartial(w *values.Writer, class ir.Node, seen map[ir.Node]bool) bool {
	seen[class] = true
	for name := range class.Get(ir.Extends).Find(ir.Ident) {
		v := w.Unit.Eval(name, nil)
		if v.Text == "PartialType" || v.Kind == eval.Class && !seen[v.Node] && isPartial(w, v.Node, seen) {
			return true
		}
	}
	return false
}

// needOfField passes over a "?", of which nothing is left at run time.
func needOfField(w *values.Writer, field ir.Node) flow.Need {
	if field.Get(ir.Value).Exists() {
		return flow.Needless
	}
	need, most := flow.Needless, flow.Certain
	decorators := decorator.Of(w.Unit, field, nil)
	_, isTransformed := decorators.Find(transformer, "Transform")
	for _, d := range decorators {
		switch {
		case d.From(transformer) && d.Name == "Expose" && (isTransformed || !d.Options(w.Unit).Absent()):
			// Its key may have another name, and only an exposed field is transformed when it is absent.
			most = min(most, flow.Possible)
		case !d.From(validator):
		case d.Name == "ValidateIf" && !testsOwnValue(d.Arg(w.Unit, 0).Node, field):
			most = min(most, flow.Possible)
		case slices.Contains(allowAbsence, d.Name):
			return flow.Needless
		case strings.HasPrefix(d.Name, "Is") || slices.Contains(refuseAbsence, d.Name):
			need = flow.Certain
		case slices.Contains(ownRules, d.Name):
			need = max(need, flow.Likely)
		}
	}
	// A project's decorator may apply the library's by itself.
	for written := range field.All(ir.Decorator) {
		switch own := w.Unit.Eval(written.Get(ir.Callee), nil); {
		case own.Kind != eval.Function:
		case mentions(own.Node, allowAbsence...):
			return flow.Needless
		case mentions(own.Node, ownRules...):
			need = max(need, flow.Likely)
		}
	}
	return min(need, most)
}

// testsOwnValue recognises the condition by which a field is validated only if it is given.
func testsOwnValue(condition, field ir.Node) bool {
	return condition.Nth(ir.Param, 1).Exists() || mentions(condition, field.Text())
}

// RequireKeys marks the keys that a schema demands of an object.
func RequireKeys(w *values.Writer, object flow.Value, schema *eval.Value, line int) {
	demandKeys(w, object, NeedsOf(w.Unit, schema), line)
}

func demandKeys(w *values.Writer, object flow.Value, needs Needs, line int) {
	for _, key := range slices.Sorted(maps.Keys(needs)) {
		w.Demand(object.Field(key), needs[key], line)
	}
}

// demand marks the keys that a call such as schema.parse(value) demands.
func demand(c *values.Call) {
	v, validates := validationAt(c.Unit, c.Node, c.Env())
	if !validates {
		return
	}
	need := v.need()
	// An object that is written in the call may have keys of the code's own.
	if c.Written(v.input).Kind() == ir.Object || isInCallback(c.Node) {
		need = min(need, flow.Likely)
	}
	demandKeys(c.Writer, c.Arg(v.input), NeedsOf(c.Unit, v.schema).AtMost(need), c.Line)
}

// validates recognises server code that may refuse a request. In Next.js its file is the front end's.
func validates(u *script.Unit, code ir.Node) bool {
	if len(u.Out.Endpoints) > 0 && code.Kind() != ir.Program {
		return true
	}
	for call := range code.Find(ir.Call) {
		if _, isValidation := validationAt(u, call, nil); isValidation {
			return true
		}
	}
	return false
}

// isInCallback reports whether a call is in a function that its declaration's own function may or may not run.
func isInCallback(call ir.Node) bool {
	fn := call.Enclosing(ir.Function)
	outer := fn.Enclosing(ir.Function)
	return fn.Role() == ir.Arg && outer.Exists() && outer.Owner() == fn.Owner()
}

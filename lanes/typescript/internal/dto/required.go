package dto

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file says which keys a validator refuses an object without. Where that is in doubt, a key is not required.

const validator = "class-validator"

var (
	// allowAbsence are the decorators under which a field may be left out, and refuseAbsence those beside "Is…".
	allowAbsence  = []string{"IsOptional", "ValidateIf", "Allow", "IsEmpty", "IsNotIn"}
	refuseAbsence = []string{"Length", "MinLength", "MaxLength", "Min", "Max", "Matches", "ArrayNotEmpty", "ArrayMinSize"}
)

// RequireFields marks the fields of a class that class-validator demands of an object.
func RequireFields(w *values.Writer, object flow.Value, class ir.Node, line int) {
	fields := w.FieldsOf(class)
	// A mapped type, such as PartialType(CreateUser), lends fields with other rules. It is no class.
	var lineage []ir.Node
	for class.Kind() == ir.Class && !slices.Contains(lineage, class) {
		lineage = append(lineage, class)
		base := w.Unit.Type(class.Get(ir.Extends), nil)
		if base.Kind != eval.Instance {
			break
		}
		class = base.Node
	}
	for _, field := range fields {
		if slices.Contains(lineage, field.Enclosing(ir.Class)) && isRequired(w, field) {
			w.Demand(object.Field(field.Text()), line)
		}
	}
}

func isRequired(w *values.Writer, field ir.Node) (required bool) {
	decorators := decorator.Of(w.Unit, field, nil)
	_, isRespelled := decorators.Find(transformer, "Transform", "Expose")
	if field.Get(ir.Value).Exists() || field.Has(ir.Optional) || isRespelled {
		return false
	}
	for _, d := range decorators {
		switch {
		case !d.From(validator):
		case slices.Contains(allowAbsence, d.Name):
			return false
		case strings.HasPrefix(d.Name, "Is") || slices.Contains(refuseAbsence, d.Name):
			required = true
		}
	}
	return required
}

var (
	zodTypes = []string{"string", "number", "boolean", "bigint", "date", "enum", "nativeEnum", "literal", "array",
		"object", "email", "uuid", "url", "int"}
	zodLeniency = []string{"optional", "nullish", "default", "prefault", "catch", "coerce", "or", "partial",
		"deepPartial"}
)

// RequireKeys marks the keys that a Zod schema demands of an object.
func RequireKeys(w *values.Writer, object flow.Value, schema *eval.Value, line int) {
	if schema == nil || !schema.From("zod") || hasStep(schema, zodLeniency) || hasStep(schema, []string{"merge"}) {
		return
	}
	keys, _ := w.Unit.Props(ormcall.SchemaShape(w.Unit, schema))
	for _, key := range keys {
		own := w.Unit.Value(key)
		first, _, _ := strings.Cut(strings.TrimPrefix(own.Path, "z."), "(")
		if own.From("zod") && slices.Contains(zodTypes, first) && !hasStep(own, zodLeniency) {
			w.Demand(object.Field(key.Name), line)
		}
	}
}

func hasStep(schema *eval.Value, names []string) bool {
	steps := strings.FieldsFunc(schema.Path, func(r rune) bool { return r == '.' || r == '(' || r == ')' })
	return slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(names, step) })
}

// isUnconditional reports whether a function runs an expression whichever branches it takes.
func isUnconditional(n ir.Node) bool {
	for ; n.Exists() && n.Kind() != ir.Function; n = n.Parent() {
		if n.Role() == ir.Then || n.Role() == ir.Else || n.Role() == ir.Right || n.Kind() == ir.Case {
			return false
		}
	}
	return true
}

// followsOtherSchema reports whether an earlier branch parses too and then leaves the function, so that a request may
// meet either schema.
func followsOtherSchema(call ir.Node) bool {
	for branch := range call.Enclosing(ir.Function).Own(ir.If) {
		if branch.At > call.At || branch.Contains(call) || !ends(branch.Get(ir.Then)) {
			continue
		}
		for other := range branch.Get(ir.Then).Find(ir.Call) {
			if name := other.Get(ir.Callee).Text(); name == "parse" || name == "parseAsync" {
				return true
			}
		}
	}
	return false
}

// endsOnFailure reports whether a function keeps the result of a safeParse, and returns or throws if that is a failure.
func endsOnFailure(call ir.Node) bool {
	result := call.Parent()
	if result.Kind() == ir.Unary { // await
		result = result.Parent()
	}
	if result.Kind() != ir.Var {
		return false
	}
	for branch := range result.Parent().Own(ir.If) {
		test, onFailure := branch.Get(ir.Test), ir.Else
		isNegated := test.Kind() == ir.Unary && test.Text() == "!"
		switch {
		case isNegated:
			test = test.Get(ir.Value)
		case test.Kind() == ir.Binary && strings.HasPrefix(test.Text(), "==") && test.Get(ir.Right).Text() == "false":
			test, isNegated = test.Get(ir.Left), true
		}
		key := keyOfResult(test, result)
		if isNegated == (key == "success") {
			onFailure = ir.Then
		}
		if (key == "success" || key == "error") && isUnconditional(branch) && ends(branch.Get(onFailure)) {
			return true
		}
	}
	return false
}

// keyOfResult returns the key that an expression reads from a variable, or that the variable's pattern gave it.
func keyOfResult(n, variable ir.Node) string {
	for part := range variable.Get(ir.Target).Own(ir.Part) {
		if slices.Contains(slices.Collect(part.Uses()), n) {
			return part.Text()
		}
	}
	if n.Kind() == ir.Member && slices.Contains(slices.Collect(variable.Uses()), n.Get(ir.Base)) {
		return n.Text()
	}
	return ""
}

// ends reports whether a statement surely returns or throws.
func ends(statement ir.Node) bool {
	if statement.Kind() == ir.Block {
		return slices.ContainsFunc(slices.Collect(statement.Children()), ends)
	}
	return statement.Kind() == ir.Return || statement.Kind() == ir.Other && statement.Text() == "throw"
}

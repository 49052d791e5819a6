package ormcall

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Fault records a name that the code's model lacks, at the property being read or else at the call.
// A doubtful one says nothing about code that already runs, so it counts only against a change.
func (q Query) Fault(cause string) {
	fault := fact.Fault{Cause: cause, Doubt: q.doubt, Tolerated: q.tolerant || q.doubt != ""}
	if q.Node().File != q.Unit().File {
		fault.Line = q.Unit().Origin().Line()
	}
	if last := len(q.inside) - 1; last >= 0 && q.inside[last].File == q.Unit().File &&
		q.inside[last].Kind() != ir.Field {
		fault.Line = q.inside[last].Line()
	}
	q.AddFault(fault)
}

// Lacks records that an entity has no "field" or "relation" of that name.
func (q Query) Lacks(e *orm.Entity, kind, name string) {
	if e.Open {
		q = q.Doubting("the model has attributes that could not be read")
	}
	if q.style.Doubt != nil {
		q = q.Doubting(q.style.Doubt(e, name))
	}
	q.Fault(e.Name + " has no " + kind + " " + name)
}

// LacksKey is Lacks for a key of an argument.
func (q Query) LacksKey(e *orm.Entity, kind string, p eval.Prop) {
	if q.style.SkipsUndefined && IsUndefined(q.Unit().Value(p)) || p.Node.Kind() == ir.Field && q.isDeleted(p) {
		return
	}
	if q.isDeleted(p) {
		q = q.Doubting("the key may have been deleted from the argument")
	}
	q.Lacks(e, kind, p.Name)
}

// IsUndefined reports whether a value is undefined in every case.
func IsUndefined(v *eval.Value) bool { return v.Kind == eval.Literal && v.Text == "undefined" }

// doubtOf says why an object may lack a property that the evaluator gives it.
func (q Query) doubtOf(p eval.Prop) string {
	switch {
	case IsTyped(p):
		return "only the argument's type or schema says that it has this key"
	case isComputed(p) && p.Maybe:
		return "the key is computed, and may never take this value"
	case p.Maybe && !q.Node().Contains(p.Node):
		return "the key is set under a condition, which may never hold for this call"
	}
	return ""
}

func isComputed(p eval.Prop) bool {
	return cmp.Or(p.Node.Get(ir.Key), p.Node.Get(ir.Target).Get(ir.Key)).Exists()
}

// isDeleted reports whether code near the call or the property removes a key of that name from an object.
func (q Query) isDeleted(p eval.Prop) bool {
	for _, scope := range []ir.Node{q.Node().Owner(), q.Unit().Origin().Owner(), p.Node.Enclosing(ir.Function)} {
		for unary := range scope.Find(ir.Unary) {
			operand := unary.Get(ir.Value)
			if unary.Text() == "delete" && (operand.Text() == p.Name || operand.Kind() == ir.Index) {
				return true
			}
		}
	}
	return false
}

// Spelled calls visit for each string that a value may be. Where it may be several, the query doubts
// those that the argument being read does not spell out, since they may come from a wider type.
func (q Query) Spelled(v *eval.Value, visit func(q Query, text string)) (unknown []*eval.Value) {
	elements := q.Elements(v)
	isWritten := len(elements) == 1 || v.Present().Node.Kind() == ir.Array
	for _, element := range elements {
		alternatives := element.Present().Alternatives()
		for _, alternative := range alternatives {
			text, ok := alternative.Constant()
			switch {
			case ok && (len(alternatives) > 1 || !isWritten) && !q.spells(text):
				visit(q.Doubting("it is one of several values that the argument may have"), text)
			case ok:
				visit(q, text)
			case !alternative.Absent():
				unknown = append(unknown, alternative)
			}
		}
	}
	return unknown
}

func (q Query) spells(text string) bool {
	scope := q.Node()
	if len(q.inside) > 0 {
		scope = q.inside[len(q.inside)-1]
	}
	for literal := range scope.Find(ir.String) {
		if literal.Text() == text {
			return true
		}
	}
	return false
}

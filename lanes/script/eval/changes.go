package eval

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// aliases returns the expressions that name the literal or function at n: the
// uses of the variable that holds it, or of the property that does.
func aliases(n ir.Node) []ir.Node {
	if n.Get(ir.Target).Kind() == ir.Ident {
		return n.UseList()
	}
	if n.Kind() == ir.Parameter || n.Kind() == ir.Var || n.Kind() == ir.Part {
		return nil
	}
	for n.Parent().Kind() == ir.Cast {
		n = n.Parent()
	}
	holder := n.Parent()
	switch {
	case n.Role() != ir.Value:
	case holder.Kind() == ir.Var, holder.Kind() == ir.Assign:
		return holder.UseList()
	case holder.Kind() == ir.Property:
		return membersNamed(aliases(holder.Parent()), holder.Text())
	case holder.Kind() == ir.Field:
		return membersNamed(slices.Collect(holder.Parent().Find(ir.This)), holder.Text())
	}
	return nil
}

func membersNamed(bases []ir.Node, name string) (members []ir.Node) {
	for _, base := range bases {
		if member := base.Parent(); member.Kind() == ir.Member && member.Text() == name {
			members = append(members, member)
		}
	}
	return members
}

// changes returns the assignments to properties of the literal at n, and the
// arguments that Object.assign merges into it.
func (e *Evaluator) changes(n ir.Node) changeList {
	if n.Kind() == ir.Object && n.Role() != ir.Value { // nothing names it, as with most literals
		return changeList{}
	}
	list, known := e.changed.Get(n)
	if !known {
		all := changesOf(n)
		list.nodes = withoutAdjustments(slices.Clone(all))
		for _, change := range all {
			if len(list.nodes) < len(all) && !slices.Contains(list.nodes, change) {
				list.leftOut = append(list.leftOut, adjusted(change))
			}
		}
		e.changed.Set(n, list)
	}
	return list
}

type changeList struct {
	nodes []ir.Node
	// leftOut names the properties whose adjustments are not among the nodes.
	leftOut []string
}

func changesOf(n ir.Node) (found []ir.Node) {
	for _, alias := range aliases(n) {
		for alias.Parent().Kind() == ir.Cast {
			alias = alias.Parent()
		}
		parent := alias.Parent()
		switch {
		case alias.Role() == ir.Base && parent.Role() == ir.Target && parent.Parent().Kind() == ir.Assign:
			found = append(found, parent.Parent())
		case alias.Role() == ir.Arg && parent.Get(ir.Arg) == alias && isObjectAssign(parent.Get(ir.Callee)):
			found = append(found, slices.Collect(parent.All(ir.Arg))[1:]...)
		}
	}
	return found
}

// withoutAdjustments leaves a property as it was given where many assignments
// adjust it, each under its own condition: their combinations say less than that does.
func withoutAdjustments(changes []ir.Node) []ir.Node {
	if len(changes) <= maxAdjustments {
		return changes
	}
	counts := map[string]int{}
	for _, change := range changes {
		counts[adjusted(change)]++
	}
	return slices.DeleteFunc(changes, func(change ir.Node) bool {
		name := adjusted(change)
		return name != "" && counts[name] > maxAdjustments
	})
}

// adjusted returns the property that an assignment both reads and writes.
func adjusted(change ir.Node) string {
	target := change.Get(ir.Target)
	for read := range change.Get(ir.Value).Find(ir.Member) {
		if read.Text() == target.Text() && read.Get(ir.Base).Text() == target.Get(ir.Base).Text() {
			return target.Text()
		}
	}
	return ""
}

func isObjectAssign(callee ir.Node) bool {
	return callee.Text() == "assign" && callee.Get(ir.Base).Text() == "Object"
}

// attached returns a property that was assigned to a function.
func (e *Evaluator) attached(fn ir.Node, name string, env *Env) *Value {
	for _, change := range e.changes(fn).nodes {
		if target := change.Get(ir.Target); target.Kind() == ir.Member && target.Text() == name {
			return e.guarded(change, 1, func() *Value { return e.Eval(change, env) })
		}
	}
	return nil
}

// precedes reports whether a read of x.a comes before an assignment to it takes effect.
func precedes(read, change ir.Node) bool {
	target := change.Get(ir.Target)
	return read.File == change.File && (read.At < change.At || change.Contains(read)) && read.Text() == target.Text() &&
		read.Enclosing(ir.Function) == change.Enclosing(ir.Function) && read.Get(ir.Base).Definition() == target.Get(ir.Base).Definition()
}

// altered adds to an object what is assigned to it through a parameter or variable that did not make it.
func (e *Evaluator) altered(v *Value, variable ir.Node, env *Env) *Value {
	return v.each(func(object *Value) *Value {
		// What Zod parsed is plain data, unlike other values of a library.
		madeElsewhere := object.From("zod") || object.Kind == Object && (!variable.Contains(object.Node) || variable.Kind() != ir.Var)
		if !madeElsewhere || len(e.changes(variable).nodes) == 0 {
			return object
		}
		return &Value{Kind: Object, Node: variable, Env: env, Items: []*Value{object}, Declared: object.Declared, Open: object.Open}
	})
}

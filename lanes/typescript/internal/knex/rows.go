package knex

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// methodKey marks the names that may be a model's methods, which spares all others the search for their model.
const methodKey = "objection method:"

func publishMethods(u *script.Unit) {
	for class := range u.File.Root().Find(ir.Class) {
		if class.Has(ir.Interface) || !class.Get(ir.Extends).Exists() {
			continue
		}
		for member := range class.All(ir.Item) {
			if member.Kind() == ir.Function && !strings.HasPrefix(member.Text(), "$") {
				u.Publish(methodKey+member.Text(), ir.Node{})
			}
		}
	}
}

// rowMember gives the rows of an Objection query the methods and getters of their model.
func rowMember(u *script.Unit, v *eval.Value, name string) *eval.Value {
	if v.Package != objection || v.Base == nil || v.This != nil || !u.IsPublished(methodKey+name) ||
		!isRow(u, v, name) {
		return nil
	}
	m := modelOf(u, v)
	if m == nil || m.class.Kind != eval.Class || !m.method(name).Exists() {
		return nil
	}
	return u.Member(u.InstanceOf(m.class), name)
}

// isRow tells a row from a column of one, and from its query, which may have a method of the same name.
func isRow(u *script.Unit, v *eval.Value, method string) bool {
	if v.Args != nil {
		return !isKnown(method) || v.Node.Parent().Text() == chain.Await
	}
	if isElement := v.Text == "" || v.Text == "[]" || v.Text == "0"; isElement {
		return !strings.HasSuffix(v.Path, ">") || !isKnown(v.Base.Base.Text) // a query's callbacks are given builders
	}
	_, isRelation := modelOf(u, v.Base).relation(v.Text)
	return isRelation
}

// method returns the nearest declaration of an instance's method or getter.
func (m *model) method(name string) ir.Node {
	for _, declared := range m.methods(name) {
		return declared
	}
	return ir.Node{}
}

// methods returns the declarations of a method in the model's class and in those that it extends.
func (m *model) methods(name string) (declarations []ir.Node) {
	if m.class.Kind != eval.Class {
		return nil
	}
	frames, _ := m.u.Ancestry(m.class)
	for _, frame := range frames {
		if member := frame.Node.Member(name, false); member.Kind() == ir.Function {
			declarations = append(declarations, member)
		}
	}
	return declarations
}

// hookCode returns a hook's declarations, with the methods that they call on the instance.
func (m *model) hookCode(hook string) []ir.Node {
	code := m.methods(hook)
	for i := 0; i < len(code); i++ {
		for this := range code[i].Own(ir.This) {
			if this.Parent().Role() != ir.Callee {
				continue
			}
			if called := m.method(this.Parent().Text()); called.Exists() && !slices.Contains(code, called) {
				code = append(code, called)
			}
		}
	}
	return code
}

// eventOf returns what the names of the hooks for a change end with.
func eventOf(mode fact.Mode) string {
	if mode == fact.Insert {
		return "Insert"
	}
	return "Update"
}

// drops reports whether a change's hook deletes a property before the row is stored.
func (m *model) drops(mode fact.Mode, property string) bool {
	hook := "$before" + eventOf(mode)
	if m.dropped == nil {
		m.dropped = map[string][]string{}
	}
	names, isRead := m.dropped[hook]
	if !isRead {
		for _, code := range m.hookCode(hook) {
			for this := range code.Own(ir.This) {
				if member := this.Parent(); isDeletedForGood(member, code) {
					names = append(names, member.Text())
				}
			}
		}
		m.dropped[hook] = names
	}
	return slices.Contains(names, property)
}

// isDeletedForGood reports whether a member is deleted always, or in a branch that first uses it, as to encrypt it into
// another. A branch that only deletes it leaves it to be stored at other times.
func isDeletedForGood(member, method ir.Node) bool {
	deletion := member.Parent()
	if deletion.Kind() != ir.Unary || deletion.Text() != "delete" {
		return false
	}
	block := deletion.Parent()
	if block == method.Get(ir.Body) {
		return true
	}
	if block.Kind() != ir.Block {
		return false
	}
	for this := range block.Find(ir.This) {
		if use := this.Parent(); use != member && use.Text() == member.Text() {
			return true
		}
	}
	return false
}

// runHooks links the model's hooks for a change, and stores the properties that they set.
func (r *reader) runHooks(m *model, values *sqlbuild.Values, mode fact.Mode) {
	u, event := r.Unit(), eventOf(mode)
	instance := u.InstanceOf(m.class)
	for _, name := range []string{"$before" + event, "$after" + event} {
		u.Pass(ormcall.Only(u.Member(instance, name), eval.Function), r.Node())
	}
	for _, code := range m.hookCode("$before" + event) {
		for assignment := range code.Own(ir.Assign) {
			target := assignment.Get(ir.Target)
			if target.Get(ir.Base).Kind() != ir.This {
				continue
			}
			column := r.Casing.Apply(m.column(target.Text()))
			isConditional := assignment.Parent() != code.Get(ir.Body) || code.Text() != "$before"+event
			if column != "" && !m.drops(mode, target.Text()) && !r.Skips(isConditional) {
				values.Set(column, sqlbuild.Parameter)
				r.StoresElsewhere(column)
			}
		}
	}
}

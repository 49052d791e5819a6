// Package sequelize reads Sequelize and sequelize-typescript: models, the calls on them and on their rows,
// and migrations.
//
// A model is a class or a call of define. Its associations may be declared anywhere, and they add
// columns to the models at both ends, so all the models of a project are read together.
//
// save() writes only the attributes that were changed, which may have happened far away. So the write
// of a column is a statement where the code assigns it, and save() itself writes only what Sequelize adds.
package sequelize

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const pkg = "sequelize"

var packages = []string{pkg, "sequelize-typescript", "@sequelize/core"}

// Framework is Sequelize.
var Framework = script.Framework{
	Survey: survey, File: file, Call: call, Assign: assignment,
	Result: result, Missing: missing, LibraryMember: libraryMember, This: prototypeReceiver,
}

func isFrom(v *eval.Value) bool { return slices.ContainsFunc(packages, v.From) }

// A subject is a model, or one of its rows.
type subject struct {
	// node is the model's class, or the call that defines it.
	node  ir.Node
	isRow bool
	// value is the class, the instance or the defined value, whose Base is the call that made it, if any.
	value *eval.Value
	// via lists the associations that lead from node to the model that is meant.
	via []string
}

// subjectsOf returns the models and rows that a value may be.
func subjectsOf(v *eval.Value) (all []subject) {
	for _, v := range v.Alternatives() {
		d, isDefined := v.Behaviour.(defined)
		switch {
		case isDefined:
			all = append(all, subject{node: d.call, isRow: d.isRow, value: v})
		case v.Kind == eval.Class || v.Kind == eval.Instance:
			all = append(all, subject{node: v.Node, isRow: v.Kind == eval.Instance, value: v})
		case !isFrom(v):
		case v.This != nil:
			all = append(all, subjectsOf(v.This)...)
		case v.Args == nil && len(v.Items) == 1 && slices.Contains(modelTypes, v.Path):
			for _, s := range subjectsOf(v.Items[0]) {
				s.isRow = false
				all = append(all, s)
			}
		case v.Args == nil && v.Base != nil: // a property that no class declares, such as row.team or row.posts[0]
			for _, s := range subjectsOf(v.Base) {
				if s.via = slices.Clip(s.via); strings.Trim(v.Text, "[]0123456789") != "" {
					s.via = append(s.via, v.Text)
				}
				all = append(all, s)
			}
		}
	}
	return all
}

var modelTypes = []string{"ModelStatic#", "ModelCtor#", "Repository#"}

// entity returns nil for a class that is no model with a table.
func (s subject) entity(u *script.Unit) *orm.Entity {
	if !s.node.Get(ir.Extends).Exists() && s.node.Kind() != ir.Call {
		return nil
	}
	e := modelsOf(u).byNode[s.node]
	for _, name := range s.via {
		e = orm.Path{Entity: e}.Child(name).Target()
	}
	return e
}

// receiverOf returns what a method of Sequelize's is called on.
func receiverOf(u *script.Unit, callee *eval.Value, args *eval.Args) *eval.Value {
	if strings.Contains(callee.Path, "Mixin#") { // a field that is declared only for its type
		return u.Eval(args.Call.Get(ir.Callee).Get(ir.Base), args.Env)
	}
	if callee.Base == nil {
		return eval.Anything
	}
	return callee.Base
}

func methodOf(callee *eval.Value, args *eval.Args) string {
	if callee.Text != "" {
		return callee.Text
	}
	return args.Call.Get(ir.Callee).Text()
}

// A target is a subject with its model, and the operation that is called on it.
type target struct {
	subject
	e   *orm.Entity
	run operation
}

func targetsOf(u *script.Unit, site *script.Site) (targets []target, isAbstract bool) {
	if !isFrom(site.Callee) {
		return nil, false
	}
	method := methodOf(site.Callee, site.Args)
	for _, s := range subjectsOf(receiverOf(u, site.Callee, site.Args)) {
		e := s.entity(u)
		run := operationFor(e, s.isRow, method)
		switch {
		case run == nil:
		case e != nil:
			targets = append(targets, target{s, e, run})
		case s.via == nil:
			isAbstract = true
			u.Need(s.value)
		}
	}
	return targets, isAbstract
}

func call(u *script.Unit, site *script.Site) bool {
	if site.Node.Kind() != ir.Call || site.Node.Role() == ir.Decorator || u.Out.Test {
		return false
	}
	if site.Callee.Kind == eval.Unknown {
		untraced(u, site)
		untracedRow(u, site)
	}
	lostRow(u, site)
	targets, isAbstract := targetsOf(u, site)
	if targets == nil && isAbstract && !u.Need(site.Callee) {
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the Sequelize model is not known here")
	}
	for _, t := range targets {
		b := statement.At(u, site, func(original *script.Site) bool {
			found, _ := targetsOf(u, original)
			return found != nil
		})
		t.report(b, site, len(targets) > 1)
	}
	return false
}

func (t target) report(b statement.Builder, site *script.Site, isOneOfSeveral bool) {
	r := newReader(b)
	r.Query = r.Maybe(site.Alternative).OneOfSeveral(isOneOfSeveral)
	t.run(r, t, site.Args)
	if !r.Empty() {
		r.Emit(t.e.Name + "." + methodOf(site.Callee, site.Args))
		r.describe(t, site)
	}
}

type attributeKey struct{ Name string }

// isAttribute reports whether any model has a column of that name.
func isAttribute(u *script.Unit, name string) bool {
	return script.Stable(u, attributeKey{name}, func(u *script.Unit) bool { return modelsOf(u).attributes[name] })
}

// assignment gives a statement to row.name = value, which the next save() writes.
func assignment(u *script.Unit, n ir.Node, env *eval.Env) {
	member := n.Get(ir.Target)
	if member.Kind() != ir.Member || u.Out.Test || !u.IsPublished(modelKey) || !isAttribute(u, member.Text()) {
		return
	}
	rows := func(env *eval.Env) []subject {
		return slices.DeleteFunc(subjectsOf(u.Eval(member.Get(ir.Base), env)), func(s subject) bool {
			return !s.isRow || s.entity(u) == nil
		})
	}
	if receiver := u.Eval(member.Get(ir.Base), env); receiver.Kind == eval.Unknown {
		u.Need(receiver)
	}
	for _, row := range rows(env) {
		r := newReader(statement.Builder{Unit: u, Call: member, Standalone: u.InCopy() && len(rows(nil)) == 0})
		e := row.entity(u)
		if a := r.Attribute(e, member.Text()); a != nil && a.Column.Name != "" {
			r.Maybe(true).Rule("changed-attribute").Columns(fact.Write, a)
			r.Emit(e.Name + "." + a.Name)
			r.Changes(member, a)
		}
	}
}

func file(u *script.Unit) {
	if !ormcall.Uses(u, packages...) {
		return
	}
	for property := range u.File.Root().Find(ir.Property) {
		if property.Text() == "dialect" {
			ormcall.AddSource(u, ormcall.Text(u.Briefly(property, nil)))
		}
	}
	nodes := slices.Collect(u.File.Root().Find(ir.Class))
	for call := range u.File.Root().Find(ir.Call) {
		nodes = append(nodes, call)
	}
	for _, n := range nodes {
		if isDefinition(n) || n.Kind() == ir.Class && extendsModel(u, n) {
			declare(u, n)
		}
	}
}

func declare(u *script.Unit, n ir.Node) {
	e := modelsOf(u).byNode[n]
	if e == nil {
		return
	}
	m := modelOf(e)
	d := orm.Declaration{Table: fact.Table{Managed: m.isSynchronised}}
	ormcall.Declare(u, e, n, d, func(a *orm.Attribute) ir.Node { return fieldOf(a).node })
	ormcall.AddSource(u, m.dialect)
	if e.Open {
		ormcall.SchemaGap(u, e.Name, n, "the model's attributes could not all be followed")
	}
}

package sequelize

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// This file tells the evaluator what Sequelize's calls return, so that a row is known wherever it goes.

// A defined is the model that a call of define makes, or one of its rows. It stands for a class that extends Model.
type defined struct {
	call  ir.Node
	isRow bool
	// made is the call that gave it, if any.
	made *eval.Value
}

func (d defined) value() *eval.Value {
	return &eval.Value{Kind: eval.Custom, Behaviour: d, Base: d.made}
}

// Member implements eval.Behaviour.
func (d defined) Member(e *eval.Evaluator, name string) *eval.Value {
	for use := range d.call.Parent().Uses() {
		member := use.Parent()
		if d.isRow && member.Text() == "prototype" {
			member = member.Parent()
		} else if d.isRow {
			continue
		}
		if member.Kind() != ir.Member || member.Text() != name || member.Role() != ir.Target {
			continue
		}
		if own := *e.Eval(member.Parent(), nil); own.Kind == eval.Function {
			own.This = d.value()
			return &own
		}
	}
	model := eval.Library(pkg, "Model#")
	model.This = d.value()
	return e.Member(model, name)
}

// Call implements eval.Behaviour.
func (defined) Call(*eval.Evaluator, *eval.Args) *eval.Value { return nil }

// prototypeReceiver gives "this" in User.prototype.method = function () {…}.
func prototypeReceiver(u *script.Unit, fn ir.Node) *eval.Value {
	prototype := fn.Parent().Get(ir.Target).Get(ir.Base)
	if made := prototype.Get(ir.Base).Definition().Get(ir.Value); prototype.Text() == "prototype" &&
		isDefinition(made) {
		if d, ok := u.Eval(made, nil).Behaviour.(defined); ok {
			return defined{call: d.call, isRow: true}.value()
		}
	}
	return nil
}

// valueOf returns the class or the defined model that is written at a node.
func valueOf(u *script.Unit, model ir.Node) *eval.Value {
	if model.Kind() == ir.Class {
		return u.Eval(model, nil)
	}
	return defined{call: model}.value()
}

// rowOf returns a row of a model, as a call made it.
func rowOf(u *script.Unit, model ir.Node, made *eval.Value) *eval.Value {
	if model.Kind() != ir.Class {
		return defined{call: model, isRow: true, made: made}.value()
	}
	row := *u.InstanceOf(u.Eval(model, nil))
	row.Base = made
	return &row
}

// modelNamed returns the model that Sequelize's registry has under a name, or nil.
func modelNamed(u *script.Unit, name, file string) *eval.Value {
	if !u.IsPublished(modelKey + name) {
		return nil
	}
	return valueOf(u, ormcall.Nearest(u, modelKey+name, file)[0])
}

func missing(u *script.Unit, v *eval.Value, name string) *eval.Value {
	switch {
	case v.Kind == eval.Unknown && name == "define" && u.IsPublished(modelKey):
		// A model's file is a function, which the project's loader gives the connection.
		return u.Member(eval.Library(pkg, "Sequelize#"), name)
	case v.Kind == eval.Object && v.Node.Kind() == ir.Object && u.IsPublished(registryKey) &&
		u.IsPublished(registryKeyOf(v.Node)):
		return modelNamed(u, name, v.Node.File.Path)
	}
	return nil
}

func libraryMember(u *script.Unit, v *eval.Value, name string) *eval.Value {
	switch {
	case !isFrom(v):
		return nil
	case v.Text == "Op" || v.Path == "Op":
		return eval.Text("$" + name) // a symbol, which serves as a key
	case v.Text == "models":
		return modelNamed(u, name, "")
	}
	return nil
}

var (
	returningRow  = strings.Fields("findOne findByPk findById create build")
	returningRows = strings.Fields("findAll bulkCreate bulkBuild")
	returningPair = strings.Fields("findOrCreate findCreateFind findOrBuild upsert")
	// returningSelf are methods of a row.
	returningSelf = strings.Fields("save update reload set increment decrement")
)

func result(u *script.Unit, call *eval.Value) *eval.Value {
	if !isFrom(call) || call.Args.Call.Kind() != ir.Call {
		return nil
	}
	method := methodOf(call.Base, call.Args)
	switch {
	case method == "define" && isDefinition(call.Node):
		return defined{call: call.Node}.value()
	case method == "model":
		return modelNamed(u, ormcall.Text(u.Arg(call.Args, 0)), call.Node.File.Path)
	case method == "getRepository":
		return u.Arg(call.Args, 0)
	case method == "transaction" && u.Arg(call.Args, 0).Kind == eval.Function:
		return u.Call(u.Arg(call.Args, 0), nil)
	}
	var results []*eval.Value
	for _, s := range subjectsOf(receiverOf(u, call.Base, call.Args)) {
		if v := s.result(u, method, call); v != nil {
			results = append(results, v)
		}
	}
	if results == nil {
		return nil
	}
	return eval.OneOf(results...)
}

func (s subject) result(u *script.Unit, method string, call *eval.Value) *eval.Value {
	switch {
	case s.isRow && slices.Contains(returningSelf, method) && s.via == nil:
		return s.value
	case s.isRow:
		return s.related(u, method, call)
	case s.via != nil:
		return nil
	case method == "scope" || method == "unscoped" || method == "schema" || method == "init":
		if d, isDefined := s.value.Behaviour.(defined); isDefined {
			return defined{call: d.call, made: call}.value()
		}
		scoped := *u.Eval(s.node, nil)
		scoped.Base, scoped.Open = call, s.value.Open
		return &scoped
	}
	row := rowOf(u, s.node, call)
	row.Open = s.value.Open & eval.Receiver
	switch {
	case slices.Contains(returningRow, method):
		return row
	case slices.Contains(returningRows, method):
		return eval.ListOf(row)
	case slices.Contains(returningPair, method):
		return eval.ListOf(row, eval.Anything)
	case method == "findAndCountAll":
		return &eval.Value{Kind: eval.Object, Fields: []eval.Prop{
			eval.NewProp("rows", eval.ListOf(row)), eval.NewProp("count", eval.Library(eval.Global, "Number#")),
		}}
	}
	return nil
}

// related returns what an association's getter or creator gives.
func (s subject) related(u *script.Unit, method string, call *eval.Value) *eval.Value {
	if !strings.HasPrefix(method, "get") && !strings.HasPrefix(method, "create") && method != "$get" &&
		method != "$create" ||
		method == "get" || method == "getDataValue" {
		return nil
	}
	verb, a := accessor(s.entity(u), method, ormcall.Text(u.Arg(call.Args, 0)))
	if a == nil || a.Target == nil {
		return nil
	}
	row := rowOf(u, modelOf(a.Target).node, call)
	if verb == "get" && a.Kind == orm.ToMany {
		return eval.ListOf(row)
	}
	return row
}

package mikro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A naming is a strategy: one of MikroORM's own, or a class of the project that may extend one.
// Its methods are those of the library's strategies, and ask the project's class first.
type naming struct {
	u         *script.Unit
	keepsCase bool
	// custom is an instance of the project's class, or nil.
	custom *eval.Value
	// isGuess is set once a name had to be guessed.
	isGuess bool
}

func namingFor(u *script.Unit, file string) *naming {
	n := &naming{u: u}
	for _, property := range ormcall.Nearest(u, namingKey, file) {
		strategy := u.Eval(property, nil)
		if strategy.Kind == eval.Class {
			n.custom = u.InstanceOf(strategy)
			_, library := u.Ancestry(strategy)
			strategy = cmp.Or(library, eval.Library(scope, ""))
		}
		n.keepsCase, n.isGuess = keepsCase(strategy), !strategy.From(scope)
	}
	return n
}

func keepsCase(strategy *eval.Value) bool { return strings.HasPrefix(strategy.Path, "EntityCase") }

// ask runs a method of the project's strategy, or else the library's.
func (n *naming) ask(method string, args ...string) string {
	if n.custom == nil || n.u.Member(n.custom, method).Kind != eval.Function {
		return n.builtIn(method, args)
	}
	var values []*eval.Value
	for _, arg := range args {
		values = append(values, eval.Text(arg))
	}
	name, isKnown := n.u.Call(n.u.Member(n.custom, method), &eval.Args{Values: values, Certain: true}).Constant()
	if !isKnown {
		n.isGuess = true
		return n.builtIn(method, args)
	}
	return name
}

// builtIn runs a method of the library's strategy, which calls the project's where that overrides another.
// It returns nothing for any other method.
func (n *naming) builtIn(method string, args []string) string {
	args = append(slices.Clip(args), "", "", "")
	switch name := args[0]; {
	case method == "referenceColumnName":
		return "id"
	case name == "":
		return ""
	case (method == "classToTableName" || method == "propertyToColumnName") && n.keepsCase:
		return name
	case method == "classToTableName" || method == "propertyToColumnName" || method == "underscore":
		return orm.SnakeCase(name, orm.AfterLower)
	case method == "joinKeyColumnName" && n.keepsCase:
		return strings.ToLower(name[:1]) + name[1:]
	case method == "joinKeyColumnName":
		return n.table(name) + "_" + cmp.Or(args[1], "id")
	case method == "joinTableName" && n.keepsCase:
		return n.table(name) + "_" + n.column(args[2])
	case method == "joinTableName":
		return n.table(name) + "_" + n.table(args[2])
	}
	return ""
}

func (n *naming) table(entity string) string    { return n.ask("classToTableName", entity) }
func (n *naming) column(property string) string { return n.ask("propertyToColumnName", property) }

func (n *naming) joinTable(owner, target, property string) string {
	return n.ask("joinTableName", owner, target, property)
}

// keys returns the columns that refer to an entity's key, named after a property or an entity.
func (n *naming) keys(name string, to orm.Row) (columns []string) {
	for _, key := range to.Key {
		column := n.ask("joinKeyColumnName", name, key)
		if n.keepsCase && len(to.Key) > 1 {
			column += "_" + key
		}
		columns = append(columns, column)
	}
	return columns
}

// inheritedName evaluates what a project's strategy calls of its base, as in super.classToTableName(name).
func inheritedName(u *script.Unit, call *eval.Value) *eval.Value {
	base := call.Base.Base
	if base == nil || !strings.HasSuffix(base.Path, "NamingStrategy#") {
		return nil
	}
	var args []string
	for _, arg := range u.AllArgs(call.Args) {
		args = append(args, ormcall.Text(arg))
	}
	n := &naming{u: u, keepsCase: keepsCase(base), custom: base.This}
	if name := n.builtIn(call.Base.Text, args); name != "" && !n.isGuess {
		return eval.Text(name)
	}
	return nil
}

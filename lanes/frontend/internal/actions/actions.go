// Package actions reads server actions: the functions that "use server" lets a browser call.
//
// Each is an endpoint, named after its file and its export. Code that mentions one, to call it or to give it to a form
// or a hook, sends a request to that endpoint. The usual edge to the function stays too, so that it has its callers.
package actions

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	protocol  = "ACTION"
	directive = "use server"
	actionKey = "server action:"
	// anyKey is published by every file with an action, so that a project without any spares the look-ups.
	anyKey = "server actions"
)

// Framework returns the hooks.
func Framework() script.Framework { return script.Framework{Survey: survey, File: file} }

// Values binds each action. Its input is the first argument, or the second where useActionState passes the state first.
var Values = values.Hooks{File: func(f *values.File) {
	for _, endpoint := range f.Unit.Out.Endpoints {
		if endpoint.Method == protocol {
			values.Bind(f, endpoint.Handler, endpoint.Line, convention)
		}
	}
}}

var convention = values.NewConvention([]string{"arg0", "arg1"}, []string{"result"})

// hasDirective reports whether a file or a function's body starts with "use server".
func hasDirective(body ir.Node) bool {
	for statement := range body.Children() {
		if statement.Kind() != ir.String || statement.Text() == directive {
			return statement.Kind() == ir.String
		}
	}
	return false
}

// actionsIn returns the declarations of the actions in the unit's file.
func actionsIn(u *script.Unit) (actions []ir.Node) {
	if u.Out.Test {
		return nil
	}
	whole := hasDirective(u.File.Root())
	for _, export := range u.File.Exports {
		if !whole {
			break
		}
		declared := u.Define(u.File.At(export.Node))
		isType := declared.Kind() == ir.Alias || declared.Kind() == ir.Class || declared.Kind() == ir.Enum
		if declared.File == u.File && declared.Declaration() != nil && !isType {
			actions = append(actions, declared.Owner())
		}
	}
	for fn := range u.File.Root().Find(ir.Function) {
		if body := fn.Get(ir.Body); fn.Declaration() != nil && body.Kind() == ir.Block && hasDirective(body) {
			actions = append(actions, fn.Owner())
		}
	}
	return actions
}

func survey(u *script.Unit) {
	for _, action := range actionsIn(u) {
		u.Publish(anyKey, ir.Node{})
		u.Publish(actionKey+action.Symbol(), ir.Node{})
	}
}

func nameOf(action ir.Node) string { return strings.TrimPrefix(action.Symbol(), fact.SymbolPrefix) }

func file(u *script.Unit) {
	declared := map[ir.Node]bool{}
	for _, action := range actionsIn(u) {
		if !declared[action] {
			declared[action] = true
			u.Out.Endpoints = append(u.Out.Endpoints, fact.Endpoint{
				Method: protocol, Operation: nameOf(action), Handler: action.Symbol(), Line: action.Line(),
				Rule: "server-action",
			})
		}
	}
	// On the server an action is a function like any other.
	onServer := hasDirective(u.File.Root()) || idiom.Stem(path.Base(u.File.Path)) == "route"
	if !onServer && !u.Out.Test && u.IsPublished(anyKey) {
		mentions(u)
	}
}

func mentions(u *script.Unit) {
	for n := range u.File.Root().Find(ir.Ident) {
		definition := n.Definition()
		if definition.Kind() != ir.Specifier && definition.Declaration() == nil || n.Role() == ir.Target ||
			isInType(n) {
			continue
		}
		if definition.Text() == "*" && n.Role() == ir.Base {
			n = n.Parent()
		}
		action := u.Define(n)
		if action.Declaration() == nil || action.Contains(n) || !u.IsPublished(actionKey+action.Symbol()) {
			continue
		}
		u.Out.Requests = append(u.Out.Requests, fact.Request{
			From: n.Symbol(), Method: protocol, Operation: nameOf(action), Line: n.Line(),
		})
	}
}

func isInType(n ir.Node) bool {
	kind := n.Parent().Kind()
	return kind == ir.TypeQuery || kind == ir.TypeRef || kind == ir.Program
}

// Package migration turns a migration that is written in code into DDL, for any library.
//
// A migration is never run. Its forward function is walked in the order of its source, into the
// project's helpers, through callbacks and once for each turn of a loop over known values. Each call
// is offered to the library's adapter, which describes what it does to a Writer. The core then treats
// the steps as it does a SQL script.
//
// A step under a condition is marked, so that the core passes over it where it does not fit. A step
// that cannot be followed is marked too, so that a change which brings it is never called safe.
//
// The queries of a migration speak of the schema as it once was. They are therefore no statements.
package migration

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Library says how one library's migrations are written.
type Library struct {
	// Forward returns the file's forward function and what the library gives it, or nil.
	Forward func(u *script.Unit) (*eval.Value, *eval.Args)
	// Call writes what a call does to the schema. It reports whether it has dealt with the call's callbacks too.
	Call func(w *Writer, callee *eval.Value, args *eval.Args) bool
	// IsClient recognises the values through which the schema can be changed.
	IsClient func(*eval.Value) bool
}

// Framework reads the migrations of the libraries. It goes after those that make statements.
func Framework(libraries ...Library) script.Framework {
	return script.Framework{File: func(u *script.Unit) {
		if u.Out.Test || !slices.Contains(u.File.Strings, "up") && !IsInFolder(u.File.Path) {
			return
		}
		for _, library := range libraries {
			if fn, args := library.Forward(u); fn != nil {
				read(u, library, fn, args)
				return
			}
		}
	}}
}

// IsInFolder reports whether a file lies below a folder of migrations.
func IsInFolder(file string) bool { return strings.Contains(strings.ToLower(path.Dir(file)), "migrat") }

// Exported returns the function "up" that a file in a folder of migrations exports, or nil.
func Exported(u *script.Unit) *eval.Value {
	if !IsInFolder(u.File.Path) || len(u.File.Exports) == 0 {
		return nil
	}
	module := eval.ModuleOf(u.File)
	holders := []*eval.Value{module, u.Member(module, "default")}
	if props, _ := u.Props(module); len(props) == 1 {
		holders = append(holders, u.Value(props[0]))
	}
	for _, holder := range holders {
		if holder.Kind == eval.Class {
			holder = u.InstanceOf(holder)
		}
		if up := u.Member(holder, "up"); up.Kind == eval.Function && up.Node.Get(ir.Body).Exists() {
			return up
		}
	}
	return nil
}

// Receives returns the written type of a function's first parameter, and the members that it reads from it.
func Receives(u *script.Unit, fn *eval.Value) (typ *eval.Value, members []string) {
	param := fn.Node.Get(ir.Param)
	for part := range param.Find(ir.Part) {
		members = append(members, part.Text())
	}
	for use := range param.Uses() {
		if use.Role() == ir.Base {
			members = append(members, use.Parent().Text())
		}
	}
	return u.Type(param.Get(ir.Type), fn.Env), members
}

func read(u *script.Unit, library Library, fn *eval.Value, args *eval.Args) {
	w := &Writer{Unit: u, library: library, line: 1}
	w.enter(fn, args)
	u.Out.Migration = &fact.Migration{Steps: w.steps}
	u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir})

	// Outside a folder of migrations, a file may hold other code than the migration's class.
	owner := ""
	if class := fn.Node.Enclosing(ir.Class); !IsInFolder(u.File.Path) {
		owner = strings.TrimPrefix(class.Symbol(), fact.SymbolPrefix) + "."
	}
	isOwn := func(id string) bool { return strings.Contains(id, owner) }
	u.Out.Statements = slices.DeleteFunc(u.Out.Statements, func(s fact.Statement) bool { return isOwn(s.ID) })
	u.Out.Edges = slices.DeleteFunc(u.Out.Edges,
		func(e fact.Edge) bool { return e.Type == fact.Executes && isOwn(e.From) })
	u.Out.Gaps = slices.DeleteFunc(u.Out.Gaps,
		func(g fact.Gap) bool { return g.Kind == fact.GapStatement && isOwn(g.From) })
	for _, step := range w.steps {
		if step.Unread != "" {
			gap := fact.Gap{Kind: fact.GapSchema, Name: path.Base(u.File.Path), Line: step.Line, Reason: step.Unread}
			u.Out.Gaps = append(u.Out.Gaps, gap)
		}
	}
}

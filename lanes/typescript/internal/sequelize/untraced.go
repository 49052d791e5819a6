package sequelize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/attached"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// untraced reads a call such as models.User.findAll() on a registry that could not be traced. Only the
// model's name says what it is, so the statement is a guess, unless a caller knows more.
func untraced(u *script.Unit, site *script.Site) {
	callee := site.Node.Get(ir.Callee)
	holder := callee.Get(ir.Base)
	if definition := holder.Definition(); definition.Kind() == ir.Var {
		holder = definition.Get(ir.Value)
	} else if definition.Exists() {
		holder = definition
	}
	run := modelOperations[callee.Text()]
	if run == nil || holder.Kind() != ir.Member && holder.Kind() != ir.Part || site.Alternative {
		return
	}
	model := modelNamed(u, holder.Text(), site.Node.File.Path)
	if model == nil {
		return
	}
	u.Need(site.Callee)
	s := subjectsOf(model)[0]
	if e := s.entity(u); e != nil {
		b := statement.Builder{Unit: u, Call: site.Node, Guessed: true, Standalone: true}
		target{s, e, run}.report(b, site, false)
	}
}

// untracedRow reads a call on what may be a row that plain JavaScript hands around. Callers may know which.
// Without them, a method that an association generates, such as getFollowers, is a guess at its model.
func untracedRow(u *script.Unit, site *script.Site) {
	callee := site.Node.Get(ir.Callee)
	method := callee.Text()
	isAccessor := slices.ContainsFunc(accessorVerbs, func(verb string) bool {
		return strings.HasPrefix(method, verb) && method != verb
	})
	switch {
	case callee.Kind() != ir.Member || site.Alternative || !u.IsPublished(modelKey):
	case (rowOperations[method] != nil || isAccessor) && onRequest(u, site):
	case slices.Contains(rowWrites, method):
		u.Need(site.Callee)
	case isAccessor && hasAccessor(u, method):
		u.Need(site.Callee)
		owners := modelsOf(u).withAccessor(method)
		for _, e := range owners {
			row := subject{node: modelOf(e).node, isRow: true, value: eval.Anything}
			b := statement.Builder{Unit: u, Call: site.Node, Guessed: true, Standalone: true}
			target{row, e, operationFor(e, true, method)}.report(b, site, len(owners) > 1)
		}
	}
}

var rowWrites = strings.Fields("save update destroy restore reload increment decrement")

// lostRow leaves a gap at an awaited save() or its like on what may be a row that was lost on the way: in a
// collection, or in a library that it was handed to.
func lostRow(u *script.Unit, site *script.Site) {
	callee := site.Callee
	if site.Node.Parent().Text() != chain.Await || !slices.Contains(rowWrites, site.Node.Get(ir.Callee).Text()) ||
		site.Alternative || callee.Open != 0 || isFrom(callee) || !ormcall.Uses(u, packages...) {
		return
	}
	isLost := callee.Kind == eval.Unknown || callee.From(eval.Global) && strings.HasPrefix(callee.Path, "Map#")
	for _, step := range chain.Behind(callee) {
		for _, arg := range u.AllArgs(step.Args) {
			given := subjectsOf(eval.OneOf(append(u.Elements(arg), arg)...))
			isLost = isLost || slices.ContainsFunc(given, func(s subject) bool { return s.isRow && s.entity(u) != nil })
		}
	}
	if isLost {
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(),
			"this may be a Sequelize row, whose model is not known here")
	}
}

// onRequest guesses at a row that middleware may have left on a request, and reports whether it found one.
func onRequest(u *script.Unit, site *script.Site) (found bool) {
	callee := site.Node.Get(ir.Callee)
	for _, row := range subjectsOf(cmp.Or(attached.Guess(u, callee.Get(ir.Base)), eval.Anything)) {
		e := row.entity(u)
		if run := operationFor(e, true, callee.Text()); e != nil && row.isRow && run != nil {
			u.Need(site.Callee)
			b := statement.Builder{Unit: u, Call: site.Node, Guessed: true, Standalone: true}
			target{row, e, run}.report(b, site, false)
			found = true
		}
	}
	return found
}

type accessorKey struct{ Method string }

func hasAccessor(u *script.Unit, method string) bool {
	return script.Stable(u, accessorKey{method}, func(u *script.Unit) bool {
		return modelsOf(u).withAccessor(method) != nil
	})
}

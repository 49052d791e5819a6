package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
)

// A step is one call on a query builder.
type step struct {
	name string
	args *eval.Args
}

// builderOrigin returns the createQueryBuilder call that a value is a step of, or nil.
func builderOrigin(v *eval.Value) *eval.Value {
	for ; v != nil && v.Kind == eval.External; v = v.Base {
		if v.Args != nil && v.Base != nil && methodOf(v.Base) == "createQueryBuilder" {
			return v
		}
	}
	return nil
}

// build makes one statement of all that is done to a builder, where that builder
// first appears: at createQueryBuilder, or at the call of a function that returns one.
func build(u *script.Unit, site *script.Site) {
	start := site.Node
	if methodOf(site.Callee) != "createQueryBuilder" {
		if start = site.Node.Get(ir.Callee).Get(ir.Base); start.Kind() == ir.Ident {
			start = start.Definition().Get(ir.Value)
		}
		if start.Kind() != ir.Call || u.Eval(start.Get(ir.Callee), site.Args.Env).Kind != eval.Function {
			return
		}
	}
	for _, v := range u.Eval(start, site.Args.Env).Alternatives() {
		origin := builderOrigin(v)
		if origin == nil {
			continue
		}
		g := gatherer{u: u, seen: map[ir.Node]bool{}}
		for earlier := v; earlier != origin; earlier = earlier.Base {
			if earlier.Args != nil {
				g.steps = slices.Insert(g.steps, 0, step{earlier.Base.Text, earlier.Args})
			}
		}
		g.follow(start, site.Args.Env)
		q := query{reader: reader{Builder: statement.Builder{Unit: u, Call: start}}, steps: g.steps, aliases: map[string]*entity{}}
		if u.InCopy() {
			q.Standalone = start != site.Node || newStatement(u, site).Standalone
		}
		q.read(origin)
	}
}

// A gatherer finds the steps of a builder through variables, helpers and callbacks.
type gatherer struct {
	u     *script.Unit
	seen  map[ir.Node]bool
	steps []step
}

func (g *gatherer) follow(n ir.Node, env *eval.Env) {
	if g.seen[n] {
		return
	}
	g.seen[n] = true
	switch parent := n.Parent(); {
	case n.Role() == ir.Base && parent.Role() == ir.Callee:
		g.step(parent.Text(), &eval.Args{Call: parent.Parent(), Env: env})
	case n.Role() == ir.Value && (parent.Kind() == ir.Var || parent.Kind() == ir.Assign):
		g.uses(parent, env)
	case n.Role() == ir.Arg:
		args := &eval.Args{Call: parent, Env: env}
		if helper := g.u.Eval(parent.Get(ir.Callee), env); helper.Kind == eval.Function {
			g.uses(helper.Node.Nth(ir.Param, n.Position()), eval.Enter(helper, args))
			g.follow(parent, env)
		}
	case parent.Kind() == ir.Cast || parent.Kind() == ir.Conditional || parent.Kind() == ir.Unary:
		g.follow(parent, env)
	}
}

func (g *gatherer) uses(variable ir.Node, env *eval.Env) {
	for use := range variable.Uses() {
		if use.Role() != ir.Target {
			g.follow(use, env)
		}
	}
}

func (g *gatherer) step(name string, args *eval.Args) {
	g.steps = append(g.steps, step{name, args})
	for arg := range args.Call.All(ir.Arg) {
		if arg.Kind() == ir.New { // new Brackets(qb => …)
			arg = arg.Get(ir.Arg)
		}
		if arg.Kind() == ir.Function {
			g.uses(arg.Get(ir.Param), args.Env)
		}
	}
	if !isTerminal(name) {
		g.follow(args.Call, args.Env)
	}
}

func isTerminal(name string) bool {
	return strings.HasPrefix(name, "get") || name == "execute" || name == "stream"
}

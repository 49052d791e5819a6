package jpa

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// paths returns the places in the model that an expression of the criteria API stands for.
func (r *criteriaReader) paths(e model.Expr) []orm.Path {
	return chain.Paths[orm.Path]{
		Sources: func(e model.Expr) []model.Expr {
			if r.declaredRoot(e) != nil {
				return []model.Expr{e}
			}
			return e.Origins()
		},
		Before: r.before,
		Start:  r.start,
		Step: func(e model.Expr, from []orm.Path, looped bool) []orm.Path {
			call, _ := e.Call()
			return r.step(from, call.Arg(0), looped)
		},
	}.Of(e)
}

// declaredRoot returns the entity of a parameter whose type names one, which spares a look at the callers.
func (r *criteriaReader) declaredRoot(e model.Expr) *orm.Entity {
	if e.Kind() != ir.Local || chain.Declared(e).Exists() {
		return nil
	}
	return r.entities.Entity(e.Type().As(pathTypes...).Arg(0).Erasure())
}

func (r *criteriaReader) before(e model.Expr) model.Expr {
	call, _ := e.Call()
	name := call.Name()
	if name != "get" && name != "fetch" && !strings.HasPrefix(name, "join") ||
		roleOf(r.out.World, call.ReceiverType()) != criteria {
		return model.Expr{}
	}
	// Asked first, since a name that is handed in makes the copy in which the entity is known too.
	call.Arg(0).Origins()
	return call.Receiver()
}

func (r *criteriaReader) start(e model.Expr) []orm.Path {
	if root := r.declaredRoot(e); root != nil {
		return []orm.Path{r.Root(root)}
	}
	// A join that comes out of a map or a list is one chosen at run time.
	if e.Type().Is(joinTypes...) && e.Kind() != ir.Var && r.entities.Entity(e.Type().Arg(1).Erasure()) == nil {
		r.dynamic()
		return nil
	}
	return r.roots(e)
}

func (r *criteriaReader) roots(origin model.Expr) (paths []orm.Path) {
	types := []*model.Type{origin.Frame.Substitute(origin.Type()).As(pathTypes...).Arg(0)}
	if call, ok := origin.Call(); ok && call.Name() == "from" {
		types = classesIn(call.Arg(0))
	} else if r.entities.Entity(types[0].Erasure()) == nil {
		types[0] = cmp.Or(specifiedBy(origin), types[0])
	}
	for _, e := range r.entitiesOf(origin, types...) {
		paths = append(paths, r.Root(e))
	}
	return paths
}

// specifiedBy finds the entity of a lambda's root from where the specification goes, when inference has not.
func specifiedBy(root model.Expr) *model.Type {
	const specification = "org.springframework.data.jpa.domain.Specification"
	for e := root.Parent(); e.Exists(); e = e.Parent() {
		call, _ := e.Call()
		t := cmp.Or(domainOf(call.ReceiverType()), e.Type().As(specification).Arg(0))
		if !t.Erasure().IsLibrary() || t.IsVariable() {
			return root.Frame.Substitute(t)
		}
	}
	return root.Frame.Substitute(root.Frame.Method.Result().As(specification).Arg(0))
}

// step follows the attribute that an argument names. An unknown name may be any column of the entity.
func (r *criteriaReader) step(from []orm.Path, argument model.Expr, looped bool) (paths []orm.Path) {
	for _, name := range r.namesIn(argument) {
		before, names := len(paths), strings.Split(name, ".")
		for _, holder := range from {
			if path := r.Walk(holder, names...); path.Known() {
				paths = append(paths, path)
			}
		}
		switch {
		case len(paths) > before || len(from) == 0:
		case r.leftToCallers(argument) && (fact.HasHole(name) || r.open):
			r.open = true
		case fact.HasHole(name):
			r.anyAttribute(from, argument)
		case looped:
		case r.out.InCopy() && argument.Const().Kind == model.String:
			r.missing(from[0], names, "the code serves several entities, and may not use the name for this one")
		default:
			r.missing(from[0], names, "")
		}
	}
	return paths
}

func (r *criteriaReader) anyAttribute(from []orm.Path, argument model.Expr) {
	r.dynamic()
	call, _ := argument.Parent().Call()
	for _, holder := range from {
		r.At(fact.SoundSet, "dynamic-criteria").Scan(holder.Target())
		if call.Name() != "get" && holder.Target() != nil {
			r.joinAny(holder.Target())
		}
	}
}

func (r *criteriaReader) dynamic() {
	r.gap(fact.GapHole, "criteria", "which attributes they name is only known at run time")
}

func (r *criteriaReader) joinAny(e *orm.Entity) {
	guess := r.At(fact.Heuristic, "dynamic-criteria")
	for _, a := range e.Attributes {
		guess.Scan(guess.Join(a.Path()).Entity)
	}
}

func (r *criteriaReader) namesIn(argument model.Expr) (names []string) {
	for _, origin := range argument.Origins() {
		if metamodelClass(origin) != "" {
			names = append(names, attributeName(origin))
		}
	}
	if names == nil {
		for _, text := range stringvalue.Of(argument) {
			names = append(names, text.String())
		}
	}
	return names
}

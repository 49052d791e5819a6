package jpa

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const maxPathDepth = 16

var (
	pathTypes   = meta.EE("persistence.criteria.Path")
	joinTypes   = meta.EE("persistence.criteria.Join")
	queryTypes  = meta.EE("persistence.criteria.CriteriaQuery")
	updateTypes = meta.EE("persistence.criteria.CriteriaUpdate")
	deleteTypes = meta.EE("persistence.criteria.CriteriaDelete")
)

// A criteriaReader gathers all that one method says with the criteria API into one
// statement. Whoever runs the query or uses the specification calls that method.
type criteriaReader struct {
	*statement
	depth int
}

func linkCriteria(out *link.Out, frame *model.Frame) {
	var r criteriaReader
	var first model.Expr
	for e := range frame.Nodes() {
		call, isCall := e.Call()
		isCall = isCall && call.Kind() == ir.Call && roleOf(out.World, call.ReceiverType()) == criteria
		if !isCall && metamodelClass(e) == "" {
			continue
		}
		if r.statement == nil {
			r.statement, first = newStatement(out, frame.File(), "criteria"), e
		}
		if isCall {
			r.read(call)
		} else if outer, _ := e.Parent().Call(); roleOf(out.World, outer.ReceiverType()) != criteria {
			r.Use(r.metamodelPath(e)) // handed to a helper that may be a library's
		}
	}
	if r.statement != nil {
		r.emitAt(first, "criteria", "criteria", fact.Exact, "criteria")
	}
}

// metamodelClass returns "Order" for Order_.total, an attribute of the generated metamodel.
func metamodelClass(e model.Expr) string {
	if e.Kind() != ir.Select {
		return ""
	}
	name, _ := strings.CutSuffix(e.Child(0).Name(), "_")
	if name == e.Child(0).Name() {
		return ""
	}
	return name
}

func (r *criteriaReader) metamodelPath(e model.Expr) orm.Path {
	root := r.Root(r.entities.Named(metamodelClass(e), r.file))
	return root.Child(attributeName(e))
}

// attributeName also reads the metamodel's constants, such as LAST_NAME.
func attributeName(e model.Expr) string {
	if name := e.Name(); name != strings.ToUpper(name) {
		return name
	}
	words := strings.Split(strings.ToLower(e.Name()), "_")
	for i := 1; i < len(words); i++ {
		if words[i] != "" {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}

func (r *criteriaReader) read(call model.Call) {
	switch name := call.Name(); {
	case name == "from":
		for _, root := range r.paths(call.Expr) {
			if call.On(deleteTypes...) {
				r.DeleteRows(root.Entity)
			} else if !call.On(updateTypes...) {
				r.From(root.Entity)
			}
		}
	case name == "createQuery":
		for _, t := range classesIn(call.Arg(0)) {
			r.Load(r.entities.Entity(t.Erasure()))
		}
	case name == "set":
		r.assign(call)
	case name == "fetch":
		r.each(call.Expr, r.Select)
	case strings.HasPrefix(name, "join"):
		r.each(call.Expr, func(p orm.Path) { r.Join(p) })
	case name == "get":
		if outer, _ := call.Parent().Call(); outer.Receiver() != call.Expr || outer.Name() != "get" {
			r.useUnlessAssigned(call, outer)
		}
	case (name == "select" || name == "multiselect") && call.On(queryTypes...):
		for _, arg := range call.Args() {
			if arg.Type().Is(pathTypes...) {
				r.each(arg, r.Select)
			}
		}
	}
}

func (r *criteriaReader) useUnlessAssigned(path, outer model.Call) {
	if outer.Name() != "set" || outer.Arg(0) != path.Expr {
		r.each(path.Expr, r.Use)
	}
}

func (r *criteriaReader) each(e model.Expr, do func(orm.Path)) {
	for _, path := range r.paths(e) {
		do(path)
	}
}

func (r *criteriaReader) assign(call model.Call) {
	target := call.Arg(0)
	var paths []orm.Path
	if target.Type().Is(pathTypes...) {
		paths = r.paths(target)
	} else {
		for _, e := range r.entitiesOf(call.Expr, call.Frame.Substitute(call.ReceiverType()).Arg(0)) {
			if paths = r.step(r.Root(e), target, r.namesIn(target)); paths == nil && !r.open {
				r.At(fact.SoundSet, "dynamic-criteria").ChangeAll(e)
			}
		}
	}
	for _, path := range paths {
		r.Columns(fact.Write, path.Attributes...)
	}
}

// paths returns the places in the model that an expression of the criteria API stands for.
func (r *criteriaReader) paths(e model.Expr) (paths []orm.Path) {
	if r.depth++; r.depth > maxPathDepth {
		return nil
	}
	defer func() { r.depth-- }()
	if e.Kind() == ir.Local && !localValue(e).Exists() {
		if root := r.entities.Entity(e.Type().As(pathTypes...).Arg(0).Erasure()); root != nil {
			return []orm.Path{r.Root(root)}
		}
	}
	for _, origin := range e.Origins() {
		call, _ := origin.Call()
		if name := call.Name(); name != "get" && name != "fetch" && !strings.HasPrefix(name, "join") || roleOf(r.out.World, call.ReceiverType()) != criteria {
			// A join that comes out of a map or a list is one chosen at run time.
			if !origin.Type().Is(joinTypes...) || origin.Kind() == ir.Var || r.entities.Entity(origin.Type().Arg(1).Erasure()) != nil {
				paths = append(paths, r.roots(origin)...)
			} else {
				r.dynamic()
			}
			continue
		}
		// Asked first, since a name that is handed in makes the copy in which the entity is known too.
		names := r.namesIn(call.Arg(0))
		for _, from := range r.paths(call.Receiver()) {
			paths = append(paths, r.step(from, call.Arg(0), names)...)
		}
	}
	return paths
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
		if t := cmp.Or(domainOf(call.ReceiverType()), e.Type().As(specification).Arg(0)); !t.Erasure().IsLibrary() || t.IsVariable() {
			return root.Frame.Substitute(t)
		}
	}
	return root.Frame.Substitute(root.Frame.Method.Result().As(specification).Arg(0))
}

// step follows the attribute that an argument names. An unknown name may be any column of the entity.
func (r *criteriaReader) step(from orm.Path, argument model.Expr, names []string) (paths []orm.Path) {
	for _, name := range names {
		path := r.Walk(from, strings.Split(name, ".")...)
		switch {
		case path.Known():
			paths = append(paths, path)
		case r.leftToCallers(argument):
			r.open = true
		case strings.Contains(name, "${"):
			r.At(fact.SoundSet, "dynamic-criteria").Scan(from.Target())
			r.dynamic()
			if call, _ := argument.Parent().Call(); call.Name() != "get" && from.Target() != nil {
				r.joinAny(from.Target())
			}
		default:
			r.gap(fact.GapStatement, name, "the criteria name it, but the entity does not map it")
		}
	}
	return paths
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
		for _, text := range argument.Texts() {
			names = append(names, text.String())
		}
	}
	return names
}

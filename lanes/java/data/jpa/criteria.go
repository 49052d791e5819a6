package jpa

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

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
	setByName []assignment
}

// An assignment is a value that an update gives to an attribute.
type assignment struct {
	value   model.Expr
	targets []orm.Path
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
		r.describe(frame)
	}
}

// describe follows values through the paths that the statement has been read from.
func (r *criteriaReader) describe(frame *model.Frame) {
	if r.id == "" {
		return
	}
	q := builtQuery{r.statement, frame, func(e model.Expr) []orm.Path {
		if !e.Type().Is(pathTypes...) {
			return nil
		}
		return r.paths(e)
	}}
	q.describeCriteria()
	for _, set := range r.setByName {
		q.stores(set.value, set.targets)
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
			r.Restrict(root.Entity)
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
			paths = r.step([]orm.Path{r.Root(e)}, target, false)
			if paths == nil && !r.open {
				r.At(fact.SoundSet, "dynamic-criteria").ChangeAll(e)
			}
			r.setByName = append(r.setByName, assignment{call.Arg(1), paths})
		}
	}
	for _, path := range paths {
		r.Columns(fact.Write, path.Attributes...)
	}
}

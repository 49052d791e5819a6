package mikro

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var unwrapping = strings.Fields("getItems getEntity unwrap toPOJO toObject toJSON toArray")

// Values looks through the wrappers of an entity and of a collection.
var Values = values.Hooks{Call: func(c *values.Call) (flow.Value, bool) {
	switch {
	case !c.Callee.From(scope):
	case c.Name == "wrap" || c.Name == "ref":
		return c.Arg(0), true
	case slices.Contains(unwrapping, c.Name):
		return c.On, true
	case c.Name == "contains" || c.Name == "isInitialized":
		return c.Opaque(), true
	}
	return flow.Value{}, false
}}

// describe gives a model to a new entity, and to a call on a manager or a repository.
// Others stay writers, and return unknown values.
func describe(q ormcall.Query, site *script.Site, e *orm.Entity) {
	method := site.Callee.Text
	if site.Node.Kind() == ir.New {
		q.Describe(site.Node, func(s rowflow.Statement) flow.Value {
			s.Shape = shapeOf
			entity := s.Ordinary()
			s.Store(e, entity, fact.Insert)
			return entity
		})
		return
	}
	if !isSession(site.Callee.Base) {
		return
	}
	args := site.Args
	if operations[method] != nil {
		_, args = subject(q.Unit(), site.Callee.Base, args)
	}
	q.Describe(site.Node, func(s rowflow.Statement) flow.Value {
		s.Shape = shapeOf
		given := func(position int) flow.Value {
			return s.Each(s.Arg(position+args.Skip), s.Unit.Arg(args, position))
		}
		switch method {
		case "create":
			s.Store(e, given(0), fact.Insert)
			entity := s.Object()
			s.Merge(entity, given(0), s.Line, "")
			return entity
		case "persist", "persistAndFlush", "insert", "insertMany", "upsert", "upsertMany":
			s.Store(e, given(0), fact.Insert)
		case "nativeUpdate":
			s.Store(e, given(1), fact.Write)
		case "assign":
			s.Store(e, given(1), fact.Write)
			s.Merge(s.Arg(0), given(1), s.Line, "")
			return s.Arg(0)
		case "populate":
			return s.Arg(0)
		case "findAll":
			return s.List(s.Line, s.Load(e, selection(s.Unit, e, s.Unit.Arg(args, 0))))
		case "find", "findOne", "findOneOrFail", "findAndCount":
			return collected(s, s.Load(e, selection(s.Unit, e, s.Unit.Arg(args, 1))), method)
		}
		return s.Library()
	})
}

func collected(s rowflow.Statement, row flow.Value, method string) flow.Value {
	switch method {
	case "find":
		return s.List(s.Line, row)
	case "findAndCount":
		return s.Tuple(s.Line, s.List(s.Line, row), s.Opaque())
	}
	return row
}

func selection(u *script.Unit, e *orm.Entity, options *eval.Value) *rowflow.Selection {
	selected := &rowflow.Selection{}
	selected.Include(u, ormcall.Only(u.Member(options, "populate"), eval.List))
	fields := eval.OneOf(u.Elements(u.Member(options, "fields"))...)
	names := fields.Constants()
	for _, path := range names {
		at := strings.LastIndexByte(path, '.')
		owner := selected
		if at >= 0 {
			owner = selected.With(strings.Split(path[:at], ".")...)
		}
		owner.Only = append(owner.Only, path[at+1:])
		owner.Partial = len(names) == len(fields.Alternatives()) && !slices.Contains(owner.Only, "*")
	}
	for _, key := range e.With(orm.Key) {
		selected.Only = append(selected.Only, key.Name)
	}
	return selected
}

func shapeOf(a *orm.Attribute) string {
	if node := propertyOf(a).node; node.Kind() == ir.Field && node.Parent().Declaration() != nil {
		return node.Parent().Symbol()
	}
	return ""
}

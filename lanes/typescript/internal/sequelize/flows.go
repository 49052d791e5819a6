package sequelize

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Values says what the calls that run no statement do with theirs.
var Values = values.Hooks{Call: func(c *values.Call) (flow.Value, bool) {
	if !isFrom(c.Callee) || c.Callee.Base == nil || c.Callee.Base.This == nil {
		return flow.Value{}, false
	}
	switch name := ormcall.Text(c.Static(c.Written(0))); {
	case (c.Name == "get" || c.Name == "getDataValue") && name != "":
		return c.On.Field(name), true
	case c.Name == "toJSON" || c.Name == "get" && c.Written(0).Kind() != ir.Ident:
		return c.On, true
	case c.Name == "build":
		row := c.Object()
		c.Merge(row, c.Arg(0), c.Line, "")
		return row, true
	}
	return flow.Value{}, false
}}

// describe gives a call its model. One that is not listed stays a writer, and returns an unknown value.
func (r reader) describe(t target, site *script.Site) {
	method, e := methodOf(site.Callee, site.Args), t.e
	r.Describe(site.Node, func(s rowflow.Statement) flow.Value {
		s.Shape = shapeOf
		load := func() flow.Value { return s.Load(e, r.selection) }
		switch method {
		case "findOne", "findByPk", "findById":
			return load()
		case "findAll":
			return s.List(s.Line, load())
		case "findAndCountAll":
			page := s.Record(s.Line, "rows", s.List(s.Line, load()))
			s.Add(page.Field("count"), s.Opaque(), s.Line)
			return page
		case "count", "destroy", "truncate":
			return s.Opaque()
		case "save":
			s.Store(e, s.On, fact.Insert)
			return s.On
		case "create", "upsert", "bulkCreate":
			s.Store(e, s.Each(s.Arg(0), r.arg(site.Args, 0)), fact.Insert)
			return collected(s, s.Load(e, &rowflow.Selection{}), method)
		case "update", "set":
			return r.updated(s, t, site)
		}
		switch verb, a := accessor(e, method, ormcall.Text(r.arg(site.Args, 0))); {
		case a == nil || a.Target == nil:
		case verb == "has" || verb == "count":
			return s.Opaque()
		case verb == "get" && a.Kind == orm.ToMany:
			return s.List(s.Line, s.Load(a.Target, r.selection))
		case verb == "get":
			return s.Load(a.Target, r.selection)
		}
		return s.Library()
	})
}

// collected returns the rows that a write has stored, as its method gives them.
func collected(s rowflow.Statement, row flow.Value, method string) flow.Value {
	switch method {
	case "bulkCreate":
		return s.List(s.Line, row)
	case "upsert":
		return s.Tuple(s.Line, row, s.Opaque())
	}
	return row
}

func (r reader) updated(s rowflow.Statement, t target, site *script.Site) flow.Value {
	given := s.Arg(0)
	if name := ormcall.Text(r.arg(site.Args, 0)); name != "" {
		given = s.Record(s.Line, name, s.Arg(1))
	} else if !r.arg(site.Args, 1).Absent() && s.Name == "set" {
		return s.Library()
	}
	s.Store(t.e, given, fact.Write)
	if !t.isRow {
		return s.Unknown("the rows that were updated", s.Line)
	}
	s.Merge(s.On, given, s.Line, "")
	return s.On
}

func shapeOf(a *orm.Attribute) string {
	if node := fieldOf(a).node; node.Kind() == ir.Field && node.Parent().Declaration() != nil {
		return node.Parent().Symbol()
	}
	return ""
}

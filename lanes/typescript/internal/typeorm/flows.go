package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	scriptvalues "github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Values says what the calls that run no statement do with theirs.
var Values = scriptvalues.Hooks{Call: makeEntity}

// makeEntity writes create and merge, which copy fields into an entity.
func makeEntity(c *scriptvalues.Call) (flow.Value, bool) {
	if c.Name != "create" && c.Name != "merge" || !c.Callee.From(pkg) || c.Callee.Base == nil ||
		!isSession(c.Callee.Base) {
		return flow.Value{}, false
	}
	named, args := subject(c.Unit, c.Callee.Base, &eval.Args{Call: c.Node, Env: c.Env()})
	class := classOf(c.Unit, named)
	if c.Name == "merge" {
		for _, from := range c.Args(args.Skip + 1) {
			c.Convert(c.Arg(args.Skip), from, class, c.Line)
		}
		return c.Arg(args.Skip), true
	}
	entity, given := c.Object(), c.Arg(args.Skip)
	if c.Unit.Arg(args, 0).Kind == eval.List {
		c.Convert(entity, given.Elements(), class, c.Line)
		return c.List(c.Line, entity), true
	}
	c.Convert(entity, given, class, c.Line)
	return entity, true
}

func withShapes(s rowflow.Statement) rowflow.Statement {
	s.Shape = func(a *orm.Attribute) string {
		if class := fieldOf(a).node.Enclosing(ir.Class); class.Declaration() != nil {
			return class.Symbol()
		}
		return ""
	}
	return s
}

// describe gives an operation its model.
func describe(q ormcall.Query, site *script.Site, e *orm.Entity, method string, args *eval.Args) {
	q.Describe(site.Node, func(s rowflow.Statement) flow.Value {
		s = withShapes(s)
		given := func(position int) flow.Value {
			if !args.Call.Exists() {
				return s.On // an active record
			}
			return s.Arg(position + args.Skip)
		}
		first := s.Unit.Arg(args, 0)
		switch method {
		case "save":
			return saved(s, e, given(0), first)
		case "insert", "upsert":
			s.Store(e, s.Each(given(0), first), fact.Insert)
		case "update":
			s.Store(e, given(1), fact.Write)
		case "updateAll":
			s.Store(e, given(0), fact.Write)
		case "preload":
			entity := s.Load(e, &rowflow.Selection{})
			s.Convert(entity, given(0), sourceOf(e).class, s.Line)
			return entity
		case "remove", "softRemove", "recover":
			return given(0)
		}
		return fetched(s, e, method, args)
	})
}

// saved stores the objects of an argument and those that it cascades to, and returns it with what the database made.
func saved(s rowflow.Statement, e *orm.Entity, v flow.Value, static *eval.Value) flow.Value {
	objects := s.Each(v, static)
	cascade(s, e, objects, nil)
	made := &rowflow.Selection{Partial: true, NoEager: true}
	for _, a := range e.Attributes {
		if !a.IsLink() && (fieldOf(a).generated || a.Is(orm.SetOnInsert|orm.SetOnUpdate) || a.Column.HasDefault) {
			made.Only = append(made.Only, a.Name)
		}
	}
	row := s.Load(e, made)
	if static.Kind == eval.List {
		row = s.List(s.Line, row)
	}
	return s.Either(s.Line, v, row)
}

func cascade(s rowflow.Statement, e *orm.Entity, object flow.Value, above []*orm.Entity) {
	s.Store(e, object, fact.Insert)
	for _, a := range e.Attributes {
		if !a.IsLink() || a.Cascade&(orm.Persist|orm.Merge) == 0 || slices.Contains(above, e) {
			continue
		}
		related := object.Field(a.Name)
		if a.Kind == orm.ToMany {
			related = related.Elements()
		}
		if a.Is(orm.Deferred) {
			a = s.Resolve(a)
		}
		if a.Target != nil {
			cascade(s, a.Target, related, append(above, e))
		}
	}
}

// fetched returns the result of an operation that is no save.
func fetched(s rowflow.Statement, e *orm.Entity, method string, args *eval.Args) flow.Value {
	if !strings.HasPrefix(method, "find") {
		return s.Opaque()
	}
	u, selection := s.Unit, &rowflow.Selection{}
	for _, given := range u.AllArgs(args) {
		if given.Present().Alternatives()[0].Kind == eval.Object && !strings.Contains(method, "By") {
			selection.NoEager = u.Member(given, "loadEagerRelations").Text == "false"
			selection.Include(u, u.Member(given, "relations"))
			narrow(u, selection, u.Member(given, "select"))
		}
	}
	return collected(s, s.Load(e, selection), method)
}

func collected(s rowflow.Statement, row flow.Value, method string) flow.Value {
	switch {
	case strings.Contains(method, "One"):
		return row
	case strings.Contains(method, "AndCount"):
		return s.Tuple(s.Line, s.List(s.Line, row), s.Opaque())
	}
	return s.List(s.Line, row)
}

// narrow applies the option select, if all of it is known.
func narrow(u *script.Unit, selection *rowflow.Selection, selected *eval.Value) {
	if selected.Kind == eval.List {
		names := eval.OneOf(u.Elements(selected)...)
		selection.Only = names.Constants()
		selection.Partial = len(selection.Only) == len(names.Alternatives())
		return
	}
	props, rest := u.Props(selected)
	selection.Partial = selected.Kind == eval.Object && rest == nil
	for _, p := range props {
		if !rowflow.IsOff(u.Value(p)) {
			selection.Only = append(selection.Only, p.Name)
		}
		for _, related := range selection.Related {
			if related.Name == p.Name {
				narrow(u, related.Selection, u.Value(p))
			}
		}
	}
}

// describe gives models to the steps of a query builder that take or give rows.
func (b *builder) describe(q ormcall.Query) {
	for _, step := range b.steps {
		if b.Main == nil || step.Args == nil {
			continue
		}
		switch step.Name {
		case "set", "values":
			q.Describe(step.Args.Call, func(s rowflow.Statement) flow.Value {
				mode := map[string]fact.Mode{"set": fact.Write, "values": fact.Insert}[step.Name]
				s.Store(b.Main, s.Each(s.Arg(0), s.Unit.Arg(step.Args, 0)), mode)
				return s.On
			})
		case "getOne", "getOneOrFail", "getMany", "getManyAndCount":
			q.Describe(step.Args.Call, func(s rowflow.Statement) flow.Value {
				return collected(s, withShapes(s).Load(b.Main, b.selection(s.Unit)), step.Name)
			})
		}
	}
}

// selection returns what a builder's joins and selections make of its main entity.
func (b *builder) selection(u *script.Unit) *rowflow.Selection {
	main := &rowflow.Selection{NoEager: true}
	byAlias := map[string]*rowflow.Selection{b.mainAlias: main}
	var columns []string
	for _, step := range b.steps {
		first, alias := u.Arg(step.Args, 0), text(u.Arg(step.Args, 1))
		owner, relation, _ := strings.Cut(text(first), ".")
		_, isWhole := b.selected[alias]
		_, isPartial := b.partial[alias]
		switch {
		case strings.Contains(step.Name, "Join") && byAlias[owner] != nil && (isWhole || isPartial):
			byAlias[alias] = byAlias[owner].With(relation)
		case step.Name == "select" || step.Name == "addSelect":
			columns = append(columns, eval.OneOf(append(u.Elements(first), first)...).Constants()...)
		}
	}
	for alias, selection := range byAlias {
		_, isWhole := b.selected[alias]
		selection.Partial = !isWhole
		for _, column := range columns {
			if name, isOwn := strings.CutPrefix(column, alias+"."); isOwn {
				selection.Only = append(selection.Only, name)
			}
		}
	}
	return main
}

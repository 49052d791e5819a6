package nest

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/graphql"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// findGraphQL finds a decorator of NestJS's or of TypeGraphQL's, which NestJS took them from.
func findGraphQL(decorators decorator.List, names ...string) (decorator.Decorator, bool) {
	if d, ok := decorators.Find("@nestjs/graphql", names...); ok {
		return d, true
	}
	return decorators.Find("type-graphql", names...)
}

// resolvers adds an endpoint for each field that a class resolves.
func resolvers(u *script.Unit, class ir.Node, decorators decorator.List, resolver decorator.Decorator) {
	if u.Out.Test || class.Has(ir.Abstract) {
		return
	}
	parent := statedType(u, resolver)
	if name, ok := resolver.Arg(u, 0).Constant(); ok {
		parent = name
	}
	for _, m := range methods(u, class) {
		d, ok := findGraphQL(m.decorators, "Query", "Mutation", "Subscription", "ResolveField", "ResolveProperty",
			"FieldResolver")
		if !ok {
			continue
		}
		owner := d.Name
		if !slices.Contains([]string{"Query", "Mutation", "Subscription"}, owner) {
			owner = parent
			if own, ok := findGraphQL(m.decorators, "Resolver"); ok {
				owner, _ = own.Arg(u, 0).Constant()
			}
		}
		field, handler := fieldName(u, d, m.value.Node), u.Specific(m.value)
		if owner == "" || field == "" {
			u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
				Kind: fact.GapRoute, From: handler, Name: m.value.Node.Text(), Line: m.line,
				Reason: "the name of the GraphQL field, or of its type, is known only at run time",
			})
			continue
		}
		u.Out.Endpoints = append(u.Out.Endpoints, fact.Endpoint{
			Method: graphql.Protocol, Operation: owner + "." + field, Handler: handler, Line: m.line,
			Rule: "resolver-class", Around: enhancers(u, decorators, m.decorators),
		})
		u.Note(class, routed{m, handler})
		if typ := fieldType(u, d, m.value.Node, m.value.Env); typ != "" {
			described := fact.ResultType{Name: owner, Fields: []fact.ResultField{{Name: field, Type: typ}}}
			u.Out.ResultTypes = append(u.Out.ResultTypes, described)
		}
	}
}

// fieldName returns the name that a decorator gives a member's field, or else the member's own.
func fieldName(u *script.Unit, d decorator.Decorator, member ir.Node) string {
	given := d.Arg(u, 0)
	if given.Kind != eval.String {
		given = u.Member(d.Options(u), "name")
	}
	if given.Absent() {
		return member.Text()
	}
	name, _ := given.Constant()
	return name
}

// fieldType returns the type that a decorator states for a member, or else the one that the member is written with.
func fieldType(u *script.Unit, d decorator.Decorator, member ir.Node, env *eval.Env) string {
	return cmp.Or(statedType(u, d), typeName(u, u.Type(member.Get(ir.Type), env)))
}

// statedType reads the () => [Order] among a decorator's arguments.
func statedType(u *script.Unit, d decorator.Decorator) string {
	for _, arg := range u.AllArgs(d.Args) {
		switch arg.Kind {
		case eval.Function:
			return typeName(u, u.Call(arg, eval.With()))
		case eval.Class:
			return typeName(u, arg)
		default:
		}
	}
	return ""
}

// typeName returns the name in the schema of a class or a union, inside any lists.
func typeName(u *script.Unit, v *eval.Value) string {
	v = v.Present()
	for range 3 {
		if v.Kind == eval.List {
			v = eval.OneOf(u.Elements(v)...)
		}
	}
	if v.Kind == eval.External && v.Args != nil && v.Base.Text == "createUnionType" {
		name, _ := u.Member(u.Arg(v.Args, 0), "name").Constant()
		return name
	}
	if v.Kind != eval.Class && v.Kind != eval.Instance {
		return ""
	}
	d, ok := findGraphQL(decorator.Of(u, v.Node, v.Env), "ObjectType", "InterfaceType")
	switch name, constant := d.Arg(u, 0).Constant(); {
	case !ok:
		return ""
	case constant:
		return name
	}
	return v.Node.Text()
}

// describeType lists the fields of an object type, its own and inherited, that have fields of their own. A type that a
// function makes for it, such as an edge of a connection, is described too.
func describeType(u *script.Unit, class *eval.Value) {
	typ := fact.ResultType{Name: typeName(u, class)}
	if typ.Name == "" || u.Out.Test {
		return
	}
	frames, _ := u.Ancestry(u.InstanceOf(class))
	var made []*eval.Value
	for _, frame := range frames {
		base := &eval.Value{Kind: eval.Class, Node: frame.Node, Env: frame.Parent}
		if name := typeName(u, base); name != "" && name != typ.Name {
			typ.Supertypes = append(typ.Supertypes, name)
		}
		for _, member := range frame.Node.Fields() {
			d, _ := findGraphQL(decorator.Of(u, member, frame), "Field")
			if name := fieldType(u, d, member, frame); name != "" {
				typ.Fields = append(typ.Fields, fact.ResultField{Name: fieldName(u, d, member), Type: name})
				made = append(made, u.Call(d.Arg(u, 0), eval.With()))
			}
		}
	}
	d, _ := findGraphQL(decorator.Of(u, class.Node, class.Env), "ObjectType")
	for _, implemented := range listed(u, u.Member(d.Options(u), "implements")) {
		if name := typeName(u, implemented); name != "" {
			typ.Supertypes = append(typ.Supertypes, name)
		}
	}
	if len(typ.Fields)+len(typ.Supertypes) == 0 {
		return
	}
	u.Out.ResultTypes = append(u.Out.ResultTypes, typ)
	for _, inner := range made {
		for _, class := range listed(u, inner) {
			isNew := !slices.ContainsFunc(u.Out.ResultTypes, func(t fact.ResultType) bool {
				return t.Name == typeName(u, class)
			})
			if class.Kind == eval.Class && class.Env != nil && isNew {
				describeType(u, class)
			}
		}
	}
}

// listed returns the values that v is, lists or returns.
func listed(u *script.Unit, v *eval.Value) []*eval.Value {
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	if v.Kind == eval.List {
		return u.Elements(v)
	}
	return v.Alternatives()
}
